package org.cpgscore.regression;

import java.util.Arrays;
import org.cpgscore.linalg.LdlSolver;
import org.cpgscore.linalg.VectorKernels;

/**
 * Regresses successive rows on one design, each over the samples with a non-missing value.
 * Instances reuse their buffers and are not thread-safe.
 *
 * <p>When all samples have weight 1, the normal equations on Q are the identity. A fit therefore
 * costs one projection, plus a correction for only the missing or down-weighted samples.
 */
public final class RowRegression {
  private static final double HUBER_CONSTANT = 1.345;
  private static final double TOLERANCE = 1e-4;

  private final DesignMatrix design;
  private final int termCount;
  private final RegressionKernels kernels = new RegressionKernels();
  private final LdlSolver solver;
  private final MedianAbsoluteValue median;

  /** For each sample, its row of Q followed by an element for its response value. */
  private final double[] sampleRows;

  private final int stride;
  private final double[] values;
  private final double[] projection;
  private final double[] coordinates;
  private final double[] imputedValues;

  /** The indices of the missing samples, followed by those that a robust fit down-weights. */
  private final int[] adjustedIndices;

  private final int[] rowOffsets;
  private final double[] weightChanges;
  private double[] residuals;
  private double[] previousResiduals;
  private double origin;
  private double sumOfSquares;
  private int missingCount;
  private int rank;
  private double residualVariance;
  private double lastInverseDiagonal;

  public RowRegression(DesignMatrix design) {
    this.design = design;
    termCount = design.getTermCount();
    int paddedLength = RegressionKernels.padLength(design.getSampleCount());
    stride = RegressionKernels.padWidth(termCount + 1);
    sampleRows = new double[Math.multiplyExact(design.getSampleCount(), stride)];
    for (int k = 0; k < termCount; k++) {
      for (int sampleIndex = 0; sampleIndex < design.getSampleCount(); sampleIndex++) {
        sampleRows[sampleIndex * stride + k] = design.getOrthonormalColumns()[k][sampleIndex];
      }
    }
    solver = new LdlSolver(RegressionKernels.padWidth(termCount + 2));
    median = new MedianAbsoluteValue(paddedLength);
    values = new double[paddedLength];
    residuals = new double[paddedLength];
    previousResiduals = new double[paddedLength];
    projection = new double[design.getOrthonormalColumns().length];
    coordinates = new double[projection.length];
    imputedValues = new double[termCount];
    adjustedIndices = new int[paddedLength];
    rowOffsets = new int[paddedLength];
    weightChanges = new double[paddedLength];
  }

  /**
   * Fits the values of {@code row} from {@code offset} by least squares. NaN denotes a missing
   * value.
   */
  public void fitRow(float[] row, int offset) {
    loadRow(row, offset);
    kernels.projectRow(design.getOrthonormalColumns(), values, projection);
    double residualSumOfSquares =
        missingCount < termCount ? fitByImputation() : fitWithWeightChanges(missingCount);
    residualVariance =
        getDegreesOfFreedom() > 0
            ? Math.max(0, residualSumOfSquares) / getDegreesOfFreedom()
            : Double.NaN;
  }

  private void loadRow(float[] row, int offset) {
    int n = design.getSampleCount();
    int first = 0;
    while (first < n - 1 && Float.isNaN(row[offset + first])) {
      first++;
    }
    // Shifting by a value of the row avoids cancellation, and gives exactly 0 for a constant row.
    double shift = row[offset + first];
    double[] shifted = values;
    for (int i = 0; i < n; i++) {
      shifted[i] = row[offset + i] - shift;
    }
    origin = shift;
    missingCount = RegressionKernels.clearMissing(values, adjustedIndices);
    sumOfSquares = VectorKernels.dot(values, values);
    Arrays.fill(weightChanges, 0, missingCount, -1);
  }

  /**
   * Solves for the missing values instead of the coefficients (Woodbury's identity), which is the
   * smaller system when few are missing. Returns the residual sum of squares.
   */
  private double fitByImputation() {
    solver.reset(missingCount, 2);
    double[][] system = solver.getMatrix();
    for (int i = 0; i < missingCount; i++) {
      int rowOffset = adjustedIndices[i] * stride;
      for (int j = i; j < missingCount; j++) {
        system[i][j] -= dotWithSampleRow(rowOffset, sampleRows, adjustedIndices[j] * stride);
      }
      system[i][missingCount] = dotWithSampleRow(rowOffset, projection, 0);
      system[i][missingCount + 1] = sampleRows[rowOffset + termCount - 1];
    }
    rank = termCount - solver.factorise(2);
    solver.solve(imputedValues);
    System.arraycopy(projection, 0, coordinates, 0, termCount);
    for (int i = 0; i < missingCount; i++) {
      for (int k = 0; k < termCount; k++) {
        coordinates[k] += imputedValues[i] * sampleRows[adjustedIndices[i] * stride + k];
      }
    }
    lastInverseDiagonal =
        solver.isLastRightHandSideSolvable()
            ? 1 - system[missingCount + 1][missingCount + 1]
            : Double.NaN;
    return sumOfSquares
        - VectorKernels.dot(projection, projection)
        + system[missingCount][missingCount];
  }

  private double dotWithSampleRow(int rowOffset, double[] other, int otherOffset) {
    double sum = 0;
    for (int k = 0; k < termCount; k++) {
      sum += sampleRows[rowOffset + k] * other[otherOffset + k];
    }
    return sum;
  }

  /**
   * Fits with {@code weightChanges} applied to the first {@code count} samples of {@code
   * adjustedIndices}. Returns the weighted residual sum of squares.
   */
  private double fitWithWeightChanges(int count) {
    solver.reset(termCount, 1);
    double[][] system = solver.getMatrix();
    for (int k = 0; k < termCount; k++) {
      system[k][termCount] = projection[k];
    }
    system[termCount][termCount] = sumOfSquares;
    for (int i = 0; i < count; i++) {
      rowOffsets[i] = adjustedIndices[i] * stride;
      sampleRows[rowOffsets[i] + termCount] = values[adjustedIndices[i]];
    }
    RegressionKernels.addOuterProducts(
        sampleRows, rowOffsets, weightChanges, count, system, termCount + 1);
    rank = termCount - solver.factorise(1);
    solver.solve(coordinates);
    lastInverseDiagonal = solver.getLastInverseDiagonal();
    return system[termCount][termCount];
  }

  /**
   * Refines the least-squares fit to Huber's M-estimate by iterative reweighting, with the scale
   * estimated from the median absolute residual (Huber 1981).
   *
   * @return whether the fit converged within {@code maxIterations}
   */
  public boolean refitWithHuberWeights(int maxIterations) {
    if (getDegreesOfFreedom() <= 0) {
      return true;
    }
    double scale = Math.sqrt(residualVariance);
    updateResiduals();
    for (int iteration = 0; iteration < maxIterations; iteration++) {
      scale =
          median.computeMedian(
                  residuals, getObservedCount(), scale * MedianAbsoluteValue.STANDARD_NORMAL)
              / MedianAbsoluteValue.STANDARD_NORMAL;
      residualVariance = scale * scale;
      if (scale == 0) {
        return true;
      }
      double threshold = HUBER_CONSTANT * scale;
      int count =
          RegressionKernels.selectInRange(
              residuals, threshold, Double.POSITIVE_INFINITY, adjustedIndices, missingCount);
      for (int i = missingCount; i < count; i++) {
        weightChanges[i] = threshold / Math.abs(residuals[adjustedIndices[i]]) - 1;
      }
      fitWithWeightChanges(count);

      updateResiduals();
      if (kernels.computeRelativeSquaredChange(previousResiduals, residuals)
          <= TOLERANCE * TOLERANCE) {
        return true;
      }
    }
    return false;
  }

  /**
   * Computes the residuals of the current fit, with 0 for missing values. Returns an internal,
   * zero-padded buffer that later calls overwrite.
   */
  public double[] updateResiduals() {
    double[] next = previousResiduals;
    previousResiduals = residuals;
    residuals = next;
    RegressionKernels.subtractColumns(
        design.getOrthonormalColumns(), coordinates, termCount, values, residuals);
    for (int i = 0; i < missingCount; i++) {
      residuals[adjustedIndices[i]] = 0;
    }
    return residuals;
  }

  /** Returns the number of non-missing values in the row. */
  public int getObservedCount() {
    return design.getSampleCount() - missingCount;
  }

  public boolean hasVariance() {
    return sumOfSquares > 0;
  }

  /** Returns the residual degrees of freedom. */
  public int getDegreesOfFreedom() {
    return getObservedCount() - rank;
  }

  /**
   * Returns the residual variance, or the squared scale of a robust fit; NaN if there are no
   * residual degrees of freedom.
   */
  public double getResidualVariance() {
    return residualVariance;
  }

  /** Returns the coefficient of the last term. */
  public double getLastCoefficient() {
    return coordinates[termCount - 1] * design.getLastCoefficientScale();
  }

  /**
   * Returns the standard error of the last coefficient for a residual variance of 1, or NaN if it
   * is not estimable from the non-missing samples.
   */
  public double getLastUnscaledError() {
    return Math.sqrt(lastInverseDiagonal) * design.getLastCoefficientScale();
  }

  /** Returns the coefficients of all terms, intercept first. */
  public double[] getCoefficients() {
    double[] coefficients = design.computeCoefficients(coordinates);
    coefficients[0] += origin;
    return coefficients;
  }
}
