package org.cpgscore.io.matrix;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RowStore;
import org.cpgscore.stats.Indices;

/**
 * Assembles the rows of a file, in either orientation and from any thread, as an off-heap {@link
 * MethylationMatrix}. It never stores two complete copies of the values.
 */
public final class MatrixBuilder {
  /**
   * The leading probes that are retained even if not requested, for scale detection and messages.
   */
  private static final int MIN_RETAINED_PROBES = 200;

  /** With samples in rows, probes are stored in bands, each freed as soon as it is transposed. */
  private static final int BAND_WIDTH = 4096;

  private static final int BLOCK_CELLS = 1 << 20;

  /** Rows that were added together, and the row at which they start in each store. */
  private record Batch(int index, List<String> rowIds, int[] firstRows) {}

  private record StoredRows(RowStore store, int[] storeRows)
      implements MethylationMatrix.RowSource {
    @Override
    public void readRow(int probe, float[] destination, int offset) {
      store.readRow(storeRows[probe], destination, offset);
    }

    @Override
    public void prefetchRow(int probe) {
      store.prefetchRow(storeRows[probe], store.getWidth());
    }
  }

  private final String name;
  private final List<String> columnIds;
  private final boolean rowsAreProbes;
  private final Predicate<String> isRequested;
  private final ExecutionContext context;
  private final int[] retainedColumns;
  private final List<RowStore> stores = new ArrayList<>();
  private final List<Batch> batches = new ArrayList<>();
  private List<ProtectedColumn> protectedColumns = List.of();

  /**
   * Creates an empty builder.
   *
   * @param columnIds the sample IDs if {@code rowsAreProbes}, or else the probe IDs
   * @param isRequested selects the probes to retain, by base ID
   */
  public MatrixBuilder(
      String name,
      List<String> columnIds,
      boolean rowsAreProbes,
      Predicate<String> isRequested,
      ExecutionContext context) {
    this.name = name;
    this.columnIds = columnIds;
    this.rowsAreProbes = rowsAreProbes;
    this.isRequested = isRequested;
    this.context = context;
    if (rowsAreProbes) {
      requireDistinctSampleIds(name, columnIds);
      retainedColumns = Indices.range(columnIds.size());
      stores.add(context.memory().createRowStore(columnIds.size()));
    } else {
      retainedColumns = selectRetainedRows(columnIds, isRequested);
      for (int from = 0; from < retainedColumns.length; from += BAND_WIDTH) {
        stores.add(
            context.memory().createRowStore(Math.min(BAND_WIDTH, retainedColumns.length - from)));
      }
    }
  }

  /** Returns whether the row {@code rowId}, at {@code indexInBatch} of its batch, must be read. */
  public boolean isRowRequested(String rowId, int batchIndex, int indexInBatch) {
    return !rowsAreProbes
        || isRetained(rowId, batchIndex == 0 ? indexInBatch : MIN_RETAINED_PROBES, isRequested);
  }

  /**
   * Returns the indices of the leading {@code probeIds} and of those whose base ID is requested.
   */
  public static int[] selectRetainedRows(List<String> probeIds, Predicate<String> isRequested) {
    return Indices.filter(
        probeIds.size(), probe -> isRetained(probeIds.get(probe), probe, isRequested));
  }

  private static boolean isRetained(String probeId, int index, Predicate<String> isRequested) {
    return index < MIN_RETAINED_PROBES || isRequested.test(ProbeIds.toBaseId(probeId));
  }

  /**
   * Adds a batch of rows.
   *
   * @param batchIndex the position of the batch in the file, from 0
   * @param values the values of all columns, in row-major order
   */
  public void addRows(int batchIndex, List<String> rowIds, float[] values) {
    int[] firstRows = new int[stores.size()];
    if (rowsAreProbes) {
      firstRows[0] = stores.getFirst().appendRows(values, rowIds.size());
    } else {
      float[] bandValues = new float[rowIds.size() * Math.min(BAND_WIDTH, retainedColumns.length)];
      for (int band = 0; band < stores.size(); band++) {
        int width = stores.get(band).getWidth();
        for (int row = 0; row < rowIds.size(); row++) {
          for (int i = 0; i < width; i++) {
            bandValues[row * width + i] =
                values[row * columnIds.size() + retainedColumns[band * BAND_WIDTH + i]];
          }
        }
        firstRows[band] = stores.get(band).appendRows(bandValues, rowIds.size());
      }
    }
    synchronized (batches) {
      batches.add(new Batch(batchIndex, rowIds, firstRows));
    }
  }

  /**
   * Calls {@link #addRows} after dropping the rows that are not requested and replacing infinite
   * values with NaN. Overwrites {@code values}.
   */
  public void addRequestedRows(int batchIndex, List<String> rowIds, float[] values) {
    int width = columnIds.size();
    List<String> retainedIds = new ArrayList<>();
    for (int row = 0; row < rowIds.size(); row++) {
      if (isRowRequested(rowIds.get(row), batchIndex, retainedIds.size())) {
        System.arraycopy(
            values,
            row * width,
            values,
            retainedIds.size() * width,
            retainedIds.size() == row ? 0 : width);
        retainedIds.add(rowIds.get(row));
      }
    }
    int valueCount = retainedIds.size() * width;
    for (int i = 0; i < valueCount; i++) {
      values[i] = toFiniteOrNaN(values[i]);
    }
    addRows(batchIndex, retainedIds, values);
  }

  /**
   * Returns {@code value} as a float, or NaN if that is infinite, as the M-value of a beta of 0 or
   * 1 is.
   */
  public static float toFiniteOrNaN(double value) {
    return Math.abs((float) value) == Float.POSITIVE_INFINITY ? Float.NaN : (float) value;
  }

  /** Sets the protected columns of the matrix, and returns this builder. */
  MatrixBuilder withProtectedColumns(List<ProtectedColumn> columns) {
    protectedColumns = columns;
    return this;
  }

  /** Returns the matrix, with probes and samples in file order. */
  public MethylationMatrix build() {
    batches.sort(Comparator.comparingInt(Batch::index));
    List<String> rowIds = batches.stream().flatMap(batch -> batch.rowIds.stream()).toList();
    if (rowIds.isEmpty()) {
      throw InputException.of("%s has a header but no values.", name);
    }
    if (rowsAreProbes) {
      return createMatrix(rowIds, columnIds, stores.getFirst(), computeStoreRows(0, rowIds.size()));
    }
    requireDistinctSampleIds(name, rowIds);
    RowStore transposed = context.memory().createRowStore(rowIds.size());
    int[] transposedRows = new int[retainedColumns.length];
    context
        .executor()
        .forEach(stores.size(), band -> transposeBand(band, transposed, transposedRows));
    return createMatrix(
        Indices.gather(columnIds, retainedColumns), rowIds, transposed, transposedRows);
  }

  private MethylationMatrix createMatrix(
      List<String> probeIds, List<String> sampleIds, RowStore store, int[] storeRows) {
    return new MethylationMatrix(
        name, probeIds, List.copyOf(sampleIds), new StoredRows(store, storeRows), protectedColumns);
  }

  /** Returns, for each row of the file, its row in the store {@code storeIndex}. */
  private int[] computeStoreRows(int storeIndex, int rowCount) {
    int[] storeRows = new int[rowCount];
    int fileRow = 0;
    for (Batch batch : batches) {
      for (int i = 0; i < batch.rowIds.size(); i++) {
        storeRows[fileRow++] = batch.firstRows[storeIndex] + i;
      }
    }
    return storeRows;
  }

  /**
   * Appends the probes of {@code band} to {@code transposed}, records their rows, and frees the
   * band.
   */
  private void transposeBand(int band, RowStore transposed, int[] transposedRows) {
    int sampleCount = transposed.getWidth();
    try (RowStore store = stores.get(band)) {
      List<FloatColumn> sampleColumns = new ArrayList<>(sampleCount);
      for (int storeRow : computeStoreRows(band, sampleCount)) {
        sampleColumns.add((from, count, destination, offset) ->
            store.readRow(storeRow, from, count, destination, offset));
      }
      int[] probeIndices = Indices.range(store.getWidth());
      int blockRows = Math.clamp(BLOCK_CELLS / sampleCount, 1, probeIndices.length);
      float[] block = new float[blockRows * sampleCount];
      TileTransposer transposer = new TileTransposer();
      for (IndexRange probes : IndexRange.partition(probeIndices.length, blockRows)) {
        transposer.transposeBlock(
            sampleColumns, probeIndices, probes.from(), probes.to(), block, sampleCount);
        int firstRow = transposed.appendRows(block, probes.getLength());
        for (int i = 0; i < probes.getLength(); i++) {
          transposedRows[band * BAND_WIDTH + probes.from() + i] = firstRow + i;
        }
      }
    }
  }

  /** Throws an {@link InputException} if one of {@code sampleIds} is empty or duplicated. */
  public static void requireDistinctSampleIds(String fileName, List<String> sampleIds) {
    Set<String> distinctIds = new HashSet<>();
    for (String sampleId : sampleIds) {
      if (sampleId.isEmpty()) {
        throw InputException.of(
            "%s: sample number %d has no ID. Add an ID for every sample.",
            fileName, distinctIds.size() + 1);
      }
      if (!distinctIds.add(sampleId)) {
        throw InputException.of(
            "%s has two samples named %s. Rename or remove one.",
            fileName, Messages.quote(sampleId));
      }
    }
  }
}
