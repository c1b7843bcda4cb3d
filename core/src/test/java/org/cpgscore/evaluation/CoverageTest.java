package org.cpgscore.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;

/** Checks the coverage of 95% confidence intervals in cohorts simulated from a known model. */
class CoverageTest {
  private static final int COHORT_COUNT = 600;
  private static final int SAMPLE_COUNT = 120;
  private static final List<String> SAMPLE_IDS =
      IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "p" + i).toList();

  /** Returns standard normal values that are equal within each family. */
  private static double[] drawNormals(SplittableRandom random, int familySize) {
    double[] familyValues =
        IntStream.range(0, SAMPLE_COUNT).mapToDouble(_ -> random.nextGaussian()).toArray();
    return IntStream.range(0, SAMPLE_COUNT)
        .mapToDouble(i -> familyValues[i / familySize])
        .toArray();
  }

  private static double[] addVectors(double[]... vectors) {
    return IntStream.range(0, SAMPLE_COUNT)
        .mapToDouble(i -> Arrays.stream(vectors).mapToDouble(vector -> vector[i]).sum())
        .toArray();
  }

  private static Families createFamilies(int familySize) {
    return Families.of(
        SAMPLE_IDS, IntStream.range(0, SAMPLE_COUNT).map(i -> i / familySize).toArray());
  }

  /** Simulates trait = score + covariate + noise, and a second score = score + noise. */
  private static List<Evaluation> evaluateSimulatedCohorts(
      int familySize, Families declaredFamilies) {
    try (ExecutionContext context = ExecutionContext.create()) {
      return context
          .executor()
          .map(
              COHORT_COUNT,
              seed -> {
                SplittableRandom random = new SplittableRandom(seed);
                double[] score = drawNormals(random, familySize);
                double[] covariate = drawNormals(random, 1);
                Outcome outcome =
                    new ContinuousOutcome(
                        "y",
                        addVectors(score, covariate, drawNormals(random, familySize)),
                        new CompleteCases(
                            Indices.range(SAMPLE_COUNT),
                            List.of(new NumericVariable("c", covariate)),
                            Optional.empty()));
                List<Predictor> scores =
                    List.of(
                        Predictor.ofValues("a", score),
                        Predictor.ofValues("b", addVectors(score, drawNormals(random, 1))));
                return Evaluation.evaluateScores(scores, outcome, declaredFamilies, context);
              });
    }
  }

  private static <T> double computeCoverage(
      List<T> results, Function<T, Estimate> extractor, double trueValue) {
    double coveredCount =
        results.stream()
            .map(extractor)
            .filter(e -> e.low() <= trueValue && trueValue <= e.high())
            .count();
    return coveredCount / results.size();
  }

  @Test
  void intervalsHaveNominalCoverage() {
    List<Evaluation> results = evaluateSimulatedCohorts(1, createFamilies(1));
    assertThat(
            computeCoverage(
                results, e -> e.getPrimaryMetrics().getFirst().unadjusted().r2(), 1 / 3.0))
        .isBetween(0.92, 0.975);
    assertThat(
            computeCoverage(
                results, e -> e.getPrimaryMetrics().getFirst().adjusted().incrementalR2(), 1 / 3.0))
        .isBetween(0.92, 0.975);
    assertThat(
            computeCoverage(
                results, e -> e.getPrimaryMetrics().getFirst().adjusted().partialR2(), 0.5))
        .isBetween(0.92, 0.975);
    assertThat(computeCoverage(results, e -> e.differences().getFirst().r2(), 1 / 6.0))
        .isBetween(0.92, 0.975);
  }

  @Test
  void coverageInRelatedSamplesRequiresFamilyResampling() {
    Function<Evaluation, Estimate> r2 = e -> e.getPrimaryMetrics().getFirst().unadjusted().r2();
    assertThat(computeCoverage(evaluateSimulatedCohorts(3, createFamilies(3)), r2, 1 / 3.0))
        .isBetween(0.91, 0.975);
    assertThat(computeCoverage(evaluateSimulatedCohorts(3, createFamilies(1)), r2, 1 / 3.0))
        .isLessThan(0.87);
  }
}
