/** The list of scoring methods, and the one place where they are run. */
@NullMarked
package org.cpgscore.methods.registry;

import org.jspecify.annotations.NullMarked;
