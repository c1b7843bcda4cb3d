package org.cpgscore.elasticnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;

/** Designs and scalar reference computations for the tests of penalised regression. */
final class PenalizedFixtures {
  private PenalizedFixtures() {}

  /**
   * Returns a cohort with mean 0 and SD 1 declared, so that standardisation returns {@code rows}
   * unchanged.
   */
  static Cohort createCohort(float[][] rows) {
    MethylationMatrix matrix =
        MethylationMatrix.of(
            "test",
            IntStream.range(0, rows.length).mapToObj(j -> "cg" + j).toList(),
            IntStream.range(0, rows[0].length).mapToObj(i -> "sample" + i).toList(),
            rows);
    double[] sd = new double[rows.length];
    Arrays.fill(sd, 1);
    return new Cohort(matrix, Scale.RESIDUAL, new double[rows.length], sd, new int[rows.length]);
  }

  /**
   * Returns the non-constant rows of a Hadamard matrix, for which ZZ' = nI; {@code sampleCount}
   * must be a power of 2.
   */
  static float[][] createOrthogonalRows(int sampleCount) {
    float[][] rows = new float[sampleCount - 1][sampleCount];
    for (int j = 0; j < rows.length; j++) {
      for (int i = 0; i < sampleCount; i++) {
        rows[j][i] = Integer.bitCount((j + 1) & i) % 2 == 0 ? 1 : -1;
      }
    }
    return rows;
  }

  /** Returns Gaussian rows of variance 1 that load on one common factor. */
  static float[][] createCorrelatedRows(int probeCount, int sampleCount, RandomGenerator random) {
    float[][] rows = new float[probeCount][sampleCount];
    for (int i = 0; i < sampleCount; i++) {
      double factor = random.nextGaussian();
      for (float[] row : rows) {
        row[i] = (float) (0.6 * factor + 0.8 * random.nextGaussian());
      }
    }
    return rows;
  }

  static double computeDotProduct(float[] row, double[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> row[i] * values[i]).sum();
  }

  static double applySoftThreshold(double value, double threshold) {
    return Math.signum(value) * Math.max(0, Math.abs(value) - threshold);
  }

  /**
   * Asserts the KKT condition of one coefficient.
   *
   * @param negativeGradient the negative gradient of the loss and the ridge penalty at {@code beta}
   */
  static void assertKktCondition(double negativeGradient, double beta, double lasso) {
    if (beta == 0) {
      assertThat(Math.abs(negativeGradient)).isLessThan(lasso + 1e-4);
    } else {
      assertThat(negativeGradient).isCloseTo(Math.copySign(lasso, beta), within(1e-4));
    }
  }
}
