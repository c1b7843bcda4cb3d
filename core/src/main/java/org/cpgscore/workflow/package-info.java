/** The job abstraction: output checks, input provenance and atomic commit. */
@NullMarked
package org.cpgscore.workflow;

import org.jspecify.annotations.NullMarked;
