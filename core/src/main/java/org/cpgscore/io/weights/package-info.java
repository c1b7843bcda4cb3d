/** Parses and writes tables of weights. */
@NullMarked
package org.cpgscore.io.weights;

import org.jspecify.annotations.NullMarked;
