/** The interface of scoring methods, and the types of their inputs and results. */
@NullMarked
package org.cpgscore.methods;

import org.jspecify.annotations.NullMarked;
