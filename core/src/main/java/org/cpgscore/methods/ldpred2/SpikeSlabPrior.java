package org.cpgscore.methods.ldpred2;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * The priors of {@link #LANE_COUNT} chains: an effect is 0 with probability 1 − p, and otherwise
 * normal with variance σ² (sd²)^(α + 1). Probes are binned by log sd², which changes a variance by
 * at most a few percent and avoids an exponential per draw.
 */
final class SpikeSlabPrior {
  /** The number of chains that are sampled together, one per vector lane. */
  static final int LANE_COUNT = 32;

  static final int BIN_COUNT = 128;

  private static final double MIN_ALPHA = -1.5;
  private static final double MAX_ALPHA = 0.5;
  private static final int BISECTION_ITERATIONS = 24;

  /** The distribution of a chain's non-zero effects: the exponent α and the variance σ². */
  record Slab(double alpha, double variance) {}

  /** The prior odds of a zero effect, (1 − p) / p, by lane. */
  final float[] nullOdds = new float[LANE_COUNT];

  /** The posterior probability below which an effect is set to 0, by lane. */
  final float[] sparsityThresholds = new float[LANE_COUNT];

  /** The SD of a non-zero effect, with a row per bin and a column per lane. */
  final float[] slabSds = new float[BIN_COUNT * LANE_COUNT];

  /** The log sd² at the centre of bin 0. */
  private final double minLogVariance;

  private final double binWidth;

  /** Creates a prior whose bins span {@code probeSds}, with every lane disabled. */
  SpikeSlabPrior(double[] probeSds) {
    DoubleSummaryStatistics range = Arrays.stream(probeSds).summaryStatistics();
    minLogVariance = 2 * Math.log(range.getMin());
    binWidth = Math.max(1e-9, (2 * Math.log(range.getMax()) - minLogVariance) / (BIN_COUNT - 1));
    Arrays.fill(nullOdds, Float.POSITIVE_INFINITY);
  }

  int getBinIndex(double probeSd) {
    return (int) Math.round((2 * Math.log(probeSd) - minLogVariance) / binWidth);
  }

  /** Sets the prior of {@code lane}: an effect follows {@code slab} with probability {@code p}. */
  void setLane(int lane, double p, Slab slab) {
    nullOdds[lane] = (float) ((1 - p) / p);
    double exponent = (slab.alpha + 1) / 2;
    double sd = Math.sqrt(slab.variance) * Math.exp(exponent * minLogVariance);
    double ratioPerBin = Math.exp(exponent * binWidth);
    for (int bin = 0; bin < BIN_COUNT; bin++, sd *= ratioPerBin) {
      slabSds[bin * LANE_COUNT + lane] = (float) Math.clamp(sd, 1e-15, 1e12);
    }
  }

  /** Makes all subsequent draws in {@code lane} 0. */
  void disableLane(int lane) {
    nullOdds[lane] = Float.POSITIVE_INFINITY;
  }

  /**
   * Returns the α and σ² that maximise the likelihood of the bootstrap sample of a chain's effects,
   * with σ² within a factor 2 of that of {@code previous} (Privé et al. 2023), or {@code previous}
   * if the sample is empty. The negative log-likelihood is convex in α and log σ², so α is found by
   * bisection on the derivative, with σ² profiled out.
   */
  Slab estimateSlab(SweepStatistics statistics, int lane, Slab previous) {
    double count = statistics.getSum(SweepStatistics.BOOTSTRAP_COUNT, lane);
    if (count == 0) {
      return previous;
    }
    double sumOfLogVariances =
        minLogVariance * count
            + binWidth * statistics.getSum(SweepStatistics.BOOTSTRAP_BIN_SUM, lane);
    double low = MIN_ALPHA;
    double high = MAX_ALPHA;
    Slab slab = previous;
    for (int iteration = 0; iteration < BISECTION_ITERATIONS; iteration++) {
      double alpha = (low + high) / 2;
      double scale = Math.exp(-(alpha + 1) * minLogVariance);
      double ratioPerBin = Math.exp(-(alpha + 1) * binWidth);
      double sumOfSquares = 0;
      double firstMoment = 0;
      for (int bin = 0; bin < BIN_COUNT; bin++, scale *= ratioPerBin) {
        double term =
            statistics.getSum(SweepStatistics.BOOTSTRAP_SQUARES_BY_BIN + bin, lane) * scale;
        sumOfSquares += term;
        firstMoment += term * (minLogVariance + binWidth * bin);
      }
      slab =
          new Slab(
              alpha,
              Math.clamp(sumOfSquares / count, previous.variance / 2, previous.variance * 2));
      if (sumOfLogVariances > firstMoment / slab.variance) {
        high = alpha;
      } else {
        low = alpha;
      }
    }
    return slab;
  }
}
