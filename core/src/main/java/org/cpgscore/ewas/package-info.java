/** Per-probe association tests and their meta-analysis. */
@NullMarked
package org.cpgscore.ewas;

import org.jspecify.annotations.NullMarked;
