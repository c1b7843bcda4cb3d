package org.cpgscore.methods.factor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdaptiveShrinkageTest {
  private static final int STATISTIC_COUNT = 600;

  /** Returns the posterior means after 60 EM iterations on the unbinned statistics. */
  private static double[] computeReferenceMeans(
      double[] z, double[] varianceRatios, double nullPseudoCount) {
    double maxSquare = Arrays.stream(z).map(value -> value * value).max().orElseThrow();
    // The grid is 0, and then doubles from 0.1 until it exceeds the largest z².
    double[] variances =
        IntStream.range(0, 64)
            .mapToDouble(k -> k == 0 ? 0 : 0.05 * Math.pow(2, k))
            .filter(variance -> variance <= 2 * maxSquare)
            .toArray();
    double[] weights =
        IntStream.range(0, variances.length).mapToDouble(k -> Math.pow(0.5, k)).toArray();
    double[] means = new double[z.length];
    for (int iteration = 0; iteration <= 60; iteration++) {
      double[] counts = new double[variances.length];
      counts[0] = nullPseudoCount;
      for (int j = 0; j < z.length; j++) {
        double[] densities = new double[variances.length];
        for (int k = 0; k < variances.length; k++) {
          double marginalVariance = 1 + variances[k] * varianceRatios[j];
          densities[k] =
              weights[k]
                  * Math.exp(-z[j] * z[j] / (2 * marginalVariance))
                  / Math.sqrt(marginalVariance);
        }
        double total = Arrays.stream(densities).sum();
        means[j] = 0;
        for (int k = 0; k < variances.length; k++) {
          counts[k] += densities[k] / total;
          means[j] +=
              densities[k] / total * z[j] * (1 - 1 / (1 + variances[k] * varianceRatios[j]));
        }
      }
      weights = counts;
    }
    return means;
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 0", "0.1, 4, 0", "1, 2, 0", "0.05, 30, 0", "0.2, 3, 3"})
  void matchesUnbinnedEm(double nonzeroFraction, double effectSd, int maxClassOffset) {
    SplittableRandom random = new SplittableRandom(1);
    double[] z = new double[STATISTIC_COUNT];
    double[] varianceRatios = new double[STATISTIC_COUNT];
    byte[] varianceClasses = new byte[STATISTIC_COUNT];
    for (int j = 0; j < STATISTIC_COUNT; j++) {
      varianceRatios[j] = Math.exp(random.nextInt(-maxClassOffset, maxClassOffset + 1) / 2.0);
      varianceClasses[j] = AdaptiveShrinkage.getVarianceClass(varianceRatios[j]);
      double priorSd =
          random.nextDouble() < nonzeroFraction ? effectSd * Math.sqrt(varianceRatios[j]) : 0;
      z[j] = priorSd * random.nextGaussian() + random.nextGaussian();
    }

    AdaptiveShrinkage shrinkage = new AdaptiveShrinkage(z, varianceClasses, 10);

    double[] means =
        IntStream.range(0, STATISTIC_COUNT)
            .mapToDouble(j -> shrinkage.computePosteriorMean(z[j], varianceClasses[j]))
            .toArray();
    // Rounding z to a bin changes it by up to 0.025, and the mean by up to about twice that.
    assertThat(means).containsExactly(computeReferenceMeans(z, varianceRatios, 10), within(0.06));
  }

  @Test
  void shrinkStatisticsUsesCommonPriorWithOnePseudoCount() {
    double[] z = {0, 0.5, -1.25, 3, -8};
    assertThat(AdaptiveShrinkage.shrinkStatistics(z))
        .containsExactly(computeReferenceMeans(z, new double[] {1, 1, 1, 1, 1}, 1), within(1e-9));
  }
}
