/** Header detection, column resolution and cell parsing for tables of any format. */
@NullMarked
package org.cpgscore.io.table;

import org.jspecify.annotations.NullMarked;
