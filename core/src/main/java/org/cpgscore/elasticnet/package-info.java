/** Coordinate descent along a regularisation path, and the elastic net on individual-level data. */
@NullMarked
package org.cpgscore.elasticnet;

import org.jspecify.annotations.NullMarked;
