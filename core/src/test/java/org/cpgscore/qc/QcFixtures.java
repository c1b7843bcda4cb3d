package org.cpgscore.qc;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.VectorKernels;

/** Betas with a bimodal profile and three latent factors. */
final class QcFixtures {
  private static final int FACTOR_COUNT = 3;

  private QcFixtures() {}

  /**
   * Returns a row per probe; samples with the same entry in {@code individuals} correlate at 0.8.
   */
  static float[][] simulateBetas(int probeCount, int[] individuals, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int sampleCount = individuals.length;
    double[][] factors = new double[FACTOR_COUNT][];
    Arrays.setAll(factors, _ -> drawNormals(sampleCount, random));
    float[][] rows = new float[probeCount][sampleCount];
    for (float[] row : rows) {
      double mean = 2 * random.nextGaussian();
      double[] latent = drawNormals(sampleCount, random);
      for (double[] factor : factors) {
        VectorKernels.addScaled(0.4 * random.nextGaussian(), factor, latent);
      }
      for (int i = 0; i < sampleCount; i++) {
        double logit = mean + 0.3 * (latent[individuals[i]] + 0.5 * random.nextGaussian());
        row[i] = (float) (1 / (1 + Math.exp(-logit)));
      }
    }
    return rows;
  }

  static double[] drawNormals(int count, RandomGenerator random) {
    return DoubleStream.generate(random::nextGaussian).limit(count).toArray();
  }

  static MethylationMatrix createMatrix(float[][] rows) {
    return MethylationMatrix.of(
        "betas", createIds("cg", rows.length), createIds("S", rows[0].length), rows);
  }

  private static List<String> createIds(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + (10_000_000 + i)).toList();
  }
}
