package org.cpgscore.stats;

import org.apache.commons.numbers.gamma.LogBeta;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/**
 * Computes p-values of t statistics on the natural log scale, where p-values far below {@link
 * Double#MIN_VALUE} remain accurate.
 */
public final class StudentTails {
  /** Below this p-value, the incomplete beta function approaches underflow. */
  private static final double MIN_DIRECT_P = 1e-280;

  private StudentTails() {}

  /** Returns the log of the two-sided p-value of {@code t}. */
  public static double computeLogP(double t, double degreesOfFreedom) {
    if (Double.isInfinite(t)) {
      return Double.NEGATIVE_INFINITY;
    }
    double halfDf = degreesOfFreedom / 2;
    double x = degreesOfFreedom / (degreesOfFreedom + t * t);
    double complement = t * t / (degreesOfFreedom + t * t);
    double p =
        x < 0.5
            ? RegularizedBeta.value(x, halfDf, 0.5)
            : RegularizedBeta.complement(complement, 0.5, halfDf);
    if (!(p < MIN_DIRECT_P)) {
      return Math.log(p);
    }
    // The hypergeometric series of the incomplete beta function.
    double sum = 1;
    double term = 1;
    for (int k = 0; term > 1e-16 * sum; k++) {
      term *= x * (halfDf + 0.5 + k) / (halfDf + 1 + k);
      sum += term;
    }
    return halfDf * Math.log(x)
        + 0.5 * Math.log(complement)
        + Math.log(sum / halfDf)
        - LogBeta.value(halfDf, 0.5);
  }
}
