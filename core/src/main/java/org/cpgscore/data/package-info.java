/** Format-independent representations of matrices, phenotypes, summary statistics and weights. */
@NullMarked
package org.cpgscore.data;

import org.jspecify.annotations.NullMarked;
