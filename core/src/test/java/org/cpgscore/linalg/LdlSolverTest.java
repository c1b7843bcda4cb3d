package org.cpgscore.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LdlSolverTest {
  private final LdlSolver solver = new LdlSolver(32);

  /** Loads {@code rows}, each of which ends with its element of the right-hand side. */
  private void loadSystem(double[][] rows) {
    solver.reset(rows.length, 1);
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(rows[i], i, solver.getMatrix()[i], i, rows.length + 1 - i);
    }
  }

  @Test
  void recoversKnownSolutionsOfSuccessiveSystems() {
    SplittableRandom random = new SplittableRandom(1);
    for (int n : new int[] {30, 1, 7, 2}) {
      // The AR(1) correlation matrix has a known tridiagonal inverse.
      double rho = 0.6;
      double[] expected = random.doubles(n, -1, 1).toArray();
      double[][] rows = new double[n][n + 1];
      double quadraticForm = 0;
      for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
          rows[i][j] = Math.pow(rho, Math.abs(i - j));
          rows[i][n] += rows[i][j] * expected[j];
        }
        quadraticForm += rows[i][n] * expected[i];
      }
      loadSystem(rows);
      assertThat(solver.factorise(1)).isZero();
      double[] actual = new double[n];
      solver.solve(actual);
      assertThat(actual).containsExactly(expected, within(1e-12));
      assertThat(solver.getLastInverseDiagonal())
          .isCloseTo(n == 1 ? 1 : 1 / (1 - rho * rho), within(1e-12));
      assertThat(solver.getMatrix()[n][n])
          .as("Schur complement")
          .isCloseTo(-quadraticForm, within(1e-12));
    }
  }

  @Test
  void setsAliasedUnknownToZero() {
    loadSystem(new double[][] {{1, 1, 0, 2}, {1, 1, 0, 2}, {0, 0, 0.5, 3}});
    assertThat(solver.factorise(1)).isEqualTo(1);
    double[] solution = new double[3];
    solver.solve(solution);
    assertThat(solution).containsExactly(2, 0, 6);
    assertThat(solver.isLastRightHandSideSolvable()).isTrue();
  }

  @Test
  void detectsInconsistentRightHandSide() {
    loadSystem(new double[][] {{1, 1, 2}, {1, 1, 3}});
    assertThat(solver.factorise(1)).isEqualTo(1);
    assertThat(solver.isLastRightHandSideSolvable()).isFalse();
    assertThat(solver.getLastInverseDiagonal()).isNaN();
  }
}
