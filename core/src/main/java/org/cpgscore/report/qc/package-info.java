/** The table and the report section on sample quality control. */
@NullMarked
package org.cpgscore.report.qc;

import org.jspecify.annotations.NullMarked;
