package org.cpgscore.linalg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.stats.Indices;

/**
 * An orthonormal basis of a list of columns, by Gram-Schmidt with reorthogonalisation. It serves as
 * the QR decomposition of designs with few terms: it regresses out covariates and identifies
 * redundant columns.
 */
public final class OrthonormalBasis {
  /** The relative residual norm below which a column is collinear, as in R's {@code lm}. */
  private static final double COLLINEARITY_TOLERANCE = 1e-7;

  private final List<double[]> vectors = new ArrayList<>();
  private final List<Integer> redundantIndices = new ArrayList<>();

  private OrthonormalBasis() {}

  /** Returns the basis of {@code columns}, orthonormalised in list order. */
  public static OrthonormalBasis orthonormaliseColumns(List<double[]> columns) {
    OrthonormalBasis basis = new OrthonormalBasis();
    basis.addColumns(columns);
    return basis;
  }

  /** Extends the basis with {@code columns}, and returns the new basis vectors. */
  public List<double[]> addColumns(List<double[]> columns) {
    int previousRank = vectors.size();
    for (double[] column : columns) {
      double[] residual = computeResidual(computeResidual(column));
      double norm = Math.sqrt(VectorKernels.dot(residual, residual));
      if (norm > COLLINEARITY_TOLERANCE * Math.sqrt(VectorKernels.dot(column, column))) {
        VectorKernels.scale(residual, 1 / norm);
        vectors.add(residual);
      } else {
        redundantIndices.add(vectors.size() + redundantIndices.size());
      }
    }
    return List.copyOf(vectors.subList(previousRank, vectors.size()));
  }

  /**
   * Returns the least-squares coefficients of {@code values} on {@code columns}. A column in the
   * span of the preceding columns has coefficient 0.
   */
  public static double[] computeCoefficients(List<double[]> columns, double[] values) {
    OrthonormalBasis basis = orthonormaliseColumns(columns);
    int[] independentIndices =
        Indices.filter(columns.size(), c -> !basis.redundantIndices.contains(c));
    double[][] triangularColumns =
        Arrays.stream(independentIndices)
            .mapToObj(c -> basis.computeCoordinates(columns.get(c)))
            .toArray(double[][]::new);
    double[] solution = basis.computeCoordinates(values);
    TriangularSolver.backSubstitute(triangularColumns, solution);
    double[] coefficients = new double[columns.size()];
    Indices.scatter(solution, independentIndices, coefficients);
    return coefficients;
  }

  /** Returns a column of {@code length} ones. */
  public static double[] createInterceptColumn(int length) {
    double[] ones = new double[length];
    Arrays.fill(ones, 1);
    return ones;
  }

  public int getRank() {
    return vectors.size();
  }

  /** Returns the orthonormal vectors in the order in which they were added. */
  public List<double[]> getVectors() {
    return List.copyOf(vectors);
  }

  /** Returns the indices of the columns that lie in the span of the preceding columns. */
  public List<Integer> getRedundantIndices() {
    return List.copyOf(redundantIndices);
  }

  /** Returns the dot product of {@code values} with each basis vector. */
  public double[] computeCoordinates(double[] values) {
    double[] coordinates = new double[vectors.size()];
    Arrays.setAll(coordinates, k -> VectorKernels.dot(vectors.get(k), values));
    return coordinates;
  }

  /** Returns the residual of the least-squares fit of {@code values} on the columns. */
  public double[] computeResidual(double[] values) {
    double[] residual = values.clone();
    for (double[] vector : vectors) {
      VectorKernels.addScaled(-VectorKernels.dot(vector, residual), vector, residual);
    }
    return residual;
  }
}
