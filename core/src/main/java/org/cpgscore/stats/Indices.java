package org.cpgscore.stats;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.ArraySampler;

/** Selects, sorts and groups by index, like R's {@code which}, {@code order} and {@code split}. */
public final class Indices {
  private Indices() {}

  /** Returns the indices from 0 to {@code count - 1}. */
  public static int[] range(int count) {
    return IntStream.range(0, count).toArray();
  }

  /** Returns the indices below {@code count} that satisfy {@code predicate}, ascending. */
  public static int[] filter(int count, IntPredicate predicate) {
    int[] matches = new int[count];
    int matchCount = 0;
    for (int i = 0; i < count; i++) {
      if (predicate.test(i)) {
        matches[matchCount++] = i;
      }
    }
    return Arrays.copyOf(matches, matchCount);
  }

  /** Returns the indices below {@code count} in uniformly random order. */
  public static int[] createPermutation(int count, RandomGenerator random) {
    return ArraySampler.shuffle(random::nextLong, range(count));
  }

  /** Returns the indices that sort {@code keys} in ascending order. The sort is stable. */
  public static int[] argsort(double[] keys) {
    // An LSD radix sort on bit patterns whose unsigned order is the numeric order of the keys.
    long[] bits = new long[keys.length];
    for (int i = 0; i < bits.length; i++) {
      long rawBits = Double.doubleToLongBits(keys[i] + 0.0);
      bits[i] = rawBits ^ (rawBits >> 63 | Long.MIN_VALUE);
    }
    int[] order = range(keys.length);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      order = sortByByte(order, bits, shift);
    }
    return order;
  }

  /** Returns the indices that sort {@code ids} lexicographically. The sort is stable. */
  public static int[] argsort(List<String> ids) {
    Integer[] order = new Integer[ids.size()];
    Arrays.setAll(order, i -> i);
    Arrays.sort(order, (a, b) -> ids.get(a).compareTo(ids.get(b)));
    return Arrays.stream(order).mapToInt(Integer::intValue).toArray();
  }

  private static int[] sortByByte(int[] order, long[] bits, int shift) {
    int[] bucketOffsets = new int[(1 << Byte.SIZE) + 1];
    for (long key : bits) {
      bucketOffsets[((int) (key >>> shift) & 0xff) + 1]++;
    }
    for (int digit = 1; digit < bucketOffsets.length; digit++) {
      bucketOffsets[digit] += bucketOffsets[digit - 1];
    }
    int[] sorted = new int[order.length];
    for (int index : order) {
      sorted[bucketOffsets[(int) (bits[index] >>> shift) & 0xff]++] = index;
    }
    return sorted;
  }

  /**
   * Returns the indices of the {@code maxCount} largest {@code values} that exceed {@code
   * threshold}, in descending order of value.
   */
  public static int[] findLargest(float[] values, float threshold, int maxCount) {
    int[] candidates = new int[4 * maxCount];
    int candidateCount = 0;
    for (int i = 0; i < values.length; i++) {
      if (values[i] > threshold) {
        candidates[candidateCount++] = i;
        if (candidateCount == candidates.length) {
          candidateCount = retainLargest(values, candidates, candidateCount, maxCount);
          threshold = values[candidates[candidateCount - 1]];
        }
      }
    }
    return Arrays.copyOf(candidates, retainLargest(values, candidates, candidateCount, maxCount));
  }

  /** Sorts the first {@code length} indices by descending value; returns the number to retain. */
  private static int retainLargest(float[] values, int[] indices, int length, int maxCount) {
    double[] keys = Arrays.stream(indices, 0, length).mapToDouble(i -> -values[i]).toArray();
    System.arraycopy(gather(indices, argsort(keys)), 0, indices, 0, length);
    return Math.min(length, maxCount);
  }

  /**
   * Returns, for each label from 0 to the maximum, the ascending indices at which it occurs in
   * {@code labels}. Negative labels are ignored.
   */
  public static int[][] groupByLabel(int[] labels) {
    int[] groupSizes = new int[Math.max(0, Arrays.stream(labels).max().orElse(-1) + 1)];
    for (int label : labels) {
      if (label >= 0) {
        groupSizes[label]++;
      }
    }
    int[][] groups = new int[groupSizes.length][];
    Arrays.setAll(groups, label -> new int[groupSizes[label]]);
    for (int i = labels.length - 1; i >= 0; i--) {
      if (labels[i] >= 0) {
        groups[labels[i]][--groupSizes[labels[i]]] = i;
      }
    }
    return groups;
  }

  /** Returns the elements of {@code values} at {@code indices}. */
  public static double[] gather(double[] values, int[] indices) {
    double[] selected = new double[indices.length];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = values[indices[i]];
    }
    return selected;
  }

  /** Returns the elements of {@code values} at {@code indices}. */
  public static int[] gather(int[] values, int[] indices) {
    int[] selected = new int[indices.length];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = values[indices[i]];
    }
    return selected;
  }

  /** Returns the elements of {@code values} at {@code indices}. */
  public static <T> List<T> gather(List<T> values, int[] indices) {
    return Arrays.stream(indices).mapToObj(values::get).toList();
  }

  /** Sets {@code destination[indices[i]]} to {@code values[i]}: the inverse of {@code gather}. */
  public static void scatter(double[] values, int[] indices, double[] destination) {
    for (int i = 0; i < indices.length; i++) {
      destination[indices[i]] = values[i];
    }
  }
}
