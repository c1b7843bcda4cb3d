/** Cell-type deconvolution, batch correction and residualisation. */
@NullMarked
package org.cpgscore.preprocess;

import org.jspecify.annotations.NullMarked;
