package org.cpgscore.evaluation;

/**
 * A point estimate with its 95% confidence interval. A component that cannot be computed is NaN.
 *
 * @param value the point estimate
 * @param low the lower confidence limit
 * @param high the upper confidence limit
 */
public record Estimate(double value, double low, double high) {
  public static final Estimate UNKNOWN = new Estimate(Double.NaN, Double.NaN, Double.NaN);

  /** Returns whether {@code value} is not NaN. The confidence limits may still be NaN. */
  public boolean isKnown() {
    return !Double.isNaN(value);
  }
}
