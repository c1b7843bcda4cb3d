package org.cpgscore.io.format.rdata;

import java.io.IOException;
import java.util.function.LongFunction;
import org.cpgscore.io.matrix.FloatColumn;

/** Stores the numeric vectors of an R file that are too long for the heap. */
interface VectorSpool extends AutoCloseable {
  /**
   * Consumes the next {@code length} elements of {@code in}.
   *
   * @param elementBytes {@link Double#BYTES} or {@link Integer#BYTES}
   * @return a function from an element index to the column that starts there
   */
  LongFunction<FloatColumn> spoolVector(RInput in, int elementBytes, long length)
      throws IOException;

  @Override
  void close();
}
