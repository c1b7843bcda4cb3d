package org.cpgscore.regression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class MedianAbsoluteValueTest {
  private static void assertMedianMatchesSort(double[] values) {
    int count = values.length;
    double[] sorted = Arrays.stream(values).map(Math::abs).sorted().toArray();
    double expected = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    double[] row = Arrays.copyOf(values, RegressionKernels.padLength(count + 3));
    MedianAbsoluteValue median = new MedianAbsoluteValue(row.length);
    for (double initialEstimate : new double[] {0, 1e-300, 0.01, expected, 70, 1e30}) {
      assertThat(median.computeMedian(row, count, initialEstimate)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void matchesSortForDistinctValues(int count) {
    assertMedianMatchesSort(new SplittableRandom(count).doubles(count, -1, 1).toArray());
  }

  @ParameterizedTest
  @FieldSource("org.cpgscore.linalg.KernelSizes#SIZES")
  void matchesSortWithTiesAndZeros(int count) {
    SplittableRandom random = new SplittableRandom(count);
    for (int bound : new int[] {1, 2, 10, 500}) {
      assertMedianMatchesSort(random.ints(count, -bound, bound).asDoubleStream().toArray());
    }
  }
}
