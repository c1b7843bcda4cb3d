/** Linear, robust and logistic regression. */
@NullMarked
package org.cpgscore.regression;

import org.jspecify.annotations.NullMarked;
