/** Input sources, compression and input limits. */
@NullMarked
package org.cpgscore.io;

import org.jspecify.annotations.NullMarked;
