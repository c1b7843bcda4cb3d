/** Self-contained HTML pages. */
@NullMarked
package org.cpgscore.report.html;

import org.jspecify.annotations.NullMarked;
