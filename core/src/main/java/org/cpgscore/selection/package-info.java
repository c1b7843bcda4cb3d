/** Selects and combines candidate models with the target's trait, out of fold. */
@NullMarked
package org.cpgscore.selection;

import org.jspecify.annotations.NullMarked;
