package org.cpgscore.runtime;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap storage for rows of floats. Slabs are allocated in memory until the {@link MemoryBudget}
 * is exhausted, then in a scratch file. Appending is thread-safe; rows may be read after the
 * appending threads have been joined.
 */
public final class RowStore implements AutoCloseable {
  private static final long MIN_SLAB_BYTES = 1L << 18;
  private static final long MAX_SLAB_BYTES = 1L << 25;
  private static final int ALIGNMENT_BYTES = 64;

  /** A range of row indices and its storage. At most one thread appends to it at a time. */
  private static final class Slab {
    final int firstRow;
    final int capacity;
    MemorySegment segment = MemorySegment.NULL;
    long filePosition = -1;
    int rowCount;

    Slab(int firstRow, int capacity) {
      this.firstRow = firstRow;
      this.capacity = capacity;
    }
  }

  private final int width;
  private final long rowBytes;
  private final MemoryBudget budget;
  private final boolean diskOnly;
  private final Arena arena = Arena.ofShared();
  private Slab[] slabByRow = new Slab[0];
  private final Deque<Slab> availableSlabs = new ArrayDeque<>();
  private final AtomicLong reservedBytes = new AtomicLong();
  private final AtomicLong fileSize = new AtomicLong();
  private volatile @Nullable FloatFileChannel scratchFile;

  RowStore(int width, MemoryBudget budget, boolean diskOnly) {
    this.diskOnly = diskOnly;
    this.width = width;
    this.rowBytes = (long) width * Float.BYTES;
    this.budget = budget;
  }

  public int getWidth() {
    return width;
  }

  /**
   * Appends the first {@code rowCount} rows of {@code values} at consecutive indices. The indices
   * of successive calls may have gaps between them.
   *
   * @return the index of the first appended row
   */
  public int appendRows(float[] values, int rowCount) {
    Slab slab = acquireSlab(rowCount);
    // Page faults make allocation slow, so each thread allocates its slab outside the lock.
    if (slab.segment.equals(MemorySegment.NULL) && slab.filePosition < 0) {
      allocateStorage(slab);
    }
    writeValues(slab, slab.rowCount, values, rowCount * width);
    int firstRow = slab.firstRow + slab.rowCount;
    slab.rowCount += rowCount;
    synchronized (this) {
      availableSlabs.push(slab);
    }
    return firstRow;
  }

  /**
   * Writes {@code values} from the start of {@code row}. They must not extend beyond the rows of
   * one {@link #appendRows} call.
   */
  public void overwriteRows(int row, float[] values) {
    writeValues(slabByRow[row], row - slabByRow[row].firstRow, values, values.length);
  }

  /** Copies {@code row} to {@code destination}, starting at {@code offset}. */
  public void readRow(int row, float[] destination, int offset) {
    readRow(row, 0, width, destination, offset);
  }

  /**
   * Copies {@code length} values, starting at {@code firstColumn} of {@code row}, to {@code
   * destination}. The range may extend to later rows of the same {@link #appendRows} call.
   */
  public void readRow(int row, int firstColumn, int length, float[] destination, int offset) {
    Slab slab = slabByRow[row];
    long start = (row - slab.firstRow) * rowBytes + (long) firstColumn * Float.BYTES;
    if (slab.filePosition < 0) {
      MemorySegment.copy(slab.segment, JAVA_FLOAT, start, destination, offset, length);
      return;
    }
    try {
      Objects.requireNonNull(scratchFile)
          .readFloats(slab.filePosition + start, destination, offset, length);
    } catch (IOException e) {
      throw createScratchError("read", e);
    }
  }

  /** Hints that {@code length} values from the start of {@code row} will be read soon. */
  public void prefetchRow(int row, int length) {
    Slab slab = slabByRow[row];
    if (slab.filePosition >= 0) {
      Objects.requireNonNull(scratchFile)
          .prefetchFloats(slab.filePosition + (row - slab.firstRow) * rowBytes, length);
    }
  }

  private synchronized Slab acquireSlab(int rowCount) {
    for (Slab slab; (slab = availableSlabs.poll()) != null; ) {
      if (slab.capacity - slab.rowCount >= rowCount) {
        return slab;
      }
    }
    int firstRow = slabByRow.length;
    // Slabs grow with the store: a small matrix wastes little memory and a large one has few slabs.
    long targetBytes = Math.clamp(firstRow * rowBytes / 8, MIN_SLAB_BYTES, MAX_SLAB_BYTES);
    int batchRows = Math.max(1, rowCount);
    int batchCount = (int) Math.max(1, targetBytes / Math.max(1, batchRows * rowBytes));
    Slab slab = new Slab(firstRow, batchRows * batchCount);
    slabByRow = Arrays.copyOf(slabByRow, Math.addExact(firstRow, slab.capacity));
    Arrays.fill(slabByRow, firstRow, slabByRow.length, slab);
    return slab;
  }

  private void allocateStorage(Slab slab) {
    long byteCount = slab.capacity * rowBytes;
    if (!diskOnly && budget.tryReserve(byteCount)) {
      reservedBytes.addAndGet(byteCount);
      slab.segment = arena.allocate(byteCount, ALIGNMENT_BYTES);
    } else {
      slab.filePosition = fileSize.getAndAdd(byteCount);
    }
  }

  private void writeValues(Slab slab, int slabRow, float[] values, int length) {
    if (slab.filePosition < 0) {
      MemorySegment.copy(values, 0, slab.segment, JAVA_FLOAT, slabRow * rowBytes, length);
      return;
    }
    try {
      getOrCreateScratchFile().writeFloats(slab.filePosition + slabRow * rowBytes, values, length);
    } catch (IOException e) {
      throw createScratchError("write", e);
    }
  }

  // On Unix the file is unlinked on opening, so even SIGKILL leaves no sample data on disk.
  private synchronized FloatFileChannel getOrCreateScratchFile() throws IOException {
    if (scratchFile == null) {
      scratchFile =
          new FloatFileChannel(
              FileChannel.open(
                  Files.createTempFile(budget.getScratchDirectory(), "cpgscore-", ".scratch"),
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.DELETE_ON_CLOSE));
    }
    return scratchFile;
  }

  private UncheckedIOException createScratchError(String operation, IOException cause) {
    return new UncheckedIOException(
        Messages.format(
            "Cannot %s the matrix scratch file in %s: %s. Set %s to a writable directory with more"
                + " free space, or increase %s (currently %,d MB).",
            operation,
            budget.getScratchDirectory(),
            cause.getMessage(),
            Parameter.TMP,
            Parameter.MEMORY,
            budget.getTotalBytes() >> 20),
        cause);
  }

  @Override
  public synchronized void close() {
    if (!arena.scope().isAlive()) {
      return;
    }
    arena.close();
    budget.releaseStore(this, reservedBytes.get());
    try {
      if (scratchFile != null) {
        scratchFile.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
