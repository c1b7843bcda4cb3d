package org.cpgscore.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.evaluation.FamilyJackknife.CorrelationEstimate;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;

class FamilyJackknifeTest {
  private final double[] x = Statistics.standardise(new SplittableRandom(1).doubles(40).toArray());
  private final double[] y = Statistics.standardise(new SplittableRandom(2).doubles(40).toArray());

  private CorrelationEstimate estimateCorrelation(int familySize) {
    return new FamilyJackknife(IntStream.range(0, 40).map(i -> 3 * (i / familySize)).toArray())
        .estimateCorrelation(x, y, y, 1);
  }

  @Test
  void standardErrorMatchesExplicitDeletionOfFamilies() {
    double[] replicates =
        IntStream.range(0, 20)
            .mapToObj(family -> Indices.filter(40, i -> i / 2 != family))
            .mapToDouble(indices ->
                Statistics.correlation(Indices.gather(x, indices), Indices.gather(y, indices)))
            .map(r -> Math.log((1 + r) / (1 - r)) / 2)
            .toArray();
    assertThat(estimateCorrelation(2).r()).isCloseTo(Statistics.correlation(x, y), within(1e-12));
    assertThat(estimateCorrelation(2).computeStandardError())
        .isCloseTo(Statistics.sd(replicates) * 19 / Math.sqrt(20), within(1e-12));
  }

  @Test
  void intervalAndPValueAreUnknownWithTooFewFamilies() {
    Estimate r2 = estimateCorrelation(5).estimateR2(Predictor.ofValues("a", x));
    assertThat(r2.value()).isPositive();
    assertThat(new double[] {r2.low(), r2.high(), estimateCorrelation(5).computeLogP()})
        .containsOnly(Double.NaN);
  }
}
