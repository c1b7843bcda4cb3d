package org.cpgscore.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Detects numbers that stand for a missing value, such as -9 or 999. A conventional code is one
 * only if it lies outside the range of the column's other values, and far from it.
 */
public final class MissingCodes {
  /** Matches -1 to -9, 7 to 9, and 77, 88, 97 to 99 and their longer forms with either sign. */
  private static final Pattern CODE = Pattern.compile("-[1-9]|[789]|-?(77+|88+|9+[6-9])");

  /** With fewer other values, their range is too uncertain to isolate a one-digit code. */
  private static final int MIN_VALUE_COUNT = 10;

  /**
   * A detected code.
   *
   * @param count the number of its occurrences
   * @param ambiguous whether it is also plausible as an extreme value, so that the user must decide
   */
  public record Code(double value, int count, boolean ambiguous) {}

  private MissingCodes() {}

  /** Returns whether {@code value} is a conventional code, whatever the column's other values. */
  public static boolean isConventionalCode(double value) {
    return value == (long) value && CODE.matcher(Long.toString((long) value)).matches();
  }

  /** Returns the codes among {@code values}, of which those that are not finite are ignored. */
  public static List<Code> findCodes(double[] values) {
    SortedMap<Double, Integer> candidateCounts = new TreeMap<>();
    Range range = new Range();
    for (double value : values) {
      if (isConventionalCode(value)) {
        candidateCounts.merge(value, 1, Integer::sum);
      } else if (Double.isFinite(value)) {
        range.add(value, 1);
      }
    }
    List<Code> codes = new ArrayList<>();
    // A candidate that proves to be a value widens the range for the more distant candidates.
    while (range.count > 0 && !candidateCounts.isEmpty()) {
      double value =
          candidateCounts.keySet().stream()
              .min((a, b) -> Double.compare(range.computeGap(a), range.computeGap(b)))
              .orElseThrow();
      int count = candidateCounts.getOrDefault(value, 0);
      candidateCounts.remove(value);
      if (isCertainCode(value, range)) {
        codes.add(new Code(value, count, false));
      } else if (isPossibleCode(value, count, range)) {
        codes.add(new Code(value, count, true));
      } else {
        range.add(value, count);
      }
    }
    return codes;
  }

  /** Returns a copy of {@code values} with NaN for each of {@code codes}. */
  public static double[] replaceCodes(double[] values, List<Code> codes) {
    return Arrays.stream(values)
        .map(value -> codes.stream().anyMatch(code -> code.value() == value) ? Double.NaN : value)
        .toArray();
  }

  private static boolean isCertainCode(double value, Range range) {
    double gap = range.computeGap(value);
    double width = range.max - range.min;
    if (Math.abs(value) < 10 && range.count < MIN_VALUE_COUNT) {
      return false;
    }
    if (value > 0) {
      return value > 10 && value > range.max && gap >= 3 * Math.max(width, range.max);
    }
    if (value > -7) {
      return range.min > 2 && width > 0 && gap >= width / 2;
    }
    return range.min >= 0 || (value < range.min && gap >= (range.hasFractions ? 1 : 2) * width);
  }

  private static boolean isPossibleCode(double value, int count, Range range) {
    double gap = range.computeGap(value);
    double width = range.max - range.min;
    if (gap == 0 || width == 0 || range.count < MIN_VALUE_COUNT) {
      return false;
    }
    if (value < 0 && value > -7) {
      return range.min >= 0 && gap >= 2 && gap >= width / 2;
    }
    if (value > 0 && value < range.min) {
      return false;
    }
    if (value > 0 && value < 10) {
      return gap >= Math.max(4, width) && (count > 1 || width == 1);
    }
    return gap >= (count > 2 ? width / 4 : value < 0 ? width / 2 : 1.5 * width);
  }

  /** The extent of the values that are known not to be codes. */
  private static final class Range {
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;
    private long count;
    private boolean hasFractions;

    void add(double value, int occurrences) {
      min = Math.min(min, value);
      max = Math.max(max, value);
      count += occurrences;
      hasFractions |= value != Math.rint(value);
    }

    double computeGap(double value) {
      return Math.max(0, Math.max(min - value, value - max));
    }
  }
}
