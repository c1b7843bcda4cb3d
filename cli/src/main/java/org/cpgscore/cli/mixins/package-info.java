/** Groups of options shared between commands. */
@NullMarked
package org.cpgscore.cli.mixins;

import org.jspecify.annotations.NullMarked;
