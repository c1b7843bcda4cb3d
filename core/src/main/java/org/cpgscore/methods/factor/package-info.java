/** Weights from a factor model of the genome-wide correlation matrix. */
@NullMarked
package org.cpgscore.methods.factor;

import org.jspecify.annotations.NullMarked;
