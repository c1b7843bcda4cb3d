/** Jobs that run, combine and prepare for an EWAS. */
@NullMarked
package org.cpgscore.workflow.discovery;

import org.jspecify.annotations.NullMarked;
