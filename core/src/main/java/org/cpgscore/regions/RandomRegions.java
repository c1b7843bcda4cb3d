package org.cpgscore.regions;

import java.util.SplittableRandom;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/** The null model of Sandås et al. 2025: TAD-sized blocks of randomly drawn probes. */
public final class RandomRegions {
  private static final double BLOCK_COUNT_MEAN = 2880;
  private static final double BLOCK_COUNT_SD = 144;
  private static final double MEDIAN_BLOCK_SIZE = 82;
  private static final double LOG_BLOCK_SIZE_SD = 0.7;

  /** The paper's 2,880 TADs contained 118 probes on average. */
  private static final double PAPER_PROBE_COUNT = BLOCK_COUNT_MEAN * 118;

  private RandomRegions() {}

  /**
   * Assigns every probe to a random block. The block count and the block sizes are each scaled by
   * the square root of the ratio of {@code probeCount} to the paper's, so that the blocks cover all
   * probes.
   */
  public static Regions drawRegions(int probeCount, long seed) {
    SplittableRandom random = RandomStreams.createStream(seed, "random regions", 0);
    double scale = Math.sqrt(probeCount / PAPER_PROBE_COUNT);
    int blockCount =
        Math.max(
            1, (int) Math.round(scale * random.nextGaussian(BLOCK_COUNT_MEAN, BLOCK_COUNT_SD)));
    double[] cumulativeSizes = new double[blockCount];
    double totalSize = 0;
    for (int block = 0; block < blockCount; block++) {
      totalSize += MEDIAN_BLOCK_SIZE * Math.exp(LOG_BLOCK_SIZE_SD * random.nextGaussian());
      cumulativeSizes[block] = totalSize;
    }
    int[] permutation = Indices.createPermutation(probeCount, random);
    int[] labels = new int[probeCount];
    for (int i = 0, block = 0; i < probeCount; i++) {
      while ((i + 0.5) / probeCount * totalSize > cumulativeSizes[block]) {
        block++;
      }
      labels[permutation[i]] = block;
    }
    return new Regions(labels);
  }
}
