/** Principal component analysis. */
@NullMarked
package org.cpgscore.pca;

import org.jspecify.annotations.NullMarked;
