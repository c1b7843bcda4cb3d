/** Option conversion, progress display and the base class of commands. */
@NullMarked
package org.cpgscore.cli.support;

import org.jspecify.annotations.NullMarked;
