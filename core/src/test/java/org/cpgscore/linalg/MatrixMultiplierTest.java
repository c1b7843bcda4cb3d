package org.cpgscore.linalg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class MatrixMultiplierTest {
  private static final int[] DEPTHS = {1, 2, 63, 65, 700, 2048, 2049, 4100};

  /** Returns a view of the interior of a larger matrix, randomly row-major or column-major. */
  private static FloatMatrix createRandomView(int rowCount, int columnCount, Random random) {
    FloatMatrix parent =
        random.nextBoolean()
            ? FloatMatrix.zeros(rowCount + 2, columnCount + 3)
            : FloatMatrix.zeros(columnCount + 3, rowCount + 2).transpose();
    for (int i = 0; i < parent.getArray().length; i++) {
      parent.getArray()[i] = (float) random.nextGaussian();
    }
    return parent.sliceRows(1, rowCount + 1).sliceColumns(2, columnCount + 2);
  }

  private static double computeScaledError(
      FloatMatrix a, FloatMatrix b, int row, int column, double actual) {
    double sum = 0;
    for (int k = 0; k < a.getColumnCount(); k++) {
      sum += (double) a.get(row, k) * b.get(k, column);
    }
    return Math.abs(actual - sum) / Math.sqrt(a.getColumnCount());
  }

  /**
   * Requires bit-identical results: each entry is a fused sum in index order, in chunks of 2,048
   * terms.
   */
  private static void assertProductMatchesScalarLoop(
      int rowCount, int depth, int columnCount, Random random) {
    FloatMatrix a = createRandomView(rowCount, depth, random);
    FloatMatrix b = createRandomView(depth, columnCount, random);
    FloatMatrix expected = FloatMatrix.zeros(rowCount, columnCount);
    for (int i = 0; i < rowCount; i++) {
      for (int j = 0; j < columnCount; j++) {
        for (int from = 0; from < depth; from += 2048) {
          float sum = 0;
          for (int k = from; k < Math.min(depth, from + 2048); k++) {
            sum = Math.fma(a.get(i, k), b.get(k, j), sum);
          }
          expected.set(i, j, expected.get(i, j) + sum);
        }
      }
    }
    FloatMatrix actual = FloatMatrix.zeros(rowCount, columnCount);
    MatrixMultiplier.multiply(a, b, actual);
    assertThat(actual.getArray()).isEqualTo(expected.getArray());
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void productMatchesScalarLoopAtEachSizeOfEachDimension(int size) {
    Random random = new Random(size);
    assertProductMatchesScalarLoop(size, 5, 35, random);
    assertProductMatchesScalarLoop(5, size, 35, random);
    assertProductMatchesScalarLoop(5, 35, size, random);
  }

  @Property(seed = "1", tries = 60)
  void productMatchesScalarLoopForAllLayouts(
      @ForAll @IntRange(min = 1, max = 70) int rowCount,
      @ForAll @IntRange(min = 1, max = 70) int columnCount,
      @ForAll long seed) {
    Random random = new Random(seed);
    int depth = DEPTHS[random.nextInt(DEPTHS.length)];
    FloatMatrix a = createRandomView(rowCount, depth, random);
    FloatMatrix b = createRandomView(depth, columnCount, random);
    FloatMatrix c = createRandomView(rowCount, columnCount, random);
    float valueOutsideView = c.getArray()[c.getArray().length - 1];
    MatrixMultiplier.multiply(a, b, c);
    FloatMatrix lastRowProduct = FloatMatrix.zeros(1, columnCount);
    MatrixMultiplier.multiplyAdd(
        a.sliceRows(rowCount - 1, rowCount).toColumnMajor(), b.toRowMajor(), lastRowProduct);
    double maxError = 0;
    for (int cell = 0; cell < rowCount * columnCount; cell++) {
      int i = cell / columnCount;
      maxError =
          Math.max(
              maxError,
              computeScaledError(a, b, i, cell % columnCount, c.get(i, cell % columnCount)));
    }
    assertThat(maxError).isLessThan(2e-5);
    assertThat(lastRowProduct.copyRow(0)).isEqualTo(c.copyRow(rowCount - 1));
    assertThat(c.getArray()[c.getArray().length - 1]).isEqualTo(valueOutsideView);
  }

  @Property(seed = "2", tries = 20)
  void addGramAccumulatesInLowerTriangle(
      @ForAll @IntRange(min = 1, max = 140) int rowCount, @ForAll long seed) {
    Random random = new Random(seed);
    FloatMatrix a = createRandomView(rowCount, DEPTHS[random.nextInt(DEPTHS.length)], random);
    FloatMatrix c = FloatMatrix.zeros(rowCount, rowCount);
    MatrixMultiplier.addGram(a, c);
    MatrixMultiplier.addGram(a, c);
    double maxError = 0;
    for (int i = 0; i < rowCount; i++) {
      for (int j = 0; j <= i; j++) {
        maxError = Math.max(maxError, computeScaledError(a, a.transpose(), i, j, c.get(i, j) / 2));
      }
    }
    assertThat(maxError).isLessThan(2e-4);
  }
}
