/** The format registry, and readers and writers of matrices, phenotypes, scores and weights. */
@NullMarked
package org.cpgscore.io.dataset;

import org.jspecify.annotations.NullMarked;
