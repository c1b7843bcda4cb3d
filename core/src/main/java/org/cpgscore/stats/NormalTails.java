package org.cpgscore.stats;

import org.apache.commons.numbers.gamma.Erfcx;
import org.apache.commons.numbers.gamma.InverseErfc;

/**
 * Converts between z statistics and two-sided p-values on the natural log scale, where p-values far
 * below {@link Double#MIN_VALUE} remain accurate.
 */
public final class NormalTails {
  /** The natural logarithm of 10. */
  public static final double LN10 = Math.log(10);

  private static final double SQRT2 = Math.sqrt(2);

  /** Below this log p-value, {@code exp(logP)} approaches underflow. */
  private static final double MIN_DIRECT_LOG_P = -600;

  private NormalTails() {}

  /** Returns the log of the two-sided p-value of the standard normal statistic {@code z}. */
  public static double computeLogP(double z) {
    double x = Math.abs(z) / SQRT2;
    return Math.min(0, Math.log(Erfcx.value(x)) - x * x);
  }

  /** Returns the non-negative z statistic whose two-sided p-value has the log {@code logP}. */
  public static double computeZ(double logP) {
    if (!(logP < MIN_DIRECT_LOG_P)) {
      return SQRT2 * InverseErfc.value(Math.exp(logP));
    }
    // Fixed-point iteration on x² = log erfcx(x) − log p. It converges quickly, as erfcx is nearly
    // constant.
    double x = Math.sqrt(-logP);
    for (int i = 0; i < 6; i++) {
      x = Math.sqrt(Math.log(Erfcx.value(x)) - logP);
    }
    return SQRT2 * x;
  }
}
