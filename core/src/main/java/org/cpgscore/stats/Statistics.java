package org.cpgscore.stats;

import java.util.Arrays;
import org.apache.commons.numbers.arrays.Selection;

/** Descriptive statistics of arrays that contain no missing values. */
public final class Statistics {
  private Statistics() {}

  public static double mean(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum / values.length;
  }

  /** Returns the standard deviation with divisor n − 1, like R's {@code sd}. */
  public static double sd(double[] values) {
    double mean = mean(values);
    double sum = 0;
    for (double value : values) {
      sum += (value - mean) * (value - mean);
    }
    return Math.sqrt(sum / (values.length - 1));
  }

  /** Returns a copy of {@code values} with mean 0 and SD 1, or zeros if they are constant. */
  public static double[] standardise(double[] values) {
    double mean = mean(values);
    double sd = sd(values);
    double[] result = new double[values.length];
    if (hasVariance(mean, sd)) {
      Arrays.setAll(result, i -> (values[i] - mean) / sd);
    }
    return result;
  }

  /** Returns whether {@code sd} exceeds the rounding error of values around {@code mean}. */
  public static boolean hasVariance(double mean, double sd) {
    return sd > 1e-12 * Math.abs(mean);
  }

  /** Returns Pearson's correlation, or 0 if {@code x} or {@code y} is constant. */
  public static double correlation(double[] x, double[] y) {
    double[] a = standardise(x);
    double[] b = standardise(y);
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return a.length < 2 ? 0 : Math.clamp(sum / (a.length - 1), -1, 1);
  }

  public static double median(double[] values) {
    return quantile(values, 0.5);
  }

  /**
   * Returns the quantile at {@code probability} by linear interpolation (R's default, type 7), or
   * NaN if {@code values} is empty.
   */
  public static double quantile(double[] values, double probability) {
    if (values.length == 0) {
      return Double.NaN;
    }
    double[] sorted = values.clone();
    double position = probability * (sorted.length - 1);
    int lowerIndex = (int) position;
    Selection.select(sorted, new int[] {lowerIndex, Math.min(lowerIndex + 1, sorted.length - 1)});
    double fraction = position - lowerIndex;
    return fraction == 0
        ? sorted[lowerIndex]
        : sorted[lowerIndex] + fraction * (sorted[lowerIndex + 1] - sorted[lowerIndex]);
  }

  /**
   * Returns element {@code index} of the geometric sequence of {@code count} elements from {@code
   * first} to {@code last}.
   */
  public static double interpolateGeometric(double first, double last, int index, int count) {
    return index == count - 1 && count > 1
        ? last
        : first * Math.pow(last / first, index / Math.max(1.0, count - 1));
  }

  /** Returns the 1-based ranks of {@code values}; ties receive their average rank. */
  public static double[] computeRanks(double[] values) {
    int[] order = Indices.argsort(values);
    double[] ranks = new double[values.length];
    for (int start = 0, end = 0; start < order.length; start = end) {
      do {
        end++;
      } while (end < order.length && values[order[end]] == values[order[start]]);
      for (int i = start; i < end; i++) {
        ranks[order[i]] = (start + end + 1) / 2.0;
      }
    }
    return ranks;
  }
}
