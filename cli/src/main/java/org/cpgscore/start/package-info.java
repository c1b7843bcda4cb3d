/** The entry points that configure the JVM before the command line runs. */
@NullMarked
package org.cpgscore.start;

import org.jspecify.annotations.NullMarked;
