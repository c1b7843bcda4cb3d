/** Generators of synthetic methylation data and traits. */
@NullMarked
package org.cpgscore.simulation.synthetic;

import org.jspecify.annotations.NullMarked;
