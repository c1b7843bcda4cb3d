package org.cpgscore.regression;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The double-precision SIMD loops of a regression. Rows are zero-padded to {@link #padLength}
 * values and designs to {@link #padTermCount} columns, so no loop has a scalar tail. Instances are
 * not thread-safe.
 */
final class RegressionKernels {
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final int LANES = DOUBLES.length();

  /** The number of columns processed in one pass over a row. */
  private static final int UNROLL_FACTOR = 4;

  /**
   * The largest lane count of any supported processor. Padding is derived from it, so that a
   * serialised design is valid on every machine.
   */
  private static final int MAX_LANES = 8;

  private final double[] laneBuffer = new double[UNROLL_FACTOR * LANES];

  static int padLength(int length) {
    return Math.ceilDiv(length, UNROLL_FACTOR * MAX_LANES) * UNROLL_FACTOR * MAX_LANES;
  }

  /**
   * Returns {@code width} rounded up as {@link #addOuterProducts} requires of its table and matrix.
   */
  static int padWidth(int width) {
    return Math.ceilDiv(width, 2 * MAX_LANES) * 2 * MAX_LANES;
  }

  static int padTermCount(int termCount) {
    return Math.ceilDiv(termCount, UNROLL_FACTOR) * UNROLL_FACTOR;
  }

  /**
   * Sets the NaNs of {@code row} to 0, writes their indices to {@code indices}, and returns their
   * count.
   */
  static int clearMissing(double[] row, int[] indices) {
    int count = 0;
    for (int i = 0; i < row.length; i += LANES) {
      DoubleVector values = DoubleVector.fromArray(DOUBLES, row, i);
      for (long bits = values.compare(VectorOperators.NE, values).toLong();
          bits != 0;
          bits &= bits - 1) {
        indices[count++] = i + Long.numberOfTrailingZeros(bits);
      }
    }
    for (int i = 0; i < count; i++) {
      row[indices[i]] = 0;
    }
    return count;
  }

  /** Writes the dot product of {@code row} with each of {@code columns} to {@code products}. */
  void projectRow(double[][] columns, double[] row, double[] products) {
    for (int k = 0; k < columns.length; k += UNROLL_FACTOR) {
      projectOntoFourColumns(columns[k], columns[k + 1], columns[k + 2], columns[k + 3], row);
      for (int j = 0; j < UNROLL_FACTOR; j++) {
        products[k + j] = sumLanes(j);
      }
    }
  }

  private void projectOntoFourColumns(
      double[] a, double[] b, double[] c, double[] d, double[] row) {
    DoubleVector sumA = DoubleVector.zero(DOUBLES);
    DoubleVector sumB = sumA;
    DoubleVector sumC = sumA;
    DoubleVector sumD = sumA;
    for (int i = 0; i < row.length; i += LANES) {
      DoubleVector values = DoubleVector.fromArray(DOUBLES, row, i);
      sumA = DoubleVector.fromArray(DOUBLES, a, i).fma(values, sumA);
      sumB = DoubleVector.fromArray(DOUBLES, b, i).fma(values, sumB);
      sumC = DoubleVector.fromArray(DOUBLES, c, i).fma(values, sumC);
      sumD = DoubleVector.fromArray(DOUBLES, d, i).fma(values, sumD);
    }
    sumA.intoArray(laneBuffer, 0);
    sumB.intoArray(laneBuffer, LANES);
    sumC.intoArray(laneBuffer, 2 * LANES);
    sumD.intoArray(laneBuffer, 3 * LANES);
  }

  /**
   * Sums the lanes of a buffered vector in a fixed order, which {@code reduceLanes} does not
   * guarantee.
   */
  private double sumLanes(int vectorIndex) {
    double total = 0;
    for (int lane = 0; lane < LANES; lane++) {
      total += laneBuffer[vectorIndex * LANES + lane];
    }
    return total;
  }

  /** Returns ‖current − previous‖² / ‖previous‖². */
  double computeRelativeSquaredChange(double[] previous, double[] current) {
    DoubleVector squaredNorm = DoubleVector.zero(DOUBLES);
    DoubleVector squaredDistance = squaredNorm;
    for (int i = 0; i < previous.length; i += LANES) {
      DoubleVector before = DoubleVector.fromArray(DOUBLES, previous, i);
      DoubleVector step = DoubleVector.fromArray(DOUBLES, current, i).sub(before);
      squaredNorm = before.fma(before, squaredNorm);
      squaredDistance = step.fma(step, squaredDistance);
    }
    squaredNorm.intoArray(laneBuffer, 0);
    squaredDistance.intoArray(laneBuffer, LANES);
    return sumLanes(1) / sumLanes(0);
  }

  /**
   * Sets {@code residuals} to {@code row} minus the weighted sum of the first {@code termCount}
   * columns.
   */
  static void subtractColumns(
      double[][] columns, double[] weights, int termCount, double[] row, double[] residuals) {
    for (int i = 0; i < row.length; i += UNROLL_FACTOR * LANES) {
      DoubleVector a = DoubleVector.fromArray(DOUBLES, row, i);
      DoubleVector b = DoubleVector.fromArray(DOUBLES, row, i + LANES);
      DoubleVector c = DoubleVector.fromArray(DOUBLES, row, i + 2 * LANES);
      DoubleVector d = DoubleVector.fromArray(DOUBLES, row, i + 3 * LANES);
      for (int k = 0; k < termCount; k++) {
        double[] column = columns[k];
        DoubleVector factor = DoubleVector.broadcast(DOUBLES, -weights[k]);
        a = DoubleVector.fromArray(DOUBLES, column, i).fma(factor, a);
        b = DoubleVector.fromArray(DOUBLES, column, i + LANES).fma(factor, b);
        c = DoubleVector.fromArray(DOUBLES, column, i + 2 * LANES).fma(factor, c);
        d = DoubleVector.fromArray(DOUBLES, column, i + 3 * LANES).fma(factor, d);
      }
      a.intoArray(residuals, i);
      b.intoArray(residuals, i + LANES);
      c.intoArray(residuals, i + 2 * LANES);
      d.intoArray(residuals, i + 3 * LANES);
    }
  }

  /** Returns the number of values of {@code row} whose magnitude is less than {@code bound}. */
  static int countBelow(double[] row, double bound) {
    int count = 0;
    for (int i = 0; i < row.length; i += LANES) {
      count += DoubleVector.fromArray(DOUBLES, row, i).abs().lt(bound).trueCount();
    }
    return count;
  }

  /**
   * Appends the indices of the values of {@code row} with magnitude in [{@code low}, {@code high})
   * to the first {@code count} elements of {@code indices}, and returns the new count.
   */
  static int selectInRange(double[] row, double low, double high, int[] indices, int count) {
    int next = count;
    // Collecting the mask of 64 values before branching on it reduces branch mispredictions.
    for (int from = 0; from < row.length; from += Long.SIZE) {
      long bits = computeRangeMask(row, from, Math.min(Long.SIZE, row.length - from), low, high);
      for (; bits != 0; bits &= bits - 1) {
        indices[next++] = from + Long.numberOfTrailingZeros(bits);
      }
    }
    return next;
  }

  private static long computeRangeMask(
      double[] row, int from, int length, double low, double high) {
    long bits = 0;
    for (int i = 0; i < length; i += LANES) {
      DoubleVector magnitudes = DoubleVector.fromArray(DOUBLES, row, from + i).abs();
      bits |= (magnitudes.lt(high).toLong() & ~magnitudes.lt(low).toLong()) << i;
    }
    return bits;
  }

  /**
   * Adds Σ weight × xx' to the upper triangle of {@code matrix}, over {@code count} rows x of
   * {@code table}.
   *
   * @param rowOffsets the offset of each of those rows in {@code table}
   * @param size the number of leading rows and columns of {@code matrix} to update
   */
  static void addOuterProducts(
      double[] table, int[] rowOffsets, double[] weights, int count, double[][] matrix, int size) {
    for (int row = 0; row < size; row += UNROLL_FACTOR) {
      for (int column = row - row % (2 * LANES); column < size; column += 2 * LANES) {
        addTile(table, rowOffsets, weights, count, matrix, row, column);
      }
    }
  }

  private static void addTile(
      double[] table,
      int[] rowOffsets,
      double[] weights,
      int count,
      double[][] matrix,
      int row,
      int column) {
    DoubleVector a0 = DoubleVector.fromArray(DOUBLES, matrix[row], column);
    DoubleVector a1 = DoubleVector.fromArray(DOUBLES, matrix[row], column + LANES);
    DoubleVector b0 = DoubleVector.fromArray(DOUBLES, matrix[row + 1], column);
    DoubleVector b1 = DoubleVector.fromArray(DOUBLES, matrix[row + 1], column + LANES);
    DoubleVector c0 = DoubleVector.fromArray(DOUBLES, matrix[row + 2], column);
    DoubleVector c1 = DoubleVector.fromArray(DOUBLES, matrix[row + 2], column + LANES);
    DoubleVector d0 = DoubleVector.fromArray(DOUBLES, matrix[row + 3], column);
    DoubleVector d1 = DoubleVector.fromArray(DOUBLES, matrix[row + 3], column + LANES);
    for (int i = 0; i < count; i++) {
      int offset = rowOffsets[i] + row;
      DoubleVector x0 =
          DoubleVector.fromArray(DOUBLES, table, rowOffsets[i] + column).mul(weights[i]);
      DoubleVector x1 =
          DoubleVector.fromArray(DOUBLES, table, rowOffsets[i] + column + LANES).mul(weights[i]);
      DoubleVector factor = DoubleVector.broadcast(DOUBLES, table[offset]);
      a0 = x0.fma(factor, a0);
      a1 = x1.fma(factor, a1);
      factor = DoubleVector.broadcast(DOUBLES, table[offset + 1]);
      b0 = x0.fma(factor, b0);
      b1 = x1.fma(factor, b1);
      factor = DoubleVector.broadcast(DOUBLES, table[offset + 2]);
      c0 = x0.fma(factor, c0);
      c1 = x1.fma(factor, c1);
      factor = DoubleVector.broadcast(DOUBLES, table[offset + 3]);
      d0 = x0.fma(factor, d0);
      d1 = x1.fma(factor, d1);
    }
    a0.intoArray(matrix[row], column);
    a1.intoArray(matrix[row], column + LANES);
    b0.intoArray(matrix[row + 1], column);
    b1.intoArray(matrix[row + 1], column + LANES);
    c0.intoArray(matrix[row + 2], column);
    c1.intoArray(matrix[row + 2], column + LANES);
    d0.intoArray(matrix[row + 3], column);
    d1.intoArray(matrix[row + 3], column + LANES);
  }
}
