package org.cpgscore.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class VectorKernelsTest {
  private static final int OFFSET = 3;

  private final SplittableRandom random = new SplittableRandom(1);

  /** Returns values whose variance is small relative to their mean, which provokes cancellation. */
  private float[] createFloats(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = 0.9f + random.nextFloat() / 100;
    }
    return values;
  }

  private float[] createFloatsWithMissingValues(int length) {
    float[] values = createFloats(length);
    random.ints(length / 7, 0, length).forEach(i -> values[i] = Float.NaN);
    return values;
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void floatDotMatchesScalarLoop(int length) {
    float[] a = createFloats(length + OFFSET);
    float[] b = createFloats(length + 1);
    double expected = 0;
    for (int i = 0; i < length; i++) {
      expected += (double) a[OFFSET + i] * b[1 + i];
    }
    assertThat(VectorKernels.dot(a, OFFSET, b, 1, length))
        .isCloseTo(expected, within(1e-6 * expected));
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void doubleDotMatchesScalarLoop(int length) {
    double[] a = random.doubles(length, -1, 1).toArray();
    double[] b = random.doubles(length, -1, 1).toArray();
    double expected = 0;
    for (int i = 0; i < length; i++) {
      expected += a[i] * b[i];
    }
    assertThat(VectorKernels.dot(a, b)).isCloseTo(expected, within(1e-12));
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void summariseRowMatchesScalarLoop(int length) {
    float[] row = createFloatsWithMissingValues(length + OFFSET);
    double[] observed =
        IntStream.range(0, length).mapToDouble(i -> row[i]).filter(Double::isFinite).toArray();
    double mean = Arrays.stream(observed).average().orElseThrow();
    double sumOfSquares = Arrays.stream(observed).map(v -> (v - mean) * (v - mean)).sum();
    VectorKernels.Summary summary = VectorKernels.summariseRow(row, length);
    assertThat(summary.count()).isEqualTo(observed.length);
    assertThat(summary.mean()).isCloseTo(mean, within(1e-8));
    assertThat(summary.sumOfSquares()).isCloseTo(sumOfSquares, within(1e-5 * sumOfSquares));
    assertThat((double) summary.min()).isEqualTo(Arrays.stream(observed).min().orElseThrow());
    assertThat((double) summary.max()).isEqualTo(Arrays.stream(observed).max().orElseThrow());
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void summariseRowIsExactForMissingAndConstantRows(int length) {
    float[] row = new float[length];
    Arrays.fill(row, Float.NaN);
    assertThat(VectorKernels.summariseRow(row, length))
        .isEqualTo(new VectorKernels.Summary(0, Double.NaN, 0, Float.NaN, Float.NaN));
    Arrays.fill(row, length / 2, length, 0.1f);
    assertThat(VectorKernels.summariseRow(row, length))
        .isEqualTo(new VectorKernels.Summary(length - length / 2, 0.1f, 0, 0.1f, 0.1f));
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void centreAndScaleMatchesScalarLoop(int length) {
    float[] actual = createFloatsWithMissingValues(length + 2 * OFFSET);
    float[] expected = actual.clone();
    for (int i = OFFSET; i < OFFSET + length; i++) {
      expected[i] = Float.isNaN(expected[i]) ? 0 : (expected[i] - 0.5f) * 3;
    }
    VectorKernels.centreAndScale(actual, OFFSET, length, 0.5f, 3);
    assertThat(actual).isEqualTo(expected);
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void mixedPrecisionAddScaledMatchesScalarLoop(int length) {
    float[] row = createFloats(length + OFFSET);
    double[] actual = random.doubles(length).toArray();
    double[] expected = actual.clone();
    for (int i = 0; i < length; i++) {
      expected[i] += 0.3 * row[i];
    }
    VectorKernels.addScaled(0.3, row, actual);
    assertThat(actual).isEqualTo(expected);
  }
}
