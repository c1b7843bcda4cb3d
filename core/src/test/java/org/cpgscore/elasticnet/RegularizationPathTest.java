package org.cpgscore.elasticnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.elasticnet.PenalizedFixtures.applySoftThreshold;
import static org.cpgscore.elasticnet.PenalizedFixtures.assertKktCondition;
import static org.cpgscore.elasticnet.PenalizedFixtures.computeDotProduct;
import static org.cpgscore.elasticnet.PenalizedFixtures.createCohort;
import static org.cpgscore.elasticnet.PenalizedFixtures.createCorrelatedRows;
import static org.cpgscore.elasticnet.PenalizedFixtures.createOrthogonalRows;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegularizationPathTest {
  private static final double[] LAMBDAS = {5, 2, 0.3, 0.15, 0.08, 0.04};
  private static final double RIDGE_RATIO = 0.5;

  private final SplittableRandom random = new SplittableRandom(1);

  private record SolvedPath(
      List<SparseCoefficients> solutions, List<IndividualDataObjective.Prediction> predictions) {
    double[] getDenseCoefficients(int step, int probeCount) {
      double[] beta = new double[probeCount];
      Indices.scatter(solutions.get(step).values(), solutions.get(step).probeIndices(), beta);
      return beta;
    }
  }

  private static SolvedPath solvePath(
      float[][] rows, Outcome outcome, int[] trainingIndices, int maxProbeCount) {
    Cohort cohort = createCohort(rows);
    IndividualDataObjective objective =
        new IndividualDataObjective(cohort, outcome, trainingIndices, RIDGE_RATIO, 1e-12);
    RegularizationPath path =
        new RegularizationPath(objective, LAMBDAS, SparseCoefficients.EMPTY, maxProbeCount);
    try (ExecutionContext context = ExecutionContext.create(2)) {
      RegularizationPath.solvePaths(List.of(path), cohort, () -> false, "test", context);
    }
    return new SolvedPath(path.getSolutions(), objective.getPredictions());
  }

  /** Returns the SD with divisor n, by which glmnet standardises a Gaussian response. */
  private static double computePopulationSd(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    return Math.sqrt(Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum() / values.length);
  }

  @Test
  void matchesSoftThresholdingOnOrthogonalDesign() {
    int n = 64;
    float[][] rows = createOrthogonalRows(n);
    double[] y = random.doubles(n, 0, 6).toArray();
    SolvedPath path =
        solvePath(rows, ContinuousOutcome.of("y", y), Indices.range(n), Integer.MAX_VALUE);
    assertThat(path.solutions).hasSize(LAMBDAS.length);
    for (int step = 0; step < LAMBDAS.length; step++) {
      double lambda = LAMBDAS[step];
      double ridge = lambda * RIDGE_RATIO / computePopulationSd(y);
      double[] expected = new double[rows.length];
      Arrays.setAll(
          expected,
          j -> applySoftThreshold(computeDotProduct(rows[j], y) / n, lambda) / (1 + ridge));
      assertThat(path.getDenseCoefficients(step, rows.length))
          .containsExactly(expected, within(1e-5));
    }
  }

  @Test
  void endsAfterFirstSolutionAboveMaxProbeCount() {
    float[][] rows = createOrthogonalRows(8);
    double[] y = new double[8];
    // The three probes enter at steps 2, 3 and 4.
    Arrays.setAll(y, i -> rows[0][i] + 0.2 * rows[1][i] + 0.1 * rows[2][i]);
    assertThat(solvePath(rows, ContinuousOutcome.of("y", y), Indices.range(8), 1).solutions)
        .extracting(SparseCoefficients::getProbeCount)
        .containsExactly(0, 0, 1, 2);
  }

  /** Uses more probes than one step can add to the working set. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void satisfiesKktConditionsOnAllProbes(boolean binary) {
    int n = 75;
    float[][] rows = createCorrelatedRows(2000, n, random);
    double[] y = new double[n];
    Arrays.setAll(y, i -> rows[7][i] + rows[1500][i] + random.nextGaussian());
    if (binary) {
      Arrays.setAll(y, i -> y[i] > 0.5 ? 1 : 0);
    }
    Outcome outcome =
        binary
            ? new BinaryOutcome("y", "case", y, CompleteCases.ofAllSamples(n))
            : ContinuousOutcome.of("y", y);
    int[] trainingIndices = Indices.filter(n, i -> i % 5 > 0);
    double ridgeRatio =
        RIDGE_RATIO / (binary ? 1 : computePopulationSd(Indices.gather(y, trainingIndices)));

    SolvedPath path = solvePath(rows, outcome, trainingIndices, Integer.MAX_VALUE);
    assertThat(path.solutions).hasSize(LAMBDAS.length);
    assertThat(path.solutions.getLast().getProbeCount()).isGreaterThan(10);
    for (int step = 0; step < LAMBDAS.length; step++) {
      IndividualDataObjective.Prediction prediction = path.predictions.get(step);
      double[] means =
          Arrays.stream(prediction.scores())
              .map(eta -> binary ? 1 / (1 + Math.exp(-eta)) : eta)
              .toArray();
      double[] deviances = new double[n];
      Arrays.setAll(
          deviances,
          i ->
              binary ? -2 * Math.log(1 - Math.abs(y[i] - means[i])) : Math.pow(y[i] - means[i], 2));
      assertThat(prediction.deviances()).containsExactly(deviances, within(1e-6));

      double[] residuals = new double[n];
      for (int i : trainingIndices) {
        residuals[i] = (y[i] - means[i]) / trainingIndices.length;
      }
      assertThat(Arrays.stream(residuals).sum())
          .as("intercept gradient")
          .isCloseTo(0, within(1e-6));
      double[] beta = path.getDenseCoefficients(step, rows.length);
      for (int j = 0; j < rows.length; j++) {
        assertKktCondition(
            computeDotProduct(rows[j], residuals) - LAMBDAS[step] * ridgeRatio * beta[j],
            beta[j],
            LAMBDAS[step]);
      }
    }
  }
}
