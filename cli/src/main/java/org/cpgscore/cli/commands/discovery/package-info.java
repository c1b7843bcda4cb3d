/** Commands that run, combine and prepare for an EWAS. */
@NullMarked
package org.cpgscore.cli.commands.discovery;

import org.jspecify.annotations.NullMarked;
