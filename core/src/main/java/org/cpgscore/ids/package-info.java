/** Probe and sample identifiers, and matching between lists of them. */
@NullMarked
package org.cpgscore.ids;

import org.jspecify.annotations.NullMarked;
