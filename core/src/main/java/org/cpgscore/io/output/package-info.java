/** Atomic output of files and directories, and TSV encoding. */
@NullMarked
package org.cpgscore.io.output;

import org.jspecify.annotations.NullMarked;
