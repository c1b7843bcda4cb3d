package org.cpgscore.linalg;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/** A single-precision matrix that is a row-major or column-major view of an array. */
public final class FloatMatrix implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final int FLOATS_PER_CACHE_LINE = 16;

  private final float[] values;
  private final int offset;
  private final int rowCount;
  private final int columnCount;
  private final int stride;
  private final boolean transposed;

  private FloatMatrix(
      float[] values, int offset, int rowCount, int columnCount, int stride, boolean transposed) {
    this.values = values;
    this.offset = offset;
    this.rowCount = rowCount;
    this.columnCount = columnCount;
    this.stride = stride;
    this.transposed = transposed;
  }

  /** Returns a new row-major matrix of zeros. */
  public static FloatMatrix zeros(int rowCount, int columnCount) {
    return wrap(new float[Math.multiplyExact(rowCount, columnCount)], rowCount, columnCount);
  }

  /**
   * Returns a row-major view of the first {@code rowCount × columnCount} elements of {@code
   * values}.
   */
  public static FloatMatrix wrap(float[] values, int rowCount, int columnCount) {
    Objects.checkFromIndexSize(0, (long) rowCount * columnCount, values.length);
    return new FloatMatrix(values, 0, rowCount, columnCount, Math.max(1, columnCount), false);
  }

  /**
   * Returns a single-precision copy of {@code rows}, each of which has {@code columnCount} values.
   */
  public static FloatMatrix copyOf(double[][] rows, int columnCount) {
    FloatMatrix copy = zeros(rows.length, columnCount);
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < columnCount; j++) {
        copy.set(i, j, (float) rows[i][j]);
      }
    }
    return copy;
  }

  /** Returns a copy of {@code rows}, which must have equal lengths. */
  public static FloatMatrix copyOf(List<float[]> rows) {
    FloatMatrix copy = zeros(rows.size(), rows.getFirst().length);
    for (int i = 0; i < rows.size(); i++) {
      System.arraycopy(rows.get(i), 0, copy.values, i * copy.columnCount, copy.columnCount);
    }
    return copy;
  }

  public int getRowCount() {
    return rowCount;
  }

  public int getColumnCount() {
    return columnCount;
  }

  /** Returns the entire backing array. */
  public float[] getArray() {
    return values;
  }

  public float get(int row, int column) {
    return values[getOffset(row, column)];
  }

  public void set(int row, int column, float value) {
    values[getOffset(row, column)] = value;
  }

  /**
   * Copies {@code length} values of {@code row}, starting at column {@code from}, to {@code
   * destination}. This matrix must be row-major.
   */
  public void readRow(int row, int from, int length, float[] destination, int destinationOffset) {
    if (transposed) {
      throw new IllegalStateException(
          "readRow requires a row-major matrix; call toRowMajor first.");
    }
    System.arraycopy(values, getOffset(row, from), destination, destinationOffset, length);
  }

  /**
   * Copies {@code block} to the columns starting at {@code column}. Both matrices must be
   * row-major.
   */
  public void putColumns(int column, FloatMatrix block) {
    for (int row = 0; row < block.rowCount; row++) {
      block.readRow(row, 0, block.columnCount, values, getOffset(row, column));
    }
  }

  /** Adds each row to the corresponding row of {@code totals}, in double precision. */
  public void addTo(double[][] totals) {
    for (int row = 0; row < rowCount; row++) {
      VectorKernels.addScaled(1, copyRow(row), totals[row]);
    }
  }

  /** Returns a double-precision copy of {@code row}. */
  public double[] copyRow(int row) {
    double[] copy = new double[columnCount];
    for (int j = 0; j < columnCount; j++) {
      copy[j] = get(row, j);
    }
    return copy;
  }

  /** Returns a view of the rows {@code from} (inclusive) to {@code to} (exclusive). */
  public FloatMatrix sliceRows(int from, int to) {
    Objects.checkFromToIndex(from, to, rowCount);
    return new FloatMatrix(values, getOffset(from, 0), to - from, columnCount, stride, transposed);
  }

  /** Returns a view of the columns {@code from} (inclusive) to {@code to} (exclusive). */
  public FloatMatrix sliceColumns(int from, int to) {
    return transpose().sliceRows(from, to).transpose();
  }

  /** Returns a transposed view. */
  public FloatMatrix transpose() {
    return new FloatMatrix(values, offset, columnCount, rowCount, stride, !transposed);
  }

  /** Returns this matrix if it is row-major, and otherwise a row-major copy. */
  public FloatMatrix toRowMajor() {
    if (!transposed) {
      return this;
    }
    FloatMatrix copy = zeros(rowCount, columnCount);
    for (int first = 0; first < columnCount; first += FLOATS_PER_CACHE_LINE) {
      int end = Math.min(columnCount, first + FLOATS_PER_CACHE_LINE);
      for (int row = 0; row < rowCount; row++) {
        for (int column = first; column < end; column++) {
          copy.values[row * columnCount + column] = values[offset + column * stride + row];
        }
      }
    }
    return copy;
  }

  /**
   * Returns this matrix in column-major order, which is the faster layout for a left operand that
   * is used in many products.
   */
  public FloatMatrix toColumnMajor() {
    return transpose().toRowMajor().transpose();
  }

  /** Returns the index of an entry in {@link #getArray}. */
  public int getOffset(int row, int column) {
    return offset + (transposed ? column * stride + row : row * stride + column);
  }

  int getStride() {
    return stride;
  }

  boolean isTransposed() {
    return transposed;
  }
}
