/** The interfaces that file formats implement, and the data structures that they have in common. */
@NullMarked
package org.cpgscore.io.format;

import org.jspecify.annotations.NullMarked;
