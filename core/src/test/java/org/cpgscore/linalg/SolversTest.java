package org.cpgscore.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SolversTest {
  private static double[][] createGaussianMatrix(int rowCount, int columnCount, Random random) {
    double[][] matrix = new double[rowCount][columnCount];
    for (double[] row : matrix) {
      Arrays.setAll(row, _ -> random.nextGaussian());
    }
    return matrix;
  }

  private static double[][] computeGram(double[][] rows) {
    double[][] gram = new double[rows.length][rows.length];
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows.length; j++) {
        gram[i][j] = VectorKernels.dot(rows[i], rows[j]);
      }
    }
    return gram;
  }

  @Property(seed = "1", tries = 100)
  void nnlsSolutionSatisfiesKktConditions(
      @ForAll @IntRange(min = 1, max = 40) int k, @ForAll long seed) {
    double[][] rows = createGaussianMatrix(k + 1, 25, new Random(seed));
    double[][] gram = computeGram(Arrays.copyOf(rows, k));
    double[] b = Arrays.copyOf(computeGram(rows)[k], k);
    double[] x = NnlsSolver.solve(j -> gram[j], 0.1, b);
    for (int j = 0; j < k; j++) {
      double gradient = b[j] - VectorKernels.dot(gram[j], x) - 0.1 * x[j];
      assertThat(x[j]).isNotNegative();
      assertThat(x[j] > 0 ? Math.abs(gradient) : gradient).isLessThan(1e-7);
    }
  }

  @Example
  void computesLargestEigenpairs() {
    EigenDecomposition eigen =
        EigenDecomposition.computeLeading(new double[][] {{2}, {1, 2}, {0, 0, 2.5}}, 2);
    assertThat(eigen.values()).containsExactly(new double[] {3, 2.5}, within(1e-12));
    assertThat(eigen.vectors()[0][0] * eigen.vectors()[0][1]).isCloseTo(0.5, within(1e-12));
  }

  @Example
  void choleskySolvesPositiveDefiniteSystem() {
    double[][] lowerTriangle = {{4}, {2, 10}, {-2, 2, 6}};
    assertThat(
            CholeskyDecomposition.decompose(lowerTriangle)
                .orElseThrow()
                .solve(new double[] {2, 28, 20}))
        .containsExactly(new double[] {1, 2, 3}, within(1e-12));
    assertThat(CholeskyDecomposition.decompose(new double[][] {{1}, {2, 4}})).isEmpty();
  }

  @Example
  void redundantColumnHasCoefficientZero() {
    List<double[]> columns =
        List.of(new double[] {1, 1, 1, 1}, new double[] {2, 2, 2, 2}, new double[] {0, 0, 1, 1});
    assertThat(OrthonormalBasis.computeCoefficients(columns, new double[] {1, 3, 5, 9}))
        .containsExactly(new double[] {2, 0, 5}, within(1e-12));
  }

  @Example
  void basisReportsRedundantColumns() {
    OrthonormalBasis basis =
        OrthonormalBasis.orthonormaliseColumns(
            List.of(
                OrthonormalBasis.createInterceptColumn(4),
                new double[] {1, 1, 0, 0},
                new double[] {0, 0, 1, 1}));
    assertThat(basis.getRedundantIndices()).containsExactly(2);
    assertThat(basis.computeResidual(new double[] {1, 3, 5, 9}))
        .containsExactly(new double[] {-1, 1, -2, 2}, within(1e-12));
  }
}
