package org.cpgscore.methods.ldpred2;

import org.cpgscore.linalg.VectorKernels;

/** The sufficient statistics of one sweep, with a row per statistic and a column per lane. */
final class SweepStatistics {
  /** The row of the number of non-zero effects. */
  static final int NONZERO_COUNT = 0;

  /** The row of Σβ². */
  static final int SUM_OF_SQUARES = 1;

  /** The row of the change in β'(R − I)β / 2. */
  static final int CROSS_TERM_CHANGE = 2;

  /** The row of the size of a Poisson bootstrap sample of the non-zero effects. */
  static final int BOOTSTRAP_COUNT = 3;

  /** The row of the sum of the bin indices in the bootstrap sample. */
  static final int BOOTSTRAP_BIN_SUM = 4;

  /** The first of the rows of Σβ² in the bootstrap sample, one for each bin. */
  static final int BOOTSTRAP_SQUARES_BY_BIN = 5;

  static final int SIZE =
      (BOOTSTRAP_SQUARES_BY_BIN + SpikeSlabPrior.BIN_COUNT) * SpikeSlabPrior.LANE_COUNT;

  private final double[] sums = new double[SIZE];

  /** Adds the {@link #SIZE} sums of one band, in row-major order. */
  void addBandSums(float[] bandSums) {
    VectorKernels.addScaled(1, bandSums, sums);
  }

  double getSum(int row, int lane) {
    return sums[row * SpikeSlabPrior.LANE_COUNT + lane];
  }
}
