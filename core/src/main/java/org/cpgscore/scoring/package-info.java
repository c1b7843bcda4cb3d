/** Applies existing weights to a methylation matrix. */
@NullMarked
package org.cpgscore.scoring;

import org.jspecify.annotations.NullMarked;
