package org.cpgscore.linalg;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.cpgscore.runtime.Messages;

/**
 * Single-precision matrix products on the calling thread. For matrices with a few dozen columns, as
 * in this library, the AVX2 code is as fast as the portable build of OpenBLAS, which cannot use
 * AVX-512.
 *
 * <p>Each entry is summed in index order, so it does not depend on the SIMD width, the storage
 * order of the operands, or which other entries are computed.
 */
public final class MatrixMultiplier {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  /**
   * With more rows per tile, the JIT compiler spills AVX2 registers, which halves the throughput.
   */
  private static final int TILE_ROWS = 4;

  private static final int TILE_COLUMNS = 2 * LANES;

  /** The maximum number of terms accumulated before they are added to the result. */
  private static final int MAX_DEPTH = 2048;

  /** The number of values of the right operand that fit in a per-core cache. */
  private static final int PANEL_CAPACITY = 1 << 17;

  private static final int TRANSPOSE_BLOCK_SIZE = 64;
  private static final ThreadLocal<MatrixMultiplier> THREAD_INSTANCE =
      ThreadLocal.withInitial(MatrixMultiplier::new);

  /** A block of the right operand, as row-major panels of {@link #TILE_COLUMNS} columns. */
  private final float[] panels = new float[PANEL_CAPACITY];

  private final float[] tile = new float[TILE_ROWS * TILE_COLUMNS];

  private MatrixMultiplier() {}

  /**
   * Sets {@code c} to the product ab. It is fastest if {@code a} is column-major or {@code b} is
   * row-major.
   */
  public static void multiply(FloatMatrix a, FloatMatrix b, FloatMatrix c) {
    fillWithZeros(c.isTransposed() ? c.transpose() : c);
    multiplyAdd(a, b, c);
  }

  /** Adds the product ab to {@code c}. */
  public static void multiplyAdd(FloatMatrix a, FloatMatrix b, FloatMatrix c) {
    if (a.getColumnCount() != b.getRowCount()
        || a.getRowCount() != c.getRowCount()
        || b.getColumnCount() != c.getColumnCount()) {
      throw new IllegalArgumentException(
          Messages.format(
              "Cannot add ab to c: a is %s, b is %s and c is %s.",
              formatDimensions(a), formatDimensions(b), formatDimensions(c)));
    }
    // Packing a column-major operand is slow, so c' = b'a' can be faster.
    if (b.isTransposed() && (a.isTransposed() || a.getRowCount() < b.getColumnCount())) {
      THREAD_INSTANCE.get().addProduct(b.transpose(), a.transpose(), c.transpose(), false);
    } else {
      THREAD_INSTANCE.get().addProduct(a.toRowMajor(), b, c, false);
    }
  }

  /**
   * Adds aa' to the lower triangle of {@code c}, at half the cost of a full product. The entries
   * above the diagonal become undefined.
   */
  public static void addGram(FloatMatrix a, FloatMatrix c) {
    if (a.getRowCount() != c.getRowCount() || a.getRowCount() != c.getColumnCount()) {
      throw new IllegalArgumentException(
          Messages.format(
              "Cannot add aa' to c: a is %s and c is %s.",
              formatDimensions(a), formatDimensions(c)));
    }
    THREAD_INSTANCE.get().addProduct(a.toRowMajor(), a.transpose(), c, true);
  }

  private static String formatDimensions(FloatMatrix matrix) {
    return matrix.getRowCount() + " x " + matrix.getColumnCount();
  }

  private static void fillWithZeros(FloatMatrix c) {
    for (int row = 0; row < c.getRowCount(); row++) {
      Arrays.fill(c.getArray(), c.getOffset(row, 0), c.getOffset(row, c.getColumnCount()), 0);
    }
  }

  private void addProduct(FloatMatrix a, FloatMatrix b, FloatMatrix c, boolean lowerTriangleOnly) {
    for (int first = 0; first < a.getColumnCount(); first += MAX_DEPTH) {
      int depth = Math.min(MAX_DEPTH, a.getColumnCount() - first);
      int width = PANEL_CAPACITY / depth / TILE_COLUMNS * TILE_COLUMNS;
      for (int fromColumn = 0; fromColumn < b.getColumnCount(); fromColumn += width) {
        int toColumn = Math.min(b.getColumnCount(), fromColumn + width);
        packPanels(b.sliceRows(first, first + depth).sliceColumns(fromColumn, toColumn));
        addPanelProduct(
            a.sliceColumns(first, first + depth),
            c.sliceColumns(fromColumn, toColumn),
            lowerTriangleOnly ? fromColumn : -toColumn);
      }
    }
  }

  /**
   * Adds the product of {@code a} and the packed panels to {@code c}.
   *
   * @param diagonalRow the first row for which column 0 is required; each subsequent row requires
   *     one more column
   */
  private void addPanelProduct(FloatMatrix a, FloatMatrix c, int diagonalRow) {
    int depth = a.getColumnCount();
    for (int row = 0; row < a.getRowCount(); row += TILE_ROWS) {
      int rowCount = Math.min(TILE_ROWS, a.getRowCount() - row);
      int end = Math.min(c.getColumnCount(), row + rowCount - diagonalRow);
      for (int column = 0; column < end; column += TILE_COLUMNS) {
        computeTile(
            a.getArray(), a.getOffset(row, 0), a.getStride(), rowCount - 1, column * depth, depth);
        addTile(c, row, rowCount, column, Math.min(TILE_COLUMNS, c.getColumnCount() - column));
      }
    }
  }

  private void packPanels(FloatMatrix b) {
    int depth = b.getRowCount();
    int vectorisedColumnCount =
        b.isTransposed() ? 0 : b.getColumnCount() / TILE_COLUMNS * TILE_COLUMNS;
    for (int k = 0; k < depth && vectorisedColumnCount > 0; k++) {
      packRow(b.getArray(), b.getOffset(k, 0), vectorisedColumnCount, k * TILE_COLUMNS, depth);
    }
    int step = b.getOffset(1, 0) - b.getOffset(0, 0);
    for (int first = 0; first < depth; first += TRANSPOSE_BLOCK_SIZE) {
      int count = Math.min(TRANSPOSE_BLOCK_SIZE, depth - first);
      for (int column = vectorisedColumnCount; column < b.getColumnCount(); column++) {
        int to =
            (column - column % TILE_COLUMNS) * depth + first * TILE_COLUMNS + column % TILE_COLUMNS;
        packColumn(b.getArray(), b.getOffset(first, column), step, count, to);
      }
    }
  }

  private void packRow(float[] values, int from, int count, int to, int depth) {
    for (int column = 0; column < count; column += TILE_COLUMNS) {
      int offset = to + column * depth;
      FloatVector.fromArray(SPECIES, values, from + column).intoArray(panels, offset);
      FloatVector.fromArray(SPECIES, values, from + column + LANES)
          .intoArray(panels, offset + LANES);
    }
  }

  private void packColumn(float[] values, int from, int step, int count, int to) {
    for (int k = 0; k < count; k++) {
      panels[to + k * TILE_COLUMNS] = values[from + k * step];
    }
  }

  /**
   * Sets {@code tile} to the product of four rows of {@code values} and the panel at {@code
   * panelOffset}. Row {@code lastRow} substitutes for the rows after it.
   */
  private void computeTile(
      float[] values, int start, int stride, int lastRow, int panelOffset, int depth) {
    int second = start + Math.min(1, lastRow) * stride;
    int third = start + Math.min(2, lastRow) * stride;
    int fourth = start + Math.min(3, lastRow) * stride;
    FloatVector a0 = FloatVector.zero(SPECIES);
    FloatVector a1 = a0;
    FloatVector b0 = a0;
    FloatVector b1 = a0;
    FloatVector c0 = a0;
    FloatVector c1 = a0;
    FloatVector d0 = a0;
    FloatVector d1 = a0;
    for (int k = 0; k < depth; k++) {
      FloatVector x0 = FloatVector.fromArray(SPECIES, panels, panelOffset + k * TILE_COLUMNS);
      FloatVector x1 =
          FloatVector.fromArray(SPECIES, panels, panelOffset + k * TILE_COLUMNS + LANES);
      FloatVector a = FloatVector.broadcast(SPECIES, values[start + k]);
      a0 = a.fma(x0, a0);
      a1 = a.fma(x1, a1);
      FloatVector b = FloatVector.broadcast(SPECIES, values[second + k]);
      b0 = b.fma(x0, b0);
      b1 = b.fma(x1, b1);
      FloatVector c = FloatVector.broadcast(SPECIES, values[third + k]);
      c0 = c.fma(x0, c0);
      c1 = c.fma(x1, c1);
      FloatVector d = FloatVector.broadcast(SPECIES, values[fourth + k]);
      d0 = d.fma(x0, d0);
      d1 = d.fma(x1, d1);
    }
    a0.intoArray(tile, 0);
    a1.intoArray(tile, LANES);
    b0.intoArray(tile, 2 * LANES);
    b1.intoArray(tile, 3 * LANES);
    c0.intoArray(tile, 4 * LANES);
    c1.intoArray(tile, 5 * LANES);
    d0.intoArray(tile, 6 * LANES);
    d1.intoArray(tile, 7 * LANES);
  }

  private void addTile(FloatMatrix c, int row, int rowCount, int column, int columnCount) {
    float[] values = c.getArray();
    if (c.isTransposed() || columnCount < TILE_COLUMNS) {
      for (int j = 0; j < columnCount; j++) {
        for (int i = 0; i < rowCount; i++) {
          values[c.getOffset(row + i, column + j)] += tile[i * TILE_COLUMNS + j];
        }
      }
      return;
    }
    for (int i = 0; i < 2 * rowCount; i++) {
      int offset = c.getOffset(row + i / 2, column + i % 2 * LANES);
      FloatVector.fromArray(SPECIES, values, offset)
          .add(FloatVector.fromArray(SPECIES, tile, i * LANES))
          .intoArray(values, offset);
    }
  }
}
