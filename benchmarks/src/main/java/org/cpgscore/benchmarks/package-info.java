/** Benchmarks of cpgscore against R baselines. Run one with {@code benchmarks/run NAME}. */
@NullMarked
package org.cpgscore.benchmarks;

import org.jspecify.annotations.NullMarked;
