package org.cpgscore.elasticnet;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.rng.sampling.ArraySampler;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Indices;

/**
 * Coordinate descent (Friedman, Hastie and Tibshirani 2010) on a working set of probes. It
 * minimises
 *
 * <pre>½ Σ w (response − Z'β − covariates)² − linear'β + ½ ridge Σβ² + lasso Σ|β|</pre>
 *
 * over β and the covariate coefficients, for standardised probes Z. It updates the per-sample
 * residuals and never forms ZZ'.
 */
public final class CoordinateDescent {
  private static final int MAX_SWEEPS = 5000;

  /** A coordinate with less curvature is not identifiable, and is set to 0. */
  private static final double MIN_CURVATURE = 1e-9;

  /**
   * The terms of the objective other than the squared error.
   *
   * @param linear the coefficient of the linear term for each probe of the working set
   */
  public record Penalty(double[] linear, double lasso, double ridge) {}

  private final int[] sampleIndices;
  private final double[] sqrtWeights;
  private final OrthonormalBasis covariates;
  private final float[][] rows;
  private final double[] squaredNorms;

  /**
   * Loads the working set {@code probeIndices}, weights it, and regresses out {@code
   * unpenalisedColumns}.
   *
   * @param sampleIndices the training samples; {@code weights} and {@code unpenalisedColumns} have
   *     one value for each
   */
  public CoordinateDescent(
      Cohort cohort,
      int[] probeIndices,
      int[] sampleIndices,
      double[] weights,
      List<double[]> unpenalisedColumns,
      RowBufferPool rowPool) {
    this.sampleIndices = sampleIndices;
    sqrtWeights = Arrays.stream(weights).map(Math::sqrt).toArray();
    covariates =
        OrthonormalBasis.orthonormaliseColumns(
            unpenalisedColumns.stream().map(this::applyWeights).toList());
    List<float[]> basisVectors =
        covariates.getVectors().stream().map(CoordinateDescent::toFloats).toList();
    float[] floatSqrtWeights = toFloats(sqrtWeights);
    float[] cohortRow = new float[cohort.getSampleCount()];
    rows = rowPool.getRows(probeIndices.length);
    squaredNorms = new double[probeIndices.length];
    for (int j = 0; j < rows.length; j++) {
      cohort
          .matrix()
          .prefetchRow(
              probeIndices[
                  Math.min(j + MethylationMatrix.PREFETCH_DISTANCE, probeIndices.length - 1)]);
      cohort.readStandardised(probeIndices[j], cohortRow, 0);
      float[] row = rows[j];
      for (int i = 0; i < sampleIndices.length; i++) {
        row[i] = floatSqrtWeights[i] * cohortRow[sampleIndices[i]];
      }
      for (float[] basisVector : basisVectors) {
        VectorKernels.addScaled(
            (float) -dot(row, basisVector), basisVector, row, sampleIndices.length);
      }
      squaredNorms[j] = dot(row, row);
    }
  }

  /**
   * Minimises the objective, starting from {@code beta} and updating it in place.
   *
   * @param tolerance the descent stops when no coordinate step changes the objective by more
   * @return {@code response} minus the fitted value, for each training sample
   */
  public double[] minimise(double[] response, Penalty penalty, double[] beta, double tolerance) {
    float[] residual = toFloats(computeResidual(response, beta));
    // Cyclic order converges very slowly when probes load on a common factor; random order does
    // not.
    SplittableRandom random = new SplittableRandom(beta.length);
    int[] allIndices = Indices.range(beta.length);
    int sweepCount = 0;
    while (sweepCount++ < MAX_SWEEPS
        && runSweep(allIndices, penalty, beta, residual, random) > tolerance) {
      int[] activeIndices = Indices.filter(beta.length, j -> beta[j] != 0);
      double change = Double.POSITIVE_INFINITY;
      while (change > tolerance && sweepCount++ < MAX_SWEEPS) {
        change = runSweep(activeIndices, penalty, beta, residual, random);
      }
    }
    double[] finalResidual = computeResidual(response, beta);
    Arrays.setAll(finalResidual, i -> finalResidual[i] / sqrtWeights[i]);
    return finalResidual;
  }

  private double[] computeResidual(double[] response, double[] beta) {
    double[] residual = covariates.computeResidual(applyWeights(response));
    for (int j = 0; j < beta.length; j++) {
      if (beta[j] != 0) {
        VectorKernels.addScaled(-beta[j], rows[j], residual);
      }
    }
    return residual;
  }

  private double runSweep(
      int[] order, Penalty penalty, double[] beta, float[] residual, SplittableRandom random) {
    double maxChange = 0;
    for (int j : ArraySampler.shuffle(random::nextLong, order)) {
      double curvature = squaredNorms[j] + penalty.ridge;
      double partialCovariance =
          penalty.linear[j] + dot(rows[j], residual) + squaredNorms[j] * beta[j];
      double excess = Math.abs(partialCovariance) - penalty.lasso;
      double step =
          (excess > 0 && curvature > MIN_CURVATURE
                  ? Math.copySign(excess, partialCovariance) / curvature
                  : 0)
              - beta[j];
      if (step != 0) {
        beta[j] += step;
        VectorKernels.addScaled((float) -step, rows[j], residual);
        maxChange = Math.max(maxChange, curvature * step * step);
      }
    }
    return maxChange;
  }

  private double[] applyWeights(double[] values) {
    double[] scaled = new double[sampleIndices.length];
    Arrays.setAll(scaled, i -> sqrtWeights[i] * values[i]);
    return scaled;
  }

  private double dot(float[] a, float[] b) {
    return VectorKernels.dot(a, 0, b, 0, sampleIndices.length);
  }

  private static float[] toFloats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }
}
