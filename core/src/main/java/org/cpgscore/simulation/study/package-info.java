/** The simulation studies of Chen et al. 2023 and Sandås et al. 2025. */
@NullMarked
package org.cpgscore.simulation.study;

import org.jspecify.annotations.NullMarked;
