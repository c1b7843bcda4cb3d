/** Jobs that generate synthetic data and run simulation studies. */
@NullMarked
package org.cpgscore.workflow.simulation;

import org.jspecify.annotations.NullMarked;
