/** Jobs that inspect and convert files. */
@NullMarked
package org.cpgscore.workflow.files;

import org.jspecify.annotations.NullMarked;
