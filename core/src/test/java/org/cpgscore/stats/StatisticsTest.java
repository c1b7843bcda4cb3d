package org.cpgscore.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsTest {
  private static final double TOLERANCE = 1e-12;

  @Test
  void momentsMatchHandCalculation() {
    double[] values = {2, 4, 4, 4, 5, 5, 7, 9};
    assertThat(Statistics.mean(values)).isEqualTo(5);
    assertThat(Statistics.sd(values)).isCloseTo(Math.sqrt(32.0 / 7), within(TOLERANCE));
    assertThat(Statistics.standardise(new double[] {10, 30, 20})).containsExactly(-1, 1, 0);
  }

  @Test
  void correlationMatchesHandCalculation() {
    assertThat(Statistics.correlation(new double[] {1, 2, 3, 4, 5}, new double[] {2, 1, 4, 3, 5}))
        .isCloseTo(0.8, within(TOLERANCE));
  }

  @Test
  void treatsRoundingErrorAsConstant() {
    double[] constant = {0.1, 0.1, 0.1};
    assertThat(Statistics.standardise(constant)).containsOnly(0);
    assertThat(Statistics.correlation(constant, new double[] {1, 2, 4})).isZero();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.025, 0.5, 0.9, 1})
  void quantileMatchesInterpolationOfSortedValues(double probability) {
    double[] values = new SplittableRandom(1).doubles(102).toArray();
    double[] original = values.clone();
    double[] sorted = Arrays.stream(values).sorted().toArray();
    double position = probability * (values.length - 1);
    double fraction = position % 1;
    double expected =
        (1 - fraction) * sorted[(int) position] + fraction * sorted[(int) Math.ceil(position)];
    assertThat(Statistics.quantile(values, probability)).isCloseTo(expected, within(TOLERANCE));
    assertThat(values).containsExactly(original);
    assertThat(Statistics.quantile(new double[0], probability)).isNaN();
  }

  @Test
  void ranksMatchPairwiseCounts() {
    double[] values = new SplittableRandom(1).ints(200, -20, 20).asDoubleStream().toArray();
    double[] expected =
        Arrays.stream(values)
            .map(x -> 0.5 + Arrays.stream(values).map(y -> y < x ? 1 : y == x ? 0.5 : 0).sum())
            .toArray();
    assertThat(Statistics.computeRanks(values)).containsExactly(expected);
  }

  @Test
  void geometricSequenceHasExactEndpoints() {
    assertThat(Statistics.interpolateGeometric(0.3, 0.003, 0, 3)).isEqualTo(0.3);
    assertThat(Statistics.interpolateGeometric(0.3, 0.003, 1, 3))
        .isCloseTo(0.03, within(TOLERANCE));
    assertThat(Statistics.interpolateGeometric(0.3, 0.003, 2, 3)).isEqualTo(0.003);
    assertThat(Statistics.interpolateGeometric(0.3, 0.003, 0, 1)).isEqualTo(0.3);
  }
}
