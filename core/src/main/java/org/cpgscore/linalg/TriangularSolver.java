package org.cpgscore.linalg;

/** Solves triangular linear systems. */
public final class TriangularSolver {
  private TriangularSolver() {}

  /**
   * Overwrites {@code x}, which initially contains b, with the solution of Rx = b for an upper
   * triangular matrix R.
   *
   * @param columns the columns of R; only elements 0 to k of column k are read
   */
  public static void backSubstitute(double[][] columns, double[] x) {
    for (int k = x.length - 1; k >= 0; k--) {
      double[] column = columns[k];
      double value = x[k] / column[k];
      x[k] = value;
      for (int i = 0; i < k; i++) {
        x[i] -= value * column[i];
      }
    }
  }
}
