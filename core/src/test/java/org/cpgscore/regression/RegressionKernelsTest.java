package org.cpgscore.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class RegressionKernelsTest {
  private final SplittableRandom random = new SplittableRandom(1);
  private final RegressionKernels kernels = new RegressionKernels();

  private double[] createPaddedRow(int length) {
    return Arrays.copyOf(
        random.doubles(length, -1, 1).toArray(), RegressionKernels.padLength(length));
  }

  private double[][] createPaddedColumns(int termCount, int length) {
    return Stream.generate(() -> createPaddedRow(length))
        .limit(RegressionKernels.padTermCount(termCount))
        .toArray(double[][]::new);
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void clearMissingMatchesScalarLoop(int length) {
    double[] row = createPaddedRow(length);
    random.ints(length / 5, 0, length).forEach(i -> row[i] = Double.NaN);
    row[length - 1] = Double.NaN;
    int[] expectedIndices = IntStream.range(0, length).filter(i -> Double.isNaN(row[i])).toArray();
    double[] expectedRow = Arrays.stream(row).map(v -> Double.isNaN(v) ? 0 : v).toArray();
    int[] indices = new int[row.length];
    int count = RegressionKernels.clearMissing(row, indices);
    assertThat(Arrays.copyOf(indices, count)).isEqualTo(expectedIndices);
    assertThat(row).isEqualTo(expectedRow);
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void projectRowMatchesScalarLoop(int length) {
    double[][] columns = createPaddedColumns(1 + length % 9, length);
    double[] row = createPaddedRow(length);
    double[] expected = new double[columns.length];
    for (int k = 0; k < columns.length; k++) {
      for (int i = 0; i < length; i++) {
        expected[k] += columns[k][i] * row[i];
      }
    }
    double[] actual = new double[columns.length];
    kernels.projectRow(columns, row, actual);
    assertThat(actual).containsExactly(expected, within(1e-12));
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void relativeSquaredChangeMatchesScalarLoop(int length) {
    double[] previous = createPaddedRow(length);
    double[] current = createPaddedRow(length);
    double squaredNorm = 0;
    double squaredDistance = 0;
    for (int i = 0; i < length; i++) {
      squaredNorm += previous[i] * previous[i];
      squaredDistance += (current[i] - previous[i]) * (current[i] - previous[i]);
    }
    assertThat(kernels.computeRelativeSquaredChange(previous, current))
        .isCloseTo(squaredDistance / squaredNorm, withinPercentage(1e-10));
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void subtractColumnsMatchesScalarLoop(int length) {
    int termCount = 1 + length % 9;
    double[][] columns = createPaddedColumns(termCount, length);
    double[] weights = random.doubles(columns.length).toArray();
    double[] row = createPaddedRow(length);
    double[] expected = row.clone();
    for (int k = 0; k < termCount; k++) {
      for (int i = 0; i < length; i++) {
        expected[i] = Math.fma(columns[k][i], -weights[k], expected[i]);
      }
    }
    double[] actual = new double[row.length];
    RegressionKernels.subtractColumns(columns, weights, termCount, row, actual);
    assertThat(actual).isEqualTo(expected);
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void countBelowMatchesScalarLoop(int length) {
    double[] row = createPaddedRow(length);
    double bound = Math.abs(row[length / 2]);
    long expected = Arrays.stream(row).filter(v -> Math.abs(v) < bound).count();
    assertThat(RegressionKernels.countBelow(row, bound)).isEqualTo(expected);
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void selectInRangeMatchesScalarLoop(int length) {
    double[] row = createPaddedRow(length);
    row[0] = 0.75;
    row[length - 1] = -0.25;
    IntStream selected =
        IntStream.range(0, length).filter(i -> Math.abs(row[i]) >= 0.25 && Math.abs(row[i]) < 0.75);
    int[] indices = new int[row.length + 1];
    indices[0] = -1;
    int count = RegressionKernels.selectInRange(row, 0.25, 0.75, indices, 1);
    assertThat(Arrays.copyOf(indices, count))
        .isEqualTo(IntStream.concat(IntStream.of(-1), selected).toArray());
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void addOuterProductsMatchesScalarLoop(int rowCount) {
    int size = 1 + rowCount % 37;
    int stride = RegressionKernels.padWidth(size);
    double[] table = random.doubles((long) rowCount * stride, -1, 1).toArray();
    int[] rowOffsets = random.ints(rowCount, 0, rowCount).map(row -> row * stride).toArray();
    double[] weights = random.doubles(rowCount, -1, 0).toArray();
    double[][] actual = new double[stride][stride];
    Arrays.stream(actual).forEach(row -> Arrays.fill(row, 1));
    RegressionKernels.addOuterProducts(table, rowOffsets, weights, rowCount, actual, size);
    for (int i = 0; i < size; i++) {
      for (int j = i; j < size; j++) {
        double expected = 1;
        for (int k = 0; k < rowCount; k++) {
          expected += weights[k] * table[rowOffsets[k] + i] * table[rowOffsets[k] + j];
        }
        assertThat(actual[i][j]).isCloseTo(expected, within(1e-10));
      }
    }
  }
}
