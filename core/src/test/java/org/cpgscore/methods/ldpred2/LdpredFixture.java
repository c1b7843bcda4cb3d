package org.cpgscore.methods.ldpred2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.runtime.ParallelExecutor;

/** Correlated probes, and their correlation matrix computed by the textbook formula. */
final class LdpredFixture {
  private static final int SAMPLE_COUNT = 40;

  private final float[][] rows;
  private final Cohort cohort;

  /** Simulates probes that follow an AR(1) process along the probe index. */
  LdpredFixture(int probeCount) {
    SplittableRandom random = new SplittableRandom(probeCount);
    rows = new float[probeCount][SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
      double value = random.nextGaussian();
      for (float[] row : rows) {
        value = 0.6 * value + 0.8 * random.nextGaussian();
        row[i] = (float) (0.5 + 0.05 * value);
      }
    }
    rows[0][1] = Float.NaN;
    MethylationMatrix matrix =
        MethylationMatrix.of(
            "betas",
            IntStream.range(0, probeCount).mapToObj(j -> "cg" + j).toList(),
            IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "S" + i).toList(),
            rows);
    try (ParallelExecutor executor = new ParallelExecutor(1)) {
      cohort = Cohort.computeMoments(matrix, Scale.BETA, executor);
    }
  }

  /** Returns consecutive blocks of the specified sizes that start at probe 0. */
  static List<int[]> createBlocks(int... sizes) {
    List<int[]> blocks = new ArrayList<>();
    int start = 0;
    for (int size : sizes) {
      blocks.add(IntStream.range(start, start + size).toArray());
      start += size;
    }
    return blocks;
  }

  /** Returns a problem with a mean LD score of 2 and an initial h² of 0.3. */
  static LdpredProblem createProblem(
      List<CorrelationBand> bands,
      double[] r,
      double[] sds,
      double[] sampleSizes,
      double maxSumOfSquares) {
    return new LdpredProblem(
        bands,
        r,
        sds,
        sampleSizes,
        r.length,
        maxSumOfSquares,
        new LdpredDiagnostics.Setup(new int[0], 2, 1, 0.3, 0.3));
  }

  /** Returns the SD at the centre of {@code bin}, if the SDs span those of all bins. */
  static double getBinSd(int bin) {
    return 0.02 * Math.exp(0.015 * bin);
  }

  CorrelationBand computeBand(List<int[]> blocks) {
    return CorrelationBand.computeCorrelations(blocks, cohort);
  }

  /** Returns the dense block-diagonal correlation matrix, by probe index. */
  double[][] computeDenseCorrelations(List<int[]> blocks) {
    double[][] centred =
        Arrays.stream(rows).map(LdpredFixture::centreAndImpute).toArray(double[][]::new);
    double[][] correlations = new double[rows.length][rows.length];
    for (int[] block : blocks) {
      for (int j : block) {
        for (int k : block) {
          correlations[j][k] =
              dot(centred[j], centred[k])
                  / Math.sqrt(dot(centred[j], centred[j]) * dot(centred[k], centred[k]));
        }
      }
    }
    return correlations;
  }

  private static double[] centreAndImpute(float[] row) {
    double[] values = IntStream.range(0, row.length).mapToDouble(i -> row[i]).toArray();
    double mean = Arrays.stream(values).filter(Double::isFinite).average().orElseThrow();
    return Arrays.stream(values).map(value -> Double.isNaN(value) ? 0 : value - mean).toArray();
  }

  static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }
}
