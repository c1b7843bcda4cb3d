/** Distribution tails, descriptive statistics and operations on index arrays. */
@NullMarked
package org.cpgscore.stats;

import org.jspecify.annotations.NullMarked;
