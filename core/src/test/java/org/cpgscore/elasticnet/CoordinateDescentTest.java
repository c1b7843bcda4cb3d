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
import java.util.stream.DoubleStream;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoordinateDescentTest {
  private final SplittableRandom random = new SplittableRandom(1);

  private static CoordinateDescent createDescent(
      float[][] rows, int[] sampleIndices, double[] weights, List<double[]> covariates) {
    return new CoordinateDescent(
        createCohort(rows),
        Indices.range(rows.length),
        sampleIndices,
        weights,
        covariates,
        new RowBufferPool(rows[0].length));
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0.05, 0", "0.05, 0.7", "0, 2", "10, 0"})
  void matchesSoftThresholdingOnOrthogonalDesign(double lasso, double ridge) {
    int n = 32;
    float[][] rows = createOrthogonalRows(n);
    double[] y = random.doubles(n, 1, 3).toArray();
    double[] linear = random.doubles(rows.length, -0.05, 0.05).toArray();
    double[] weights = DoubleStream.generate(() -> 1.0 / n).limit(n).toArray();
    double[] expected = new double[rows.length];
    Arrays.setAll(
        expected,
        j ->
            applySoftThreshold(computeDotProduct(rows[j], y) / n + linear[j], lasso) / (1 + ridge));

    double[] beta = new double[rows.length];
    createDescent(
            rows, Indices.range(n), weights, List.of(OrthonormalBasis.createInterceptColumn(n)))
        .minimise(y, new CoordinateDescent.Penalty(linear, lasso, ridge), beta, 1e-13);
    assertThat(beta).containsExactly(expected, within(1e-6));
  }

  @ParameterizedTest
  @CsvSource({"0.03, 0", "0.03, 0.5", "0.1, 0.1"})
  void satisfiesKktConditionsOnWeightedSubsetWithCovariate(double lasso, double ridge) {
    float[][] rows = createCorrelatedRows(90, 80, random);
    int[] sampleIndices = Indices.filter(80, i -> i % 4 > 0);
    int n = sampleIndices.length;
    double[] weights = random.doubles(n, 0.5 / n, 1.5 / n).toArray();
    double[] covariate = random.doubles(n).toArray();
    double[] y = new double[n];
    Arrays.setAll(y, i -> rows[0][sampleIndices[i]] + 3 * covariate[i] + random.nextGaussian());
    double[] linear = random.doubles(rows.length, -0.01, 0.01).toArray();

    double[] beta = random.doubles(rows.length, -0.1, 0.1).toArray();
    double[] residuals =
        createDescent(rows, sampleIndices, weights, List.of(covariate))
            .minimise(y, new CoordinateDescent.Penalty(linear, lasso, ridge), beta, 1e-13);

    // The covariate's coefficient is not returned, so it is recomputed by weighted least squares.
    double[] expectedResiduals = y.clone();
    double numerator = 0;
    double denominator = 0;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < rows.length; j++) {
        expectedResiduals[i] -= beta[j] * rows[j][sampleIndices[i]];
      }
      numerator += weights[i] * covariate[i] * expectedResiduals[i];
      denominator += weights[i] * covariate[i] * covariate[i];
    }
    double[] weightedResiduals = new double[rows[0].length];
    for (int i = 0; i < n; i++) {
      expectedResiduals[i] -= numerator / denominator * covariate[i];
      weightedResiduals[sampleIndices[i]] = weights[i] * expectedResiduals[i];
    }
    assertThat(residuals).containsExactly(expectedResiduals, within(1e-5));
    assertThat(Arrays.stream(beta).filter(b -> b != 0).count()).isBetween(2L, 80L);
    for (int j = 0; j < rows.length; j++) {
      assertKktCondition(
          computeDotProduct(rows[j], weightedResiduals) + linear[j] - ridge * beta[j],
          beta[j],
          lasso);
    }
  }
}
