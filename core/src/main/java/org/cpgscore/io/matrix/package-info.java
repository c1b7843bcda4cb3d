/** Off-heap assembly of methylation matrices. */
@NullMarked
package org.cpgscore.io.matrix;

import org.jspecify.annotations.NullMarked;
