package org.cpgscore.linalg;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Non-negative least squares by the active-set method of Lawson and Hanson (1974, chapter 23). */
public final class NnlsSolver {
  private static final double TOLERANCE = 1e-10;

  private NnlsSolver() {}

  /**
   * Returns the x ≥ 0 that minimises x'(G + ridge I)x − 2b'x.
   *
   * @param gramColumns returns a column of the symmetric matrix G; it is called only for variables
   *     that enter the active set
   */
  public static double[] solve(IntFunction<double[]> gramColumns, double ridge, double[] b) {
    double[] x = new double[b.length];
    List<Integer> active = new ArrayList<>();
    double minGradient = TOLERANCE * Math.sqrt(VectorKernels.dot(b, b));
    for (int iteration = 0; iteration < 3 * b.length; iteration++) {
      double[] gradient = b.clone();
      for (int j : active) {
        VectorKernels.addScaled(-x[j], gramColumns.apply(j), gradient);
      }
      int entering = -1;
      for (int j = 0; j < b.length; j++) {
        if (x[j] == 0 && gradient[j] > (entering < 0 ? minGradient : gradient[entering])) {
          entering = j;
        }
      }
      if (entering < 0) {
        break;
      }
      active.add(entering);
      if (!minimiseOnActiveSet(gramColumns, ridge, b, active, x) || x[entering] == 0) {
        break;
      }
    }
    return x;
  }

  /**
   * Moves {@code x} to the minimum over {@code active}, and removes the variables that reach 0.
   *
   * @return false if the active submatrix of G is singular
   */
  private static boolean minimiseOnActiveSet(
      IntFunction<double[]> gramColumns,
      double ridge,
      double[] b,
      List<Integer> active,
      double[] x) {
    while (true) {
      int activeCount = active.size();
      double[][] activeGram = new double[activeCount][activeCount];
      double[] rightHandSide = new double[activeCount];
      for (int i = 0; i < activeCount; i++) {
        double[] column = gramColumns.apply(active.get(i));
        rightHandSide[i] = b[active.get(i)];
        for (int j = 0; j <= i; j++) {
          activeGram[i][j] = column[active.get(j)];
        }
        activeGram[i][i] += ridge;
      }
      Optional<CholeskyDecomposition> cholesky = CholeskyDecomposition.decompose(activeGram);
      if (cholesky.isEmpty()) {
        return false;
      }
      double[] unconstrained = cholesky.get().solve(rightHandSide);
      double step = 1;
      int blocking = -1;
      for (int i = 0; i < activeCount; i++) {
        double current = x[active.get(i)];
        if (unconstrained[i] < 0 && current / (current - unconstrained[i]) < step) {
          step = current / (current - unconstrained[i]);
          blocking = i;
        }
      }
      for (int i = 0; i < activeCount; i++) {
        int j = active.get(i);
        x[j] = i == blocking ? 0 : Math.max(0, x[j] + step * (unconstrained[i] - x[j]));
      }
      active.removeIf(j -> x[j] == 0);
      if (blocking < 0) {
        return true;
      }
    }
  }
}
