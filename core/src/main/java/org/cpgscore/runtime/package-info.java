/**
 * Threads, memory, random streams, logging, parameter names and the exception for invalid input.
 */
@NullMarked
package org.cpgscore.runtime;

import org.jspecify.annotations.NullMarked;
