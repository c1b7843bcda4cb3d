package org.cpgscore.linalg;

import java.util.Arrays;

/**
 * Solves normal equations in place by LDL' factorisation, reusing one buffer for successive
 * systems. An unknown that is aliased with the preceding unknowns is set to 0, as R's {@code lm}
 * drops an aliased column. The columns after the unknowns are right-hand sides; factorisation
 * replaces their trailing diagonal block with its Schur complement.
 */
public final class LdlSolver {
  /** An absolute bound suffices because callers supply no diagonal entry above 1. */
  private static final double MIN_PIVOT = 1e-10;

  private static final double CONSISTENCY_TOLERANCE = 1e-7;

  private final double[][] matrix;
  private int unknownCount;
  private boolean lastRightHandSideSolvable;

  /** Creates a solver for up to {@code capacity} unknowns and right-hand sides in total. */
  public LdlSolver(int capacity) {
    matrix = new double[capacity][capacity];
  }

  /**
   * Returns the augmented system, for the caller to fill after {@link #reset}. Only its upper
   * triangle is read.
   */
  public double[][] getMatrix() {
    return matrix;
  }

  /**
   * Starts a system of {@code unknownCount} unknowns and {@code rightHandSideCount} right-hand
   * sides, with the identity matrix as coefficients and zeros elsewhere.
   */
  public void reset(int unknownCount, int rightHandSideCount) {
    this.unknownCount = unknownCount;
    for (int i = 0; i < unknownCount + rightHandSideCount; i++) {
      Arrays.fill(matrix[i], 0);
      matrix[i][i] = i < unknownCount ? 1 : 0;
    }
  }

  /** Factorises the system in place and returns the number of aliased unknowns. */
  public int factorise(int rightHandSideCount) {
    int size = unknownCount + rightHandSideCount;
    int aliasedCount = 0;
    lastRightHandSideSolvable = true;
    // LDL' requires no square roots: each row retains its pivot. A NaN pivot marks an aliased row.
    for (int k = 0; k < unknownCount; k++) {
      double[] pivotRow = matrix[k];
      if (pivotRow[k] < MIN_PIVOT) {
        lastRightHandSideSolvable &= Math.abs(pivotRow[size - 1]) < CONSISTENCY_TOLERANCE;
        pivotRow[k] = Double.NaN;
        aliasedCount++;
        continue;
      }
      double inversePivot = 1 / pivotRow[k];
      for (int i = k + 1; i < size; i++) {
        double[] row = matrix[i];
        double multiplier = pivotRow[i] * inversePivot;
        for (int j = i; j < size; j++) {
          row[j] -= multiplier * pivotRow[j];
        }
      }
    }
    return aliasedCount;
  }

  /**
   * Returns whether the last right-hand side lies in the column space of the coefficient matrix.
   */
  public boolean isLastRightHandSideSolvable() {
    return lastRightHandSideSolvable;
  }

  /** Returns the last diagonal entry of the inverse, or NaN if the last unknown is aliased. */
  public double getLastInverseDiagonal() {
    return 1 / matrix[unknownCount - 1][unknownCount - 1];
  }

  /** Writes the solution for the first right-hand side to {@code solution}. */
  public void solve(double[] solution) {
    for (int k = unknownCount - 1; k >= 0; k--) {
      double[] row = matrix[k];
      double remainder = row[unknownCount];
      for (int j = k + 1; j < unknownCount; j++) {
        remainder -= row[j] * solution[j];
      }
      solution[k] = Double.isNaN(row[k]) ? 0 : remainder / row[k];
    }
  }
}
