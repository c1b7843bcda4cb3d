package org.cpgscore.linalg;

import java.util.Optional;

/**
 * The factor L of a small symmetric positive definite matrix LL'. It requires no native library.
 */
public final class CholeskyDecomposition {
  /** A squared pivot must exceed this fraction of its diagonal entry. */
  private static final double PIVOT_TOLERANCE = 1e-14;

  private final double[][] lower;

  private CholeskyDecomposition(double[][] lower) {
    this.lower = lower;
  }

  /**
   * Returns the decomposition of {@code matrix}, or empty if it is not positive definite. Only the
   * lower triangle is read.
   */
  public static Optional<CholeskyDecomposition> decompose(double[][] matrix) {
    double[][] lower = new double[matrix.length][];
    for (int i = 0; i < matrix.length; i++) {
      double[] row = new double[i + 1];
      lower[i] = row;
      for (int j = 0; j <= i; j++) {
        double remainder = matrix[i][j];
        for (int k = 0; k < j; k++) {
          remainder -= row[k] * lower[j][k];
        }
        if (j < i) {
          row[j] = remainder / lower[j][j];
        } else if (remainder > PIVOT_TOLERANCE * matrix[i][i]) {
          row[j] = Math.sqrt(remainder);
        } else {
          return Optional.empty();
        }
      }
    }
    return Optional.of(new CholeskyDecomposition(lower));
  }

  /** Returns the solution x of LL'x = {@code rightHandSide}. */
  public double[] solve(double[] rightHandSide) {
    double[] x = rightHandSide.clone();
    for (int i = 0; i < x.length; i++) {
      for (int k = 0; k < i; k++) {
        x[i] -= lower[i][k] * x[k];
      }
      x[i] /= lower[i][i];
    }
    // The rows of L are the columns of L'.
    TriangularSolver.backSubstitute(lower, x);
    return x;
  }
}
