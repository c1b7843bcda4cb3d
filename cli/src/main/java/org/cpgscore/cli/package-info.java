/** The command-line entry point. No code outside the cli module prints or exits. */
@NullMarked
package org.cpgscore.cli;

import org.jspecify.annotations.NullMarked;
