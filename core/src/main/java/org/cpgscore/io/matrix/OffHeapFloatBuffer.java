package org.cpgscore.io.matrix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.runtime.MemoryBudget;
import org.cpgscore.runtime.RowStore;

/**
 * An append-only sequence of off-heap floats, for files whose values precede their dimensions. Its
 * pages are freed in order as they are consumed, so the values are never stored twice.
 */
public final class OffHeapFloatBuffer implements AutoCloseable {
  /** Just over 32 MB, above which the C library returns freed memory to the operating system. */
  private static final int PAGE_LENGTH = (1 << 23) + 1024;

  /** Each store may need a scratch file, so the pages per store grow with the buffer. */
  private static final int STORES_PER_DOUBLING = 64;

  /** A buffer of at most this length does not allocate a complete page. */
  private static final int INITIAL_CAPACITY = 1 << 20;

  private record Page(RowStore store, int row) {}

  private final MemoryBudget memory;
  private final List<Page> pages = new ArrayList<>();

  /** The incomplete last page, on the heap. */
  private float[] tail = new float[0];

  private int tailLength;
  private int releasedPageCount;

  public OffHeapFloatBuffer(MemoryBudget memory) {
    this.memory = memory;
  }

  /** Returns the number of values that have been appended. */
  public long getLength() {
    return (long) pages.size() * PAGE_LENGTH + tailLength;
  }

  /** Appends the first {@code count} elements of {@code values}. */
  public void appendFloats(float[] values, int count) {
    if (tail.length < Math.min(PAGE_LENGTH, tailLength + count)) {
      tail =
          Arrays.copyOf(
              tail, tailLength + count <= INITIAL_CAPACITY ? INITIAL_CAPACITY : PAGE_LENGTH);
    }
    for (int copied = 0; copied < count; ) {
      int length = Math.min(count - copied, PAGE_LENGTH - tailLength);
      System.arraycopy(values, copied, tail, tailLength, length);
      copied += length;
      tailLength += length;
      if (tailLength == PAGE_LENGTH) {
        boolean hasCapacity =
            !pages.isEmpty() && pages.getLast().row < pages.size() / STORES_PER_DOUBLING;
        RowStore store = hasCapacity ? pages.getLast().store : memory.createRowStore(PAGE_LENGTH);
        pages.add(new Page(store, store.appendRows(tail, 1)));
        tailLength = 0;
      }
    }
  }

  /** Returns a view of the values from index {@code start} onwards. */
  public FloatColumn getColumn(long start) {
    return new FloatColumn() {
      @Override
      public void readFloats(int fromRow, int count, float[] destination, int offset) {
        copyValues(start + fromRow, count, destination, offset);
      }

      @Override
      public void releaseStorage() {
        releasePagesBefore(start);
      }
    };
  }

  private void copyValues(long from, int count, float[] destination, int offset) {
    for (int copied = 0; copied < count; ) {
      int pageIndex = (int) ((from + copied) / PAGE_LENGTH);
      int pageOffset = (int) ((from + copied) % PAGE_LENGTH);
      int length = Math.min(count - copied, PAGE_LENGTH - pageOffset);
      if (pageIndex == pages.size()) {
        System.arraycopy(tail, pageOffset, destination, offset + copied, length);
      } else {
        Page page = pages.get(pageIndex);
        page.store.readRow(page.row, pageOffset, length, destination, offset + copied);
      }
      copied += length;
    }
  }

  /** Frees the stores that contain only values before {@code index}. */
  private void releasePagesBefore(long index) {
    int pageIndex = (int) (index / PAGE_LENGTH);
    int end = pageIndex < pages.size() ? pageIndex - pages.get(pageIndex).row : pages.size();
    for (; releasedPageCount < end; releasedPageCount++) {
      pages.get(releasedPageCount).store.close();
    }
  }

  @Override
  public void close() {
    releasePagesBefore(getLength());
  }
}
