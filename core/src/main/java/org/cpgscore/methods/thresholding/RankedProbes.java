package org.cpgscore.methods.thresholding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.thresholding.ThresholdPath.Threshold;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;

/** Counts the probes that p-value thresholds select from a ranked and pruned list. */
final class RankedProbes {

  /** Ensures that a p-value equal to a threshold fails it, however both logarithms were rounded. */
  private static final double LOG_TOLERANCE = 1e-12;

  private final double[] logP;

  /** For each rank, the number of unpruned probes of lower rank. */
  private final int[] cumulativeRetainedCounts;

  /**
   * Indexes a ranked list.
   *
   * @param logP the ascending log p-values
   * @param isPruned for each rank, whether pruning removed the probe
   */
  RankedProbes(double[] logP, boolean[] isPruned) {
    this.logP = logP;
    cumulativeRetainedCounts = new int[logP.length + 1];
    for (int rank = 0; rank < logP.length; rank++) {
      cumulativeRetainedCounts[rank + 1] =
          cumulativeRetainedCounts[rank] + (isPruned[rank] ? 0 : 1);
    }
  }

  /** Returns the probes with p below {@code threshold}, ordered by p, then |z|, then ID. */
  static int[] rankProbes(SummaryStatistics stats, double threshold) {
    double[] logP = stats.logP();
    double logThreshold = Math.log(threshold);
    int[] passed = Indices.filter(logP.length, probe -> isBelow(logP[probe], logThreshold));
    double[] negativeMagnitudes =
        Arrays.stream(passed).mapToDouble(probe -> -Math.abs(stats.z()[probe])).toArray();
    int[] orderedByZ = Indices.gather(passed, Indices.argsort(negativeMagnitudes));
    return Indices.gather(orderedByZ, Indices.argsort(Indices.gather(logP, orderedByZ)));
  }

  private static boolean isBelow(double logP, double logThreshold) {
    return logP < logThreshold + LOG_TOLERANCE * (logThreshold - 1);
  }

  Threshold applyThreshold(double threshold) {
    return applyThreshold(MethodDescription.formatSetting(threshold), Math.log(threshold));
  }

  private Threshold applyThreshold(String text, double logThreshold) {
    int passedCount = 0;
    while (passedCount < logP.length && isBelow(logP[passedCount], logThreshold)) {
      passedCount++;
    }
    return new Threshold(text, logThreshold, passedCount, cumulativeRetainedCounts[passedCount]);
  }

  /**
   * Returns those of {@code thresholds} that select distinct, non-empty sets, in descending order.
   */
  List<Threshold> applyThresholds(List<Double> thresholds) {
    List<Threshold> path = new ArrayList<>();
    thresholds.stream()
        .sorted(Comparator.reverseOrder())
        .forEach(threshold -> addIfDistinct(path, applyThreshold(threshold)));
    return path;
  }

  /** Applies 5 × 10⁻ᵏ for k from 2, skipping the values of k at which no probe is removed. */
  List<Threshold> applyDefaultThresholds() {
    List<Threshold> path = new ArrayList<>();
    for (long k = 2; ; k++) {
      Threshold threshold = applyThreshold("5e-" + k, Math.log(5) - k * NormalTails.LN10);
      if (threshold.passedCount() == 0) {
        return path;
      }
      addIfDistinct(path, threshold);
      double nextExponent = (Math.log(5) - logP[threshold.passedCount() - 1]) / NormalTails.LN10;
      k = Math.max(k, (long) Math.min(1e15, nextExponent * (1 - 2 * LOG_TOLERANCE)) - 1);
      if (k > 1e14) {
        return path;
      }
    }
  }

  private static void addIfDistinct(List<Threshold> path, Threshold threshold) {
    if (threshold.retainedCount() > 0
        && (path.isEmpty() || path.getLast().retainedCount() != threshold.retainedCount())) {
      path.add(threshold);
    }
  }
}
