package org.cpgscore.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.hadoop.fs.Path;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.format.binary.CpgmIndex;
import org.jspecify.annotations.Nullable;

/** Reads rows on demand, on the driver or an executor, from parts that have the same samples. */
final class PartRowSource implements MethylationMatrix.RowSource {
  private static final long serialVersionUID = 1L;
  private static final double CACHE_HEAP_FRACTION = 0.2;

  private final HadoopStorage storage;
  private final Path[] files;
  private final int[] firstRows;
  private final int sampleCount;

  /** Null on executors. On the driver, scoring methods repeatedly read a few selected rows. */
  private final transient @Nullable Map<Integer, byte[]> rowCache;

  private PartRowSource(List<MatrixPart> parts, HadoopStorage storage, double cacheFraction) {
    this.storage = storage;
    files = parts.stream().map(MatrixPart::file).toArray(Path[]::new);
    firstRows = new int[files.length];
    for (int i = 1; i < files.length; i++) {
      firstRows[i] = firstRows[i - 1] + parts.get(i - 1).index().probeIds().size();
    }
    sampleCount = parts.getFirst().index().sampleIds().size();
    double cacheCapacity =
        cacheFraction
            * CACHE_HEAP_FRACTION
            * Runtime.getRuntime().maxMemory()
            / Float.BYTES
            / sampleCount;
    rowCache =
        Collections.synchronizedMap(new LRUMap<>((int) Math.clamp(cacheCapacity, 1, 1e6), 1));
  }

  /** Returns one matrix if {@code parts} have the same samples, and otherwise one per part. */
  static List<MethylationMatrix> createMatrices(
      String name, List<MatrixPart> parts, HadoopStorage storage) {
    return MatrixPart.haveSameSamples(parts)
        ? List.of(createMatrix(name, parts, storage, 1))
        : parts.stream()
            .map(part ->
                createMatrix(
                    name + "/" + part.file().getName(), List.of(part), storage, 1.0 / parts.size()))
            .toList();
  }

  private static MethylationMatrix createMatrix(
      String name, List<MatrixPart> parts, HadoopStorage storage, double cacheFraction) {
    return new MethylationMatrix(
        name,
        parts.stream().flatMap(part -> part.index().probeIds().stream()).toList(),
        parts.getFirst().index().sampleIds(),
        new PartRowSource(parts, storage, cacheFraction),
        parts.stream()
            .flatMap(part -> part.index().protectedColumns().stream())
            .distinct()
            .toList());
  }

  @Override
  public void readRow(int probe, float[] destination, int offset) {
    byte[] row = rowCache == null ? null : rowCache.get(probe);
    if (row == null) {
      int searchResult = Arrays.binarySearch(firstRows, probe);
      int partIndex = searchResult >= 0 ? searchResult : -searchResult - 2;
      row =
          storage.readBytes(
              files[partIndex],
              CpgmIndex.computeRowOffset(probe - firstRows[partIndex], sampleCount),
              sampleCount * Float.BYTES);
      if (rowCache != null) {
        rowCache.put(probe, row);
      }
    }
    ByteBuffer.wrap(row)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asFloatBuffer()
        .get(destination, offset, sampleCount);
  }
}
