package org.cpgscore.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;

class RocCurveTest {
  private static final int SAMPLE_COUNT = 90;

  private final double[] caseIndicator =
      IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> i % 3 == 0 ? 1 : 0).toArray();
  private final double[] scores = drawTiedScores(caseIndicator);
  private final double[] caseScores = selectScores(1);
  private final double[] controlScores = selectScores(0);
  private final RocCurve curve =
      RocCurve.computeCurve(scores, caseIndicator, Indices.range(SAMPLE_COUNT));

  private static double[] drawTiedScores(double[] means) {
    SplittableRandom random = new SplittableRandom(1);
    return Arrays.stream(means)
        .map(mean -> Math.round(3 * (mean + random.nextGaussian())))
        .toArray();
  }

  private double[] selectScores(int status) {
    return Indices.gather(scores, Indices.filter(SAMPLE_COUNT, i -> caseIndicator[i] == status));
  }

  /** Returns the fraction of {@code others} below {@code score}, with ties counting one half. */
  private static double computeFractionBelow(double score, double[] others) {
    return Arrays.stream(others).map(other -> (Math.signum(score - other) + 1) / 2).sum()
        / others.length;
  }

  private static double computeVarianceOfMean(double[] values) {
    double mean = Arrays.stream(values).sum() / values.length;
    double sumOfSquares = Arrays.stream(values).map(value -> Math.pow(value - mean, 2)).sum();
    return sumOfSquares / (values.length - 1) / values.length;
  }

  @Test
  void aucMatchesPairwiseComparisonsWithIntervalNearDelong() {
    double[] caseValues =
        Arrays.stream(caseScores)
            .map(score -> computeFractionBelow(score, controlScores))
            .toArray();
    double[] controlValues =
        Arrays.stream(controlScores)
            .map(score -> computeFractionBelow(score, caseScores))
            .toArray();
    double expectedAuc = Arrays.stream(caseValues).sum() / caseValues.length;
    double expectedMargin =
        1.959964
            * Math.sqrt(computeVarianceOfMean(caseValues) + computeVarianceOfMean(controlValues));
    assertThat(curve.auc().value()).isCloseTo(expectedAuc, within(1e-12));
    assertThat(curve.auc().low()).isCloseTo(expectedAuc - expectedMargin, within(0.02));
    assertThat(curve.auc().high()).isCloseTo(expectedAuc + expectedMargin, within(0.03));
  }

  @Test
  void pointsMatchClassificationAtEachDistinctScore() {
    assertThat(curve.cutoffs()).hasSize((int) Arrays.stream(scores).distinct().count() + 1);
    for (int i = 0; i < curve.cutoffs().length; i++) {
      double cutoff = curve.cutoffs()[i];
      double truePositives = Arrays.stream(caseScores).filter(score -> score >= cutoff).count();
      double trueNegatives = Arrays.stream(controlScores).filter(score -> score < cutoff).count();
      assertThat(curve.sensitivities()[i])
          .isCloseTo(truePositives / caseScores.length, within(1e-12));
      assertThat(curve.specificities()[i])
          .isCloseTo(trueNegatives / controlScores.length, within(1e-12));
    }
  }

  @Test
  void duplicatesWithinFamiliesDoNotNarrowInterval() {
    int[] sourceIndices = IntStream.range(0, 3 * SAMPLE_COUNT).map(i -> i / 3).toArray();
    Estimate auc =
        RocCurve.computeCurve(
                Indices.gather(scores, sourceIndices),
                Indices.gather(caseIndicator, sourceIndices),
                sourceIndices)
            .auc();
    assertThat(auc.low()).isCloseTo(curve.auc().low(), within(0.002));
  }

  @Test
  void intervalIsUnknownWithOneCase() {
    Estimate auc =
        RocCurve.computeCurve(
                new double[] {1, 2, 3, 4}, new double[] {0, 0, 1, 0}, Indices.range(4))
            .auc();
    assertThat(auc.value()).isCloseTo(2 / 3.0, within(1e-12));
    assertThat(auc.low()).isNaN();
  }
}
