package org.cpgscore.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the coverage of 95% intervals with 10 cases and 190 controls, related or not. */
class RareTraitCoverageTest {
  private static final int COHORT_COUNT = 400;
  private static final int SAMPLE_COUNT = 200;
  private static final int CASE_COUNT = 10;
  private static final double TRAIT_VARIANCE = 0.05 * 0.95;

  /** Returns shift × status + N(0, 1) noise, which has a correlation of 0.5 within families. */
  private static double[] drawScores(SplittableRandom random, double shift, int familySize) {
    double[] familyValues =
        IntStream.range(0, SAMPLE_COUNT).mapToDouble(_ -> random.nextGaussian()).toArray();
    return IntStream.range(0, SAMPLE_COUNT)
        .mapToDouble(i ->
            (i < CASE_COUNT ? shift : 0)
                + (familyValues[i / familySize] + random.nextGaussian()) / Math.sqrt(2))
        .toArray();
  }

  private static Evaluation evaluateCohort(
      int seed, double shift, int familySize, ExecutionContext context) {
    SplittableRandom random = new SplittableRandom(seed);
    Outcome outcome =
        new BinaryOutcome(
            "y",
            "1",
            IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> i < CASE_COUNT ? 1 : 0).toArray(),
            new CompleteCases(
                Indices.range(SAMPLE_COUNT),
                List.of(new NumericVariable("c", drawScores(random, 1, familySize))),
                Optional.empty()));
    return Evaluation.evaluateScores(
        List.of(
            Predictor.ofValues("a", drawScores(random, shift, familySize)),
            Predictor.ofValues("b", drawScores(random, shift / 2, familySize))),
        outcome,
        Families.of(
            IntStream.range(0, SAMPLE_COUNT).mapToObj(Integer::toString).toList(),
            IntStream.range(0, SAMPLE_COUNT).map(i -> i / familySize).toArray()),
        context);
  }

  /** Returns the R² of predictors with the given squared Mahalanobis distance between classes. */
  private static double computeR2(double squaredDistance) {
    return 1 - 1 / (1 + TRAIT_VARIANCE * squaredDistance);
  }

  @ParameterizedTest
  @CsvSource({"0.5, 1", "0.8, 1", "0.95, 1", "0.5, 2", "0.8, 2", "0.95, 2"})
  void intervalsKeepCoverage(double auc, int familySize) {
    double shift = Math.sqrt(2) * NormalDistribution.of(0, 1).inverseCumulativeProbability(auc);
    double r2 = computeR2(shift * shift);
    double[] trueValues = {
      auc, r2, computeR2(1 + shift * shift) - computeR2(1), r2 - computeR2(shift * shift / 4)
    };
    int[] coveredCounts = new int[trueValues.length];
    try (ExecutionContext context = ExecutionContext.create()) {
      for (int seed = 0; seed < COHORT_COUNT; seed++) {
        Evaluation evaluation = evaluateCohort(seed, shift, familySize, context);
        Metrics row = evaluation.getPooledMetrics().getFirst();
        List<Estimate> estimates =
            List.of(
                row.getBinaryMetrics().roc().auc(),
                row.unadjusted().r2(),
                row.adjusted().incrementalR2(),
                evaluation.differences().getFirst().r2());
        for (int i = 0; i < trueValues.length; i++) {
          Estimate estimate = estimates.get(i);
          coveredCounts[i] +=
              estimate.low() <= trueValues[i] && trueValues[i] <= estimate.high() ? 1 : 0;
        }
      }
    }
    assertThat(Arrays.stream(coveredCounts).mapToObj(count -> (double) count / COHORT_COUNT))
        .allMatch(coverage -> coverage >= 0.92);
  }
}
