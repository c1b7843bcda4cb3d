package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.LANE_COUNT;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomVariateTableTest {
  private static final int SIZE = RandomVariateTable.SIZE;
  private static final RandomVariateTable TABLE = RandomVariateTable.generate(1);

  private static double computeMean(float[] table, DoubleUnaryOperator function) {
    return IntStream.range(0, SIZE).mapToDouble(i -> table[i]).map(function).sum() / SIZE;
  }

  @Test
  void uniformTableContainsEveryQuantileOnce() {
    assertThat(
            IntStream.range(0, SIZE).mapToDouble(i -> TABLE.uniform()[i] * SIZE).sorted().toArray())
        .containsExactly(IntStream.range(0, SIZE).asDoubleStream().toArray());
  }

  @Test
  void normalTableHasStandardNormalMomentsAndTail() {
    assertThat(computeMean(TABLE.normal(), x -> x)).isCloseTo(0, within(1e-6));
    assertThat(computeMean(TABLE.normal(), x -> x * x)).isCloseTo(1, within(1e-3));
    assertThat(computeMean(TABLE.normal(), x -> x > 1.959964 ? 1 : 0))
        .isCloseTo(0.025, within(1.0 / SIZE));
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 1", "2, 2", "3, 6", "4, 24"})
  void poissonTableHasProbabilitiesOfMeanOne(int count, int factorial) {
    assertThat(computeMean(TABLE.poisson(), x -> x == count ? 1 : 0))
        .isCloseTo(Math.exp(-1) / factorial, within(1.0 / SIZE));
  }

  @Test
  void tablesWrapAroundAndAdjacentLanesAreUncorrelated() {
    for (float[] table : List.of(TABLE.uniform(), TABLE.normal(), TABLE.poisson())) {
      assertThat(Arrays.copyOfRange(table, SIZE, table.length))
          .containsExactly(Arrays.copyOf(table, LANE_COUNT));
    }
    double autocovariance =
        IntStream.range(0, SIZE).mapToDouble(i -> TABLE.normal()[i] * TABLE.normal()[i + 1]).sum()
            / SIZE;
    assertThat(autocovariance).isCloseTo(0, within(4 / Math.sqrt(SIZE)));
  }
}
