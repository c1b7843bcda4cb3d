/** Option records, and the loaders that read the files they name. */
@NullMarked
package org.cpgscore.workflow.input;

import org.jspecify.annotations.NullMarked;
