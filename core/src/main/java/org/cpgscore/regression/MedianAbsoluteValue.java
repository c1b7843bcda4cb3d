package org.cpgscore.regression;

import java.util.Arrays;

/**
 * Computes the median absolute value of a row from an initial estimate. Counting is much faster
 * than sorting, so the median is bracketed by counts and only the values in the bracket are sorted.
 * Instances are not thread-safe.
 */
public final class MedianAbsoluteValue {
  /**
   * The median absolute value of a standard normal variable, to the digits used in the definition
   * of Huber's scale. Dividing a median absolute value by it estimates the SD.
   */
  public static final double STANDARD_NORMAL = 0.6745;

  private static final double INITIAL_EXPANSION = 1.02;
  private static final int MAX_SORT_COUNT = 16;
  private static final int MAX_BISECTIONS = 12;

  private final int[] indices;
  private final double[] magnitudes;

  MedianAbsoluteValue(int length) {
    indices = new int[length];
    magnitudes = new double[length];
  }

  /**
   * Returns the exact median absolute value of {@code row}; {@code initialEstimate} affects only
   * the speed.
   *
   * @param count the number of observed values; all other elements of {@code row} must be 0
   */
  double computeMedian(double[] row, int count, double initialEstimate) {
    int lowerRank = row.length - count + (count - 1) / 2;
    int upperRank = row.length - count + count / 2;
    double low = Math.max(initialEstimate, Double.MIN_NORMAL);
    double high = low;
    int countBelowLow;
    int countBelowHigh;
    // The expansion factor is squared at each step, so the bounds reach 0 and infinity in 17 steps.
    double expansion = INITIAL_EXPANSION;
    do {
      low /= expansion;
      expansion *= expansion;
      countBelowLow = RegressionKernels.countBelow(row, low);
    } while (countBelowLow > lowerRank);
    expansion = INITIAL_EXPANSION;
    do {
      high *= expansion;
      expansion *= expansion;
      countBelowHigh = RegressionKernels.countBelow(row, high);
    } while (countBelowHigh <= upperRank && high < Double.POSITIVE_INFINITY);
    for (int i = 0; i < MAX_BISECTIONS && countBelowHigh - countBelowLow > MAX_SORT_COUNT; i++) {
      double middle = (low + high) / 2;
      int countBelowMiddle = RegressionKernels.countBelow(row, middle);
      if (countBelowMiddle > upperRank) {
        high = middle;
        countBelowHigh = countBelowMiddle;
      } else if (countBelowMiddle <= lowerRank) {
        low = middle;
        countBelowLow = countBelowMiddle;
      } else {
        break;
      }
    }
    int selectedCount = RegressionKernels.selectInRange(row, low, high, indices, 0);
    for (int i = 0; i < selectedCount; i++) {
      magnitudes[i] = Math.abs(row[indices[i]]);
    }
    Arrays.sort(magnitudes, 0, selectedCount);
    return (magnitudes[lowerRank - countBelowLow] + magnitudes[upperRank - countBelowLow]) / 2;
  }
}
