package org.cpgscore.scoring;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/**
 * Gaussian noise that is determined by a cohort's individual values, which are never published.
 *
 * <p>A probe's noise is a Brownian path, evaluated at the requested variance. Several weight files
 * of one cohort therefore reveal no more about a probe than the least noisy of them. Independent
 * draws could be averaged, and one draw at two scales could be solved for.
 */
final class PrivateNoise {
  private static final int KEY_PROBE_COUNT = 64;
  private static final int LEVEL_COUNT = 64;

  /** The noise variance at each level, in units of the statistic's sampling variance. */
  private static final double[] VARIANCES = new double[LEVEL_COUNT + 1];

  private static final double LOG_LEVEL_RATIO = Math.log(2) / 2;

  static {
    Arrays.setAll(VARIANCES, level -> Math.expm1(level * LOG_LEVEL_RATIO));
  }

  private final long key;

  /** Derives the key from about 64 rows, independently of the order of rows and columns. */
  PrivateNoise(Cohort cohort) {
    List<String> probeIds = cohort.matrix().probeIds();
    int[] variableProbes = Indices.filter(probeIds.size(), cohort::hasVariance);
    int stride = Math.max(1, variableProbes.length / KEY_PROBE_COUNT);
    float[] row = new float[cohort.getSampleCount()];
    long sum = 0;
    for (int probe : variableProbes) {
      long probeHash = RandomStreams.deriveSeed(0, probeIds.get(probe), 0);
      if (probeHash % stride == 0) {
        cohort.matrix().readRow(probe, row, 0);
        for (float value : row) {
          sum += RandomStreams.deriveSeed(probeHash, "value", Float.floatToIntBits(value));
        }
      }
    }
    key = sum;
  }

  /**
   * Returns noise with a variance of about {@code 1 / retainedFraction - 1}.
   *
   * @param statisticIndex distinguishes the statistics of one probe
   * @param retainedFraction the fraction of a statistic's information that remains, in (0, 1]
   */
  double drawNoise(String probeId, int statisticIndex, double retainedFraction) {
    int level =
        Math.clamp(Math.round(-Math.log(retainedFraction) / LOG_LEVEL_RATIO), 0, LEVEL_COUNT - 1);
    SplittableRandom random = RandomStreams.createStream(key, probeId, statisticIndex);
    int low = 0;
    int high = LEVEL_COUNT;
    double lowValue = 0;
    double highValue = Math.sqrt(VARIANCES[high]) * random.nextGaussian();
    // Bisection by Brownian bridges. Two levels share draws only until their searches diverge.
    while (low != level) {
      int middle = (low + high) / 2;
      double fraction = (VARIANCES[middle] - VARIANCES[low]) / (VARIANCES[high] - VARIANCES[low]);
      double value =
          lowValue
              + fraction * (highValue - lowValue)
              + Math.sqrt(fraction * (VARIANCES[high] - VARIANCES[middle])) * random.nextGaussian();
      if (level < middle) {
        high = middle;
        highValue = value;
        random = random.split();
      } else {
        low = middle;
        lowValue = value;
      }
    }
    return lowValue;
  }
}
