package org.cpgscore.selection;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;

/**
 * The score columns restricted to one training set, with that set's own fit of the covariates
 * regressed out. It stores only cross-products, so evaluating another trait is cheap.
 */
final class TrainingSet {

  /**
   * A column with a smaller residual fraction of its sum of squares is collinear with the
   * covariates.
   */
  private static final double MIN_RESIDUAL_FRACTION = 1e-10;

  private final IntFunction<double[]> crossProducts;
  private final double[] mask;
  private final OrthonormalBasis covariateBasis;

  /** For each column, its coordinates in {@link #covariateBasis}. */
  private final double[][] covariateCoordinates;

  private final double[] residualNorms;
  private final AtomicReferenceArray<double[]> correlationCache;

  /**
   * Projects {@code columns} onto the covariates of the training samples.
   *
   * @param mask 1 for a training sample and 0 for any other
   * @param crossProducts returns the dot products of all columns with one column, over the training
   *     samples
   */
  TrainingSet(
      double[][] columns,
      List<double[]> covariates,
      double[] mask,
      IntFunction<double[]> crossProducts) {
    this.crossProducts = crossProducts;
    this.mask = mask;
    covariateBasis =
        OrthonormalBasis.orthonormaliseColumns(covariates.stream().map(this::applyMask).toList());
    covariateCoordinates =
        Arrays.stream(columns).map(covariateBasis::computeCoordinates).toArray(double[][]::new);
    residualNorms = new double[columns.length];
    Arrays.setAll(residualNorms, k -> computeResidualNorm(columns[k], covariateCoordinates[k]));
    correlationCache = new AtomicReferenceArray<>(columns.length);
  }

  double getSampleCount() {
    return VectorKernels.dot(mask, mask);
  }

  /** Returns the norm of a column's residual on the covariates; 0 if it is collinear with them. */
  double getResidualNorm(int column) {
    return residualNorms[column];
  }

  /**
   * Returns the partial correlation of each column with {@code y}.
   *
   * @param dotProducts each column's dot product with {@code y} over the training samples
   */
  double[] computeTraitCorrelations(double[] y, double[] dotProducts) {
    double[] coordinates = covariateBasis.computeCoordinates(y);
    return computePartialCorrelations(
        dotProducts, coordinates, computeResidualNorm(y, coordinates));
  }

  /** Returns the partial correlation of each column with the one at index {@code column}. */
  double[] getColumnCorrelations(int column) {
    double[] correlations = correlationCache.get(column);
    if (correlations == null) {
      correlations =
          computePartialCorrelations(
              crossProducts.apply(column), covariateCoordinates[column], residualNorms[column]);
      correlationCache.set(column, correlations);
    }
    return correlations;
  }

  /**
   * Returns the residual norm of the linear combination of the columns with {@code coefficients}.
   */
  double computeCombinationNorm(double[] coefficients) {
    double[] scaled = new double[coefficients.length];
    Arrays.setAll(scaled, k -> coefficients[k] * residualNorms[k]);
    double sumOfSquares = 0;
    for (int k = 0; k < scaled.length; k++) {
      if (scaled[k] != 0) {
        sumOfSquares += scaled[k] * VectorKernels.dot(getColumnCorrelations(k), scaled);
      }
    }
    return Math.sqrt(Math.max(0, sumOfSquares));
  }

  private double[] computePartialCorrelations(
      double[] dotProducts, double[] coordinates, double residualNorm) {
    double[] correlations = new double[dotProducts.length];
    for (int k = 0; k < correlations.length; k++) {
      double residualProduct = dotProducts[k];
      for (int q = 0; q < coordinates.length; q++) {
        residualProduct -= covariateCoordinates[k][q] * coordinates[q];
      }
      correlations[k] =
          residualNorms[k] > 0 && residualNorm > 0
              ? residualProduct / (residualNorms[k] * residualNorm)
              : 0;
    }
    return correlations;
  }

  private double computeResidualNorm(double[] values, double[] coordinates) {
    double totalSumOfSquares = VectorKernels.dot(applyMask(values), values);
    double residualSumOfSquares = totalSumOfSquares - VectorKernels.dot(coordinates, coordinates);
    return residualSumOfSquares > MIN_RESIDUAL_FRACTION * totalSumOfSquares
        ? Math.sqrt(residualSumOfSquares)
        : 0;
  }

  private double[] applyMask(double[] values) {
    double[] masked = new double[values.length];
    for (int i = 0; i < masked.length; i++) {
      masked[i] = mask[i] * values[i];
    }
    return masked;
  }
}
