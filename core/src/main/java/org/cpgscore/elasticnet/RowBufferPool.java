package org.cpgscore.elasticnet;

import java.util.ArrayList;
import java.util.List;

/**
 * Row buffers that successive working sets reuse. In a large cohort a working set occupies 100 MB
 * and survives long enough to be promoted to the old generation, so allocating each anew would fill
 * the heap with garbage.
 */
public final class RowBufferPool {
  private final int rowLength;
  private final List<float[]> rows = new ArrayList<>();

  RowBufferPool(int rowLength) {
    this.rowLength = rowLength;
  }

  /** Returns {@code count} buffers with undefined contents, valid until the next call. */
  float[][] getRows(int count) {
    while (rows.size() < count) {
      rows.add(new float[rowLength]);
    }
    return rows.subList(0, count).toArray(float[][]::new);
  }
}
