/** The outcome types and their complete cases. */
@NullMarked
package org.cpgscore.outcome;

import org.jspecify.annotations.NullMarked;
