package org.cpgscore.runtime;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.commons.io.IOUtils;

/** Limits off-heap allocations. Data beyond the limit are written to a scratch directory. */
public final class MemoryBudget implements AutoCloseable {
  /** The remainder is reserved for the heap and for other processes. */
  private static final double OFF_HEAP_FRACTION = 0.5;

  /** Native memory of the JVM and its libraries, which is deducted from the off-heap fraction. */
  private static final long JVM_OVERHEAD_BYTES = 512L << 20;

  /** Reservations up to this total skip the slow query of the system's memory size. */
  private static final long GUARANTEED_BYTES = 32L << 20;

  private final Path scratchDirectory;
  private final List<RowStore> stores = new ArrayList<>();
  private final List<FloatFileChannel> channels = new ArrayList<>();
  private OptionalLong totalBytes;
  private long reservedBytes;

  /**
   * Creates a budget.
   *
   * @param totalBytes the limit for the whole process; empty for that of the machine or its cgroup
   */
  public MemoryBudget(OptionalLong totalBytes, Path scratchDirectory) {
    this.totalBytes = totalBytes;
    this.scratchDirectory = scratchDirectory;
  }

  /** Returns the memory limit for the whole process. */
  public synchronized long getTotalBytes() {
    if (totalBytes.isEmpty()) {
      OperatingSystemMXBean system =
          (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
      totalBytes = OptionalLong.of(system.getTotalMemorySize());
    }
    return totalBytes.getAsLong();
  }

  /** Returns a new store for rows of {@code width} floats. Closing this budget closes it. */
  public RowStore createRowStore(int width) {
    return registerStore(new RowStore(width, this, false));
  }

  /** Like {@link #createRowStore}, but backed only by a file, for rows that are read once. */
  public RowStore createScratchRowStore(int width) {
    return registerStore(new RowStore(width, this, true));
  }

  private synchronized RowStore registerStore(RowStore store) {
    stores.add(store);
    return store;
  }

  /** Opens a file that is too large to map, for reading. Closing this budget closes it. */
  public synchronized FloatFileChannel openFloatFile(Path path) throws IOException {
    channels.add(new FloatFileChannel(FileChannel.open(path)));
    return channels.getLast();
  }

  long getOffHeapLimit() {
    return (long) (OFF_HEAP_FRACTION * getTotalBytes())
        - Math.min(JVM_OVERHEAD_BYTES, getTotalBytes() / 8);
  }

  Path getScratchDirectory() {
    return scratchDirectory;
  }

  /** Reserves {@code byteCount} bytes, or returns false if that would exceed the off-heap limit. */
  public synchronized boolean tryReserve(long byteCount) {
    boolean guaranteed = totalBytes.isEmpty() && reservedBytes + byteCount <= GUARANTEED_BYTES;
    if (!guaranteed && reservedBytes + byteCount > getOffHeapLimit()) {
      return false;
    }
    reservedBytes += byteCount;
    return true;
  }

  synchronized void releaseStore(RowStore store, long byteCount) {
    stores.remove(store);
    reservedBytes -= byteCount;
  }

  @Override
  public void close() {
    List<RowStore> openStores;
    synchronized (this) {
      openStores = List.copyOf(stores);
    }
    openStores.forEach(RowStore::close);
    channels.forEach(IOUtils::closeQuietly);
  }
}
