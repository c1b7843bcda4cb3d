/** Jobs that build, apply and evaluate scores. */
@NullMarked
package org.cpgscore.workflow.score;

import org.jspecify.annotations.NullMarked;
