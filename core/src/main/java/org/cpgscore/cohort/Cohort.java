package org.cpgscore.cohort;

import java.io.Serializable;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;

/**
 * A methylation matrix with per-probe moments. Missing values are mean-imputed throughout.
 *
 * @param mean each probe's mean, or NaN if all its values are missing
 * @param sd each probe's standard deviation after imputation
 * @param missingCounts each probe's number of missing values
 */
public record Cohort(
    MethylationMatrix matrix, Scale scale, double[] mean, double[] sd, int[] missingCounts)
    implements Serializable {
  private static final int PROBES_PER_CHUNK = 512;

  private record Moments(double[] mean, double[] sd, int[] missingCounts) implements Serializable {}

  /**
   * Computes the moments of all probes in one pass, and rejects values that are invalid on {@code
   * scale}.
   */
  public static Cohort computeMoments(
      MethylationMatrix matrix, Scale scale, ParallelExecutor executor) {
    int probeCount = matrix.getProbeCount();
    Cohort cohort =
        new Cohort(
            matrix, scale, new double[probeCount], new double[probeCount], new int[probeCount]);
    executor.runPass(
        IndexRange.partition(probeCount, PROBES_PER_CHUNK),
        () -> range -> computeChunkMoments(matrix, scale, range),
        (IndexRange range, Moments moments) -> {
          System.arraycopy(moments.mean, 0, cohort.mean, range.from(), range.getLength());
          System.arraycopy(moments.sd, 0, cohort.sd, range.from(), range.getLength());
          System.arraycopy(
              moments.missingCounts, 0, cohort.missingCounts, range.from(), range.getLength());
        });
    return cohort;
  }

  private static Moments computeChunkMoments(
      MethylationMatrix matrix, Scale scale, IndexRange range) {
    int sampleCount = matrix.getSampleCount();
    int probeCount = range.getLength();
    float[] row = new float[sampleCount];
    Moments moments =
        new Moments(new double[probeCount], new double[probeCount], new int[probeCount]);
    for (int i = 0; i < probeCount; i++) {
      matrix.readRow(range.from() + i, row, 0);
      VectorKernels.Summary summary = VectorKernels.summariseRow(row, sampleCount);
      MatrixScales.requireValuesInRange(matrix, range.from() + i, summary, scale);
      moments.mean[i] = summary.mean();
      moments.sd[i] = Math.sqrt(summary.sumOfSquares() / Math.max(1, sampleCount - 1));
      moments.missingCounts[i] = sampleCount - summary.count();
    }
    return moments;
  }

  public int getProbeCount() {
    return matrix.getProbeCount();
  }

  public int getSampleCount() {
    return matrix.getSampleCount();
  }

  public boolean hasVariance(int probe) {
    return sd[probe] > 0;
  }

  /** Returns a view of {@code probeIndices}, in that order. */
  public Cohort selectProbes(int[] probeIndices) {
    return new Cohort(
        matrix.selectProbes(probeIndices),
        scale,
        Indices.gather(mean, probeIndices),
        Indices.gather(sd, probeIndices),
        Indices.gather(missingCounts, probeIndices));
  }

  /** Returns a view of {@code sampleIndices} that retains the moments of the whole cohort. */
  public Cohort selectSamples(int[] sampleIndices) {
    return new Cohort(matrix.selectSamples(sampleIndices), scale, mean, sd, missingCounts);
  }

  /** Copies the values of {@code probe}, minus their mean, to {@code destination}. */
  public void readCentred(int probe, float[] destination, int offset) {
    matrix.readRow(probe, destination, offset);
    VectorKernels.centreAndScale(destination, offset, getSampleCount(), (float) mean[probe], 1);
  }

  /**
   * Copies the values of {@code probe}, with mean 0 and SD 1, to {@code destination}. A constant
   * probe yields zeros.
   */
  public void readStandardised(int probe, float[] destination, int offset) {
    matrix.readRow(probe, destination, offset);
    float inverseSd = hasVariance(probe) ? (float) (1 / sd[probe]) : 0;
    VectorKernels.centreAndScale(
        destination, offset, getSampleCount(), (float) mean[probe], inverseSd);
  }

  /** Returns the centred rows {@code [from, to)} as a matrix backed by {@code buffer}. */
  public FloatMatrix readCentredBlock(int from, int to, float[] buffer) {
    for (int probe = from; probe < to; probe++) {
      matrix.prefetchRow(probe + MethylationMatrix.PREFETCH_DISTANCE);
      readCentred(probe, buffer, (probe - from) * getSampleCount());
    }
    return FloatMatrix.wrap(buffer, to - from, getSampleCount());
  }

  /** Returns the standardised rows {@code [from, to)} as a matrix backed by {@code buffer}. */
  public FloatMatrix readStandardisedBlock(int from, int to, float[] buffer) {
    for (int probe = from; probe < to; probe++) {
      matrix.prefetchRow(probe + MethylationMatrix.PREFETCH_DISTANCE);
      readStandardised(probe, buffer, (probe - from) * getSampleCount());
    }
    return FloatMatrix.wrap(buffer, to - from, getSampleCount());
  }
}
