/** Number formatting and methods text shared by all reports. */
@NullMarked
package org.cpgscore.report;

import org.jspecify.annotations.NullMarked;
