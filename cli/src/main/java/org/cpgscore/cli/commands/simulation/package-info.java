/** Commands that generate synthetic data and run simulation studies. */
@NullMarked
package org.cpgscore.cli.commands.simulation;

import org.jspecify.annotations.NullMarked;
