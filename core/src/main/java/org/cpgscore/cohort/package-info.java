/** Per-probe moments, phenotypes, families and folds of a set of samples. */
@NullMarked
package org.cpgscore.cohort;

import org.jspecify.annotations.NullMarked;
