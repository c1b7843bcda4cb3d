package org.cpgscore.qc;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.stats.Indices;

/** Selects bounded subsets of probes and samples that do not depend on their order in a file. */
final class Subsampler {
  private Subsampler() {}

  /**
   * Returns the indices of the {@code maxCount} IDs with the smallest hash codes, in that order.
   */
  static int[] selectByHash(List<String> ids, int maxCount) {
    double[] keys = new double[ids.size()];
    Arrays.setAll(keys, i -> new SplittableRandom(ids.get(i).hashCode()).nextDouble());
    // The keys are uniform, so this bound avoids sorting all of them.
    double maxKey = 2.0 * maxCount / keys.length;
    int[] candidates = Indices.filter(keys.length, i -> keys[i] < maxKey);
    int[] sorted = Indices.gather(candidates, Indices.argsort(Indices.gather(keys, candidates)));
    return Arrays.copyOf(sorted, Math.min(maxCount, sorted.length));
  }

  /** Returns at most {@code maxCount} evenly spaced indices below {@code totalCount}. */
  static int[] selectEvenlySpaced(int totalCount, int maxCount) {
    int count = Math.min(totalCount, maxCount);
    return IntStream.range(0, count).map(i -> (int) ((long) i * totalCount / count)).toArray();
  }
}
