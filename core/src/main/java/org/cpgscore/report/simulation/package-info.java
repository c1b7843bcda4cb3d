/** The reports of the simulation studies. */
@NullMarked
package org.cpgscore.report.simulation;

import org.jspecify.annotations.NullMarked;
