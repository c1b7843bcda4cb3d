/** Pairwise correlation between probes. */
@NullMarked
package org.cpgscore.correlation;

import org.jspecify.annotations.NullMarked;
