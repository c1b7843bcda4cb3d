package org.cpgscore.data;

import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.stats.Indices;

/**
 * An immutable, thread-safe matrix of methylation values with one row per probe and one column per
 * sample. Missing values are NaN. Selections are views that copy no values.
 *
 * @param name the name used in messages, typically the file name
 * @param protectedColumns the phenotype columns that must not be tested on these values
 */
public record MethylationMatrix(
    String name,
    List<String> probeIds,
    List<String> sampleIds,
    RowSource rowSource,
    List<ProtectedColumn> protectedColumns)
    implements Serializable {
  /** The number of rows by which a pass should call {@link #prefetchRow} ahead of its reads. */
  public static final int PREFETCH_DISTANCE = 32;

  /**
   * Supplies rows from memory, a file or a generator. On a cluster it is serialised to the tasks.
   */
  @FunctionalInterface
  public interface RowSource extends Serializable {
    void readRow(int probe, float[] destination, int offset);

    /** Hints that row {@code probe} will be read soon, so that disk I/O can start early. */
    default void prefetchRow(int probe) {}
  }

  private record RowSelection(RowSource source, int[] rows) implements RowSource {
    @Override
    public void readRow(int probe, float[] destination, int offset) {
      source.readRow(rows[probe], destination, offset);
    }

    @Override
    public void prefetchRow(int probe) {
      source.prefetchRow(rows[probe]);
    }
  }

  private record ColumnSelection(RowSource source, int[] columns, RowBuffer rowBuffer)
      implements RowSource {
    @Override
    public void readRow(int probe, float[] destination, int offset) {
      float[] row = rowBuffer.get();
      source.readRow(probe, row, 0);
      for (int i = 0; i < columns.length; i++) {
        destination[offset + i] = row[columns[i]];
      }
    }

    @Override
    public void prefetchRow(int probe) {
      source.prefetchRow(probe);
    }
  }

  private record DerivedRowSource(RowSource derivedSource, RowSource baseSource)
      implements RowSource {
    @Override
    public void readRow(int probe, float[] destination, int offset) {
      derivedSource.readRow(probe, destination, offset);
    }

    @Override
    public void prefetchRow(int probe) {
      baseSource.prefetchRow(probe);
    }
  }

  /** A serialisable thread-local row buffer. */
  private static final class RowBuffer extends ThreadLocal<float[]> implements Serializable {
    private static final long serialVersionUID = 1L;
    private final int width;

    RowBuffer(int width) {
      this.width = width;
    }

    @Override
    protected float[] initialValue() {
      return new float[width];
    }
  }

  /** Creates a matrix without protected columns. */
  public MethylationMatrix(
      String name, List<String> probeIds, List<String> sampleIds, RowSource rowSource) {
    this(name, probeIds, sampleIds, rowSource, List.of());
  }

  /** Returns this matrix with {@code columns} added to its protected columns. */
  public MethylationMatrix withProtectedColumns(List<ProtectedColumn> columns) {
    return new MethylationMatrix(
        name,
        probeIds,
        sampleIds,
        rowSource,
        Stream.concat(protectedColumns.stream(), columns.stream()).distinct().toList());
  }

  /** Returns a matrix backed by {@code rows}, which are not copied. */
  public static MethylationMatrix of(
      String name, List<String> probeIds, List<String> sampleIds, float[][] rows) {
    return new MethylationMatrix(
        name,
        probeIds,
        sampleIds,
        (probe, destination, offset) ->
            System.arraycopy(rows[probe], 0, destination, offset, sampleIds.size()));
  }

  public int getProbeCount() {
    return probeIds.size();
  }

  public int getSampleCount() {
    return sampleIds.size();
  }

  /** Copies the values of {@code probe} to {@code destination}, starting at {@code offset}. */
  public void readRow(int probe, float[] destination, int offset) {
    rowSource.readRow(probe, destination, offset);
  }

  /** Hints that {@code probe} will be read soon. An index beyond the last probe is ignored. */
  public void prefetchRow(int probe) {
    if (probe < getProbeCount()) {
      rowSource.prefetchRow(probe);
    }
  }

  /** Returns the values of {@code probe} in a new array. */
  public float[] copyRow(int probe) {
    float[] row = new float[getSampleCount()];
    readRow(probe, row, 0);
    return row;
  }

  /** Returns a view of {@code rows}, in that order. */
  public MethylationMatrix selectProbes(int[] rows) {
    return new MethylationMatrix(
        name,
        Indices.gather(probeIds, rows),
        sampleIds,
        new RowSelection(rowSource, rows),
        protectedColumns);
  }

  /** Returns a view of {@code columns}, in that order. */
  public MethylationMatrix selectSamples(int[] columns) {
    return new MethylationMatrix(
        name,
        probeIds,
        Indices.gather(sampleIds, columns),
        new ColumnSelection(rowSource, columns, new RowBuffer(getSampleCount())),
        protectedColumns);
  }

  /**
   * Returns a matrix with the same IDs whose values come from {@code derivedSource}. Each of its
   * rows is assumed to derive from the same row of this matrix, which receives the prefetch hints.
   */
  public MethylationMatrix withRowSource(RowSource derivedSource) {
    return new MethylationMatrix(
        name,
        probeIds,
        sampleIds,
        new DerivedRowSource(derivedSource, rowSource),
        protectedColumns);
  }

  /** Copies the ID lists, because list views are not serialisable. */
  @Serial
  private Object writeReplace() {
    return new MethylationMatrix(
        name, List.copyOf(probeIds), List.copyOf(sampleIds), rowSource, protectedColumns);
  }

  @Override
  public String toString() {
    return name + " (" + getProbeCount() + " probes x " + getSampleCount() + " samples)";
  }
}
