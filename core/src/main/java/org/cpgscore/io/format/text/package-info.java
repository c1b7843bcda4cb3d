/** Delimited text files. */
@NullMarked
package org.cpgscore.io.format.text;

import org.jspecify.annotations.NullMarked;
