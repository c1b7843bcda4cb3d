/** TSV result tables. */
@NullMarked
package org.cpgscore.report.tables;

import org.jspecify.annotations.NullMarked;
