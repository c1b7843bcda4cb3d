/** Measures the predictive accuracy of scores for an outcome. */
@NullMarked
package org.cpgscore.evaluation;

import org.jspecify.annotations.NullMarked;
