package org.cpgscore.cohort;

import java.io.Serializable;
import java.util.List;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.ParallelExecutor;

/** Multiplies a cohort's matrix by many vectors, from either side, in a single pass. */
public final class CohortProjection {
  /** A block of this many floats fits in a core's private cache during multiplication. */
  private static final int VALUES_PER_BLOCK = 120_000;

  /** Sums over probes are computed per chunk, and the partial sums are added in order. */
  private static final int TARGET_CHUNK_COUNT = 16;

  private static final int CHUNK_ALIGNMENT = 512;
  private static final int MAX_CHUNK_LENGTH = 4096;

  /** Reads the rows {@code [from, to)} as a matrix backed by {@code buffer}. */
  private interface BlockReader extends Serializable {
    FloatMatrix readBlock(int from, int to, float[] buffer);
  }

  /** The weights of a range of probes, with one row per weight vector. */
  private record WeightSlice(IndexRange probes, FloatMatrix weights) implements Serializable {}

  private CohortProjection() {}

  /** Returns each sample's Σ weight × value, for each vector in {@code weights}. */
  public static List<double[]> computeScores(
      List<float[]> weights, Cohort cohort, ParallelExecutor executor) {
    List<double[]> scores =
        computeWeightedSums(weights, cohort, cohort::readCentredBlock, executor);
    executor.forEach(
        scores.size(),
        k -> {
          double meanScore = 0;
          for (int probe = 0; probe < cohort.getProbeCount(); probe++) {
            meanScore += (double) weights.get(k)[probe] * (float) cohort.mean()[probe];
          }
          VectorKernels.addScaled(
              meanScore,
              OrthonormalBasis.createInterceptColumn(cohort.getSampleCount()),
              scores.get(k));
        });
    return scores;
  }

  /** Returns each sample's Σ weight × standardised value, for each vector in {@code weights}. */
  public static List<double[]> computeStandardisedScores(
      List<float[]> weights, Cohort cohort, ParallelExecutor executor) {
    return computeWeightedSums(weights, cohort, cohort::readStandardisedBlock, executor);
  }

  private static List<double[]> computeWeightedSums(
      List<float[]> weights, Cohort cohort, BlockReader reader, ParallelExecutor executor) {
    int sampleCount = cohort.getSampleCount();
    int blockRowCount = computeBlockRowCount(sampleCount);
    double[][] scores = new double[weights.size()][sampleCount];
    executor.runPass(
        IndexRange.mapLazily(
            partitionProbes(cohort), chunk -> new WeightSlice(chunk, sliceWeights(weights, chunk))),
        () -> {
          float[] buffer = new float[blockRowCount * sampleCount];
          return slice -> {
            FloatMatrix partialSums = FloatMatrix.zeros(slice.weights.getRowCount(), sampleCount);
            int firstProbe = slice.probes.from();
            for (IndexRange block : slice.probes.partition(blockRowCount)) {
              MatrixMultiplier.multiplyAdd(
                  slice.weights.sliceColumns(block.from() - firstProbe, block.to() - firstProbe),
                  reader.readBlock(block.from(), block.to(), buffer),
                  partialSums);
            }
            return partialSums;
          };
        },
        (WeightSlice _, FloatMatrix partialSums) -> partialSums.addTo(scores));
    return List.of(scores);
  }

  /**
   * Returns a copy of the elements in range {@code probes}, with one row per vector in {@code
   * weights}.
   */
  public static FloatMatrix sliceWeights(List<float[]> weights, IndexRange probes) {
    float[] values = new float[weights.size() * probes.getLength()];
    for (int k = 0; k < weights.size(); k++) {
      System.arraycopy(
          weights.get(k), probes.from(), values, k * probes.getLength(), probes.getLength());
    }
    return FloatMatrix.wrap(values, weights.size(), probes.getLength());
  }

  /** Returns the chunks of a pass over {@code cohort}, which depend only on its probe count. */
  public static List<IndexRange> partitionProbes(Cohort cohort) {
    int probeCount = cohort.getProbeCount();
    int chunkLength =
        CHUNK_ALIGNMENT
            * Math.max(1, Math.ceilDiv(probeCount, CHUNK_ALIGNMENT * TARGET_CHUNK_COUNT));
    return IndexRange.partition(probeCount, Math.min(MAX_CHUNK_LENGTH, chunkLength));
  }

  /** Returns the number of rows of {@code sampleCount} values to multiply at a time. */
  public static int computeBlockRowCount(int sampleCount) {
    return Math.clamp(VALUES_PER_BLOCK / sampleCount / 6 * 6, 96, 516);
  }

  /**
   * Sets row k of {@code destination} to the dot products of {@code vectors[k]}, which has one
   * element per sample, with the standardised probes.
   */
  public static void projectOntoProbes(
      double[][] vectors, Cohort cohort, FloatMatrix destination, ParallelExecutor executor) {
    int blockRowCount = computeBlockRowCount(cohort.getSampleCount());
    FloatMatrix vectorMatrix = FloatMatrix.copyOf(vectors, cohort.getSampleCount()).toColumnMajor();
    executor.runPass(
        partitionProbes(cohort),
        () -> {
          float[] buffer = new float[blockRowCount * cohort.getSampleCount()];
          return chunk -> {
            FloatMatrix products = FloatMatrix.zeros(chunk.getLength(), vectorMatrix.getRowCount());
            for (IndexRange block : chunk.partition(blockRowCount)) {
              MatrixMultiplier.multiplyAdd(
                  cohort.readStandardisedBlock(block.from(), block.to(), buffer),
                  vectorMatrix.transpose(),
                  products.sliceRows(block.from() - chunk.from(), block.to() - chunk.from()));
            }
            return products.transpose().toRowMajor();
          };
        },
        (IndexRange chunk, FloatMatrix products) -> destination.putColumns(chunk.from(), products));
  }
}
