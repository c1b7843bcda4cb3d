/** Joins summary statistics, cohorts and probe positions by probe ID. */
@NullMarked
package org.cpgscore.align;

import org.jspecify.annotations.NullMarked;
