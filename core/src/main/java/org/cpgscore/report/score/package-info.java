/** The report of the run, train and evaluate commands. */
@NullMarked
package org.cpgscore.report.score;

import org.jspecify.annotations.NullMarked;
