/** The reader and writer of EWAS summary statistics. */
@NullMarked
package org.cpgscore.io.sumstats;

import org.jspecify.annotations.NullMarked;
