/** Commands that build, apply and evaluate scores. */
@NullMarked
package org.cpgscore.cli.commands.score;

import org.jspecify.annotations.NullMarked;
