package org.cpgscore.methods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.cpgscore.data.SummaryStatistics;
import org.junit.jupiter.api.Test;

class LowVarianceShrinkageTest {

  @Test
  void shrinksOnlyProbesWhoseSdIsSmallAndBelowTheImpliedSd() {
    double[] targetSd = {0.05, 0.05, 0.05, 0.05, 0.05, 0.004, 0.004, 0.1, 0.004};
    // The last four: constant by chance; truly constant; an inflated SE; no SE.
    double[] se = {0.005, 0.005, 0.005, 0.005, 0.005, 0.006, 0.0004, 0.05, Double.NaN};
    double[] n = DoubleStream.generate(() -> 100).limit(se.length).toArray();
    SummaryStatistics stats =
        new SummaryStatistics(
            "ewas",
            IntStream.range(0, se.length).mapToObj("cg%08d"::formatted).toList(),
            se,
            se,
            se,
            se,
            n,
            Optional.empty(),
            Map.of());
    assertThat(LowVarianceShrinkage.computeMultipliers(stats, targetSd))
        .containsExactly(new double[] {1, 1, 1, 1, 1, 0.01, 1, 1, 1}, within(1e-9));
  }
}
