package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LdScoreRegressionTest {
  private static final int PROBE_COUNT = 500;

  private final double[] ldScores = new SplittableRandom(1).doubles(PROBE_COUNT, 1, 12).toArray();
  private final double[] sampleSizes =
      new SplittableRandom(2).doubles(PROBE_COUNT, 800, 1200).toArray();

  private double getPredictor(int probe) {
    return ldScores[probe] * sampleSizes[probe] / PROBE_COUNT;
  }

  /** Returns statistics whose squares lie exactly on a line. */
  private double[] createExactZ(double intercept, double slope) {
    return IntStream.range(0, PROBE_COUNT)
        .mapToDouble(j -> Math.sqrt(intercept + slope * getPredictor(j)))
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({"1.2, 0.4", "1, 5", "2, -0.02"})
  void recoversExactLine(double intercept, double slope) {
    LdScoreRegression fit =
        LdScoreRegression.fitRegression(createExactZ(intercept, slope), ldScores, sampleSizes);
    assertThat(fit.intercept()).isCloseTo(intercept, within(1e-6));
    assertThat(fit.h2()).isCloseTo(slope, within(1e-6));
  }

  @Test
  void excludesLargeStatisticsFromInterceptButNotFromSlope() {
    double[] z = createExactZ(1.2, 0.4);
    Arrays.fill(z, 0, 10, 9);

    LdScoreRegression fit = LdScoreRegression.fitRegression(z, ldScores, sampleSizes);

    // The reweighted slope is the root of the quasi-likelihood score, found here by bisection.
    double low = 0;
    double high = 10;
    while (high - low > 1e-9) {
      double slope = (low + high) / 2;
      double score = 0;
      for (int j = 0; j < PROBE_COUNT; j++) {
        double fitted = 1.2 + slope * getPredictor(j);
        score += getPredictor(j) * (z[j] * z[j] - fitted) / (fitted * fitted * ldScores[j]);
      }
      low = score > 0 ? slope : low;
      high = score > 0 ? high : slope;
    }
    assertThat(fit.intercept()).isCloseTo(1.2, within(1e-6));
    assertThat(fit.h2()).isCloseTo(low, within(1e-5)).isGreaterThan(0.45);
  }

  @Test
  void usesNullInterceptWhenPredictorIsConstant() {
    Arrays.fill(ldScores, 1);
    Arrays.fill(sampleSizes, 1000);
    LdScoreRegression fit =
        LdScoreRegression.fitRegression(createExactZ(2, 0), ldScores, sampleSizes);
    assertThat(fit.intercept()).isEqualTo(1);
    assertThat(fit.h2()).isCloseTo(0.5, within(1e-6));
  }

  @Test
  void usesNullInterceptWhenAllStatisticsAreLarge() {
    LdScoreRegression fit =
        LdScoreRegression.fitRegression(createExactZ(1, 40), ldScores, sampleSizes);
    assertThat(fit.intercept()).isEqualTo(1);
    assertThat(fit.h2()).isCloseTo(40, within(1e-6));
  }
}
