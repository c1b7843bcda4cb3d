package org.cpgscore.methods.lassosum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.elasticnet.RegularizationPath;
import org.cpgscore.elasticnet.SparseCoefficients;
import org.cpgscore.runtime.ExecutionContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LassosumObjectiveTest {
  private static final int PROBE_COUNT = 90;
  private static final int SAMPLE_COUNT = 60;
  private static final int[] TRAINING_INDICES =
      IntStream.range(0, SAMPLE_COUNT).filter(i -> i % 4 != 0).toArray();
  private static final double[] LAMBDAS = {0.28, 0.2, 0.12, 0.06, 0.03};

  @AutoClose private final ExecutionContext context = ExecutionContext.create(1);

  private final float[][] rows = simulateRows();
  private final double[] correlations =
      new SplittableRandom(2).doubles(PROBE_COUNT, -0.3, 0.3).toArray();

  /** Simulates probes that load on one common factor. */
  private static float[][] simulateRows() {
    SplittableRandom random = new SplittableRandom(1);
    float[][] rows = new float[PROBE_COUNT][SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
      double factor = random.nextGaussian();
      for (int j = 0; j < PROBE_COUNT; j++) {
        rows[j][i] = (float) (0.5 + 0.03 * (j % 3 * factor + random.nextGaussian()));
      }
    }
    return rows;
  }

  /** Returns (1 − s) ZZ'/n + s I, with Z scaled in all samples and centred in the training set. */
  private double[][] computeHessian(double shrinkage) {
    double[][] z = new double[PROBE_COUNT][];
    for (int j = 0; j < PROBE_COUNT; j++) {
      float[] row = rows[j];
      double mean = IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> row[i]).sum() / SAMPLE_COUNT;
      double sd =
          Math.sqrt(
              IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> Math.pow(row[i] - mean, 2)).sum()
                  / (SAMPLE_COUNT - 1));
      double trainingMean =
          Arrays.stream(TRAINING_INDICES).mapToDouble(i -> row[i]).average().orElseThrow();
      z[j] =
          Arrays.stream(TRAINING_INDICES).mapToDouble(i -> (row[i] - trainingMean) / sd).toArray();
    }
    double[][] hessian = new double[PROBE_COUNT][PROBE_COUNT];
    for (int j = 0; j < PROBE_COUNT; j++) {
      for (int k = 0; k < PROBE_COUNT; k++) {
        hessian[j][k] =
            (1 - shrinkage) * dot(z[j], z[k]) / TRAINING_INDICES.length + (j == k ? shrinkage : 0);
      }
    }
    return hessian;
  }

  private static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  private double[] runDenseCoordinateDescent(double[][] hessian, double lambda) {
    double[] beta = new double[PROBE_COUNT];
    for (int iteration = 0; iteration < 500; iteration++) {
      for (int j = 0; j < PROBE_COUNT; j++) {
        double partialResidual = correlations[j] - dot(hessian[j], beta) + hessian[j][j] * beta[j];
        beta[j] =
            Math.signum(partialResidual)
                * Math.max(0, Math.abs(partialResidual) - lambda)
                / hessian[j][j];
      }
    }
    return beta;
  }

  private double evaluateObjective(double[][] hessian, double[] beta, double lambda) {
    return IntStream.range(0, PROBE_COUNT)
        .mapToDouble(j ->
            beta[j] * (dot(hessian[j], beta) - 2 * correlations[j])
                + 2 * lambda * Math.abs(beta[j]))
        .sum();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.3, 0.9})
  void pathSatisfiesKktConditionsAndMatchesDenseCoordinateDescent(double shrinkage) {
    MethylationMatrix matrix =
        MethylationMatrix.of(
            "betas",
            IntStream.range(0, PROBE_COUNT).mapToObj(j -> "cg" + j).toList(),
            IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "S" + i).toList(),
            rows);
    Cohort cohort = Cohort.computeMoments(matrix, Scale.BETA, context.executor());
    RegularizationPath path =
        new RegularizationPath(
            new LassosumObjective(cohort, TRAINING_INDICES, correlations, shrinkage),
            LAMBDAS,
            SparseCoefficients.EMPTY,
            PROBE_COUNT);

    RegularizationPath.solvePaths(List.of(path), cohort, () -> false, "lasso", context);

    assertThat(path.getSolutions()).hasSize(LAMBDAS.length);
    double[][] hessian = computeHessian(shrinkage);
    for (int step = 0; step < LAMBDAS.length; step++) {
      double lambda = LAMBDAS[step];
      float[] solution =
          path.getSolutions().get(step).expandTo(IntStream.range(0, PROBE_COUNT).toArray());
      double[] beta = IntStream.range(0, PROBE_COUNT).mapToDouble(j -> solution[j]).toArray();
      for (int j = 0; j < PROBE_COUNT; j++) {
        double negativeGradient = correlations[j] - dot(hessian[j], beta);
        // A probe outside the working set may exceed λ by the objective's slack of 15%.
        double tolerance = beta[j] == 0 ? 1.15 * lambda : 0.05 * lambda;
        assertThat(negativeGradient)
            .as("probe %d at lambda %s", j, lambda)
            .isCloseTo(lambda * Math.signum(beta[j]), within(tolerance));
      }
      double optimum =
          evaluateObjective(hessian, runDenseCoordinateDescent(hessian, lambda), lambda);
      // At the first λ every probe is within the slack, so the path accepts the empty solution.
      if (step > 0) {
        assertThat(evaluateObjective(hessian, beta, lambda))
            .isCloseTo(optimum, within(-0.01 * optimum));
      }
    }
  }
}
