/** Pruning and thresholding. */
@NullMarked
package org.cpgscore.methods.thresholding;

import org.jspecify.annotations.NullMarked;
