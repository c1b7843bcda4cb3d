package org.cpgscore.runtime;

import java.util.List;
import java.util.function.BiConsumer;

/** Runs passes over a matrix on the nodes of a cluster. */
public interface ClusterExecutor {
  /** Runs a pass with the contract of {@link ParallelExecutor#runPass}. */
  <I, R> void runPass(List<I> chunks, PassKernel<I, R> kernel, BiConsumer<I, R> merger);
}
