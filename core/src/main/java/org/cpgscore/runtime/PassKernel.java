package org.cpgscore.runtime;

import java.io.Serializable;
import java.util.function.Function;

/**
 * The computation of one pass over a matrix. It may run in another process and may be retried, so
 * it must not mutate captured state, and its captured state, chunks and results must be
 * serialisable.
 *
 * @param <I> the type of a chunk of work
 * @param <R> the type of a chunk's result
 */
@FunctionalInterface
public interface PassKernel<I, R> extends Serializable {
  /**
   * Returns the function that processes chunks. Called once per thread, so that the function can
   * have private buffers.
   */
  Function<I, R> createWorker();
}
