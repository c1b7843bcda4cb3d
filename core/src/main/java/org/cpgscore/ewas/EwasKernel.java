package org.cpgscore.ewas;

import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.regression.RowRegression;

/**
 * Regresses blocks of probes on a design and reports its last term. Instances are not thread-safe.
 */
public final class EwasKernel {
  private static final int MAX_HUBER_ITERATIONS = 20;

  /** The regression estimator applied to each probe. */
  public enum Estimator {
    LEAST_SQUARES,
    HUBER
  }

  private final RowRegression regression;
  private final Estimator estimator;
  private final int sampleCount;

  public EwasKernel(DesignMatrix design, Estimator estimator) {
    this.regression = new RowRegression(design);
    this.estimator = estimator;
    this.sampleCount = design.getSampleCount();
  }

  /**
   * Fits {@code rowCount} contiguous rows of {@code rows}, in which NaN denotes a missing value.
   */
  public ProbeFits fitRows(float[] rows, int rowCount) {
    ProbeFits fits = ProbeFits.allocate(rowCount);
    for (int i = 0; i < rowCount; i++) {
      regression.fitRow(rows, i * sampleCount);
      if (estimator == Estimator.HUBER && regression.hasVariance()) {
        regression.refitWithHuberWeights(MAX_HUBER_ITERATIONS);
      }
      double unscaledError = regression.getLastUnscaledError();
      boolean estimable = regression.hasVariance() && !Double.isNaN(unscaledError);
      fits.effect()[i] = estimable ? regression.getLastCoefficient() : Double.NaN;
      fits.unscaledError()[i] = unscaledError;
      fits.variance()[i] = regression.getResidualVariance();
      fits.degreesOfFreedom()[i] = regression.hasVariance() ? regression.getDegreesOfFreedom() : 0;
      fits.sampleCounts()[i] = regression.getObservedCount();
    }
    return fits;
  }
}
