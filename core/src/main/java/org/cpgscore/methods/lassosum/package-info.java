/** The lasso from summary statistics. */
@NullMarked
package org.cpgscore.methods.lassosum;

import org.jspecify.annotations.NullMarked;
