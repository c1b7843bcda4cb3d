package org.cpgscore.methods.ldpred2;

import java.util.function.DoubleUnaryOperator;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.PoissonDistribution;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/**
 * Shuffled quantiles of the three distributions that a sweep samples from. For each probe, the
 * chains read consecutive entries from a random offset, so one random number serves all chains.
 * Within a chain the variates are independent. Uniform variates are exact, because the sampler adds
 * a random fraction of the quantile spacing; the others have {@link #SIZE} equally likely values.
 *
 * @param uniform variates on [0, 1)
 * @param normal standard normal variates
 * @param poisson Poisson variates with mean 1
 */
record RandomVariateTable(float[] uniform, float[] normal, float[] poisson) {
  /** The number of random bits that select an offset. */
  static final int OFFSET_BITS = 12;

  static final int SIZE = 1 << OFFSET_BITS;

  static RandomVariateTable generate(long seed) {
    NormalDistribution normal = NormalDistribution.of(0, 1);
    PoissonDistribution poisson = PoissonDistribution.of(1);
    double halfSpacing = 0.5 / SIZE;
    return new RandomVariateTable(
        shuffleQuantiles(p -> p, seed, 0),
        shuffleQuantiles(p -> normal.inverseCumulativeProbability(p + halfSpacing), seed, 1),
        shuffleQuantiles(p -> poisson.inverseCumulativeProbability(p + halfSpacing), seed, 2));
  }

  /** The first entries are repeated at the end, so a read of all lanes may start at any offset. */
  private static float[] shuffleQuantiles(
      DoubleUnaryOperator quantileFunction, long seed, int streamIndex) {
    int[] permutation =
        Indices.createPermutation(
            SIZE, RandomStreams.createStream(seed, "ldpred2 draws", streamIndex));
    float[] table = new float[SIZE + SpikeSlabPrior.LANE_COUNT];
    for (int i = 0; i < table.length; i++) {
      table[i] = (float) quantileFunction.applyAsDouble((double) permutation[i % SIZE] / SIZE);
    }
    return table;
  }
}
