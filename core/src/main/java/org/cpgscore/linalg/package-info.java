/** Vector kernels, OpenBLAS and small dense solvers. Matrices are row-major. */
@NullMarked
package org.cpgscore.linalg;

import org.jspecify.annotations.NullMarked;
