package org.cpgscore.correlation;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Computes correlations between probes over pairwise-complete samples. Instances are thread-safe if
 * each thread uses separate {@link ProbeBuffer}s.
 */
public final class ProbeCorrelator implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MIN_COMPLETE_PAIRS = 3;

  /**
   * A result within this distance of the cut-off is recomputed in double precision. The
   * single-precision error is far smaller.
   */
  private static final double CUTOFF_TOLERANCE = 1e-4;

  private static final int[] NO_SAMPLES = {};

  /** The correlation coefficient. */
  public enum Kind {
    PEARSON,
    SPEARMAN
  }

  /** One probe's values, preprocessed for correlation with many other probes. */
  public static final class ProbeBuffer {
    private final float[] values;

    /** The values or ranks with sum 0 and sum of squares 1; 0 where missing. */
    private final float[] normalised;

    private int[] missingIndices = NO_SAMPLES;

    private ProbeBuffer(int sampleCount) {
      values = new float[sampleCount];
      normalised = new float[sampleCount];
    }
  }

  /** The moments of a probe's normalised values over a subset of the samples. */
  private record Moments(double count, double sum, double sumOfSquares) {
    double computeCentredSumOfSquares() {
      return sumOfSquares - sum * sum / count;
    }
  }

  private final MethylationMatrix matrix;
  private final Kind kind;
  private final int[][] groups;
  private final float[][] groupMasks;

  /**
   * Creates a correlator for the rows of {@code matrix}.
   *
   * @param groups each group's sample indices, if group means are to be subtracted first
   */
  public ProbeCorrelator(MethylationMatrix matrix, Kind kind, Optional<int[][]> groups) {
    this.matrix = matrix;
    this.kind = kind;
    this.groups = groups.orElse(new int[0][]);
    groupMasks = new float[this.groups.length][matrix.getSampleCount()];
    for (int group = 0; group < groupMasks.length; group++) {
      for (int sample : this.groups[group]) {
        groupMasks[group][sample] = 1;
      }
    }
  }

  public ProbeBuffer createBuffer() {
    return new ProbeBuffer(matrix.getSampleCount());
  }

  /** Hints that {@code row} will be loaded soon. */
  public void prefetchRow(int row) {
    matrix.prefetchRow(row);
  }

  /** Reads {@code row} of the matrix and preprocesses it in {@code buffer}. */
  public void loadRow(int row, ProbeBuffer buffer) {
    int n = matrix.getSampleCount();
    matrix.readRow(row, buffer.values, 0);
    VectorKernels.Summary summary = VectorKernels.summariseRow(buffer.values, n);
    buffer.missingIndices = summary.count() == n ? NO_SAMPLES : new int[n - summary.count()];
    for (int sample = 0, missingCount = 0; missingCount < buffer.missingIndices.length; sample++) {
      if (Float.isNaN(buffer.values[sample])) {
        buffer.missingIndices[missingCount++] = sample;
      }
    }
    System.arraycopy(buffer.values, 0, buffer.normalised, 0, n);
    VectorKernels.centreAndScale(buffer.normalised, 0, n, (float) summary.mean(), 1);
    for (int group = 0; group < groups.length; group++) {
      centreGroup(buffer, group);
    }
    if (kind == Kind.SPEARMAN && summary.count() == n) {
      double[] ranks = Statistics.computeRanks(subtractGroupMeans(buffer));
      for (int sample = 0; sample < n; sample++) {
        buffer.normalised[sample] = (float) (ranks[sample] - (n + 1) / 2.0);
      }
    }
    double sumOfSquares = VectorKernels.dot(buffer.normalised, 0, buffer.normalised, 0, n);
    // If a probe varies only between groups, its residuals are rounding error.
    boolean hasVariance =
        sumOfSquares > 1e-10 * summary.sumOfSquares() && summary.sumOfSquares() > 0;
    VectorKernels.centreAndScale(
        buffer.normalised, 0, n, 0, hasVariance ? (float) (1 / Math.sqrt(sumOfSquares)) : 0);
  }

  private void centreGroup(ProbeBuffer buffer, int group) {
    float[] mask = groupMasks[group];
    float count = groups[group].length;
    for (int sample : buffer.missingIndices) {
      count -= mask[sample];
    }
    float sum = (float) VectorKernels.dot(buffer.normalised, 0, mask, 0, mask.length);
    VectorKernels.addScaled(count == 0 ? 0 : -sum / count, mask, buffer.normalised);
    for (int sample : buffer.missingIndices) {
      buffer.normalised[sample] = 0;
    }
  }

  /**
   * Returns the correlation of {@code a} and {@code b}, or 0 if either is constant or there are
   * fewer than three complete pairs.
   *
   * @param cutoff the absolute correlation near which the result must have double precision
   */
  public double computeCorrelation(ProbeBuffer a, ProbeBuffer b, double cutoff) {
    if (kind == Kind.PEARSON || a.missingIndices.length + b.missingIndices.length == 0) {
      double r = approximateCorrelation(a, b);
      if (Math.abs(Math.abs(r) - Math.abs(cutoff)) > CUTOFF_TOLERANCE) {
        return r;
      }
    }
    int[] completeIndices =
        Indices.filter(a.values.length, i -> !Float.isNaN(a.values[i] + b.values[i]));
    if (completeIndices.length < MIN_COMPLETE_PAIRS) {
      return 0;
    }
    double[] x = Indices.gather(subtractGroupMeans(a), completeIndices);
    double[] y = Indices.gather(subtractGroupMeans(b), completeIndices);
    return kind == Kind.PEARSON
        ? Statistics.correlation(x, y)
        : Statistics.correlation(Statistics.computeRanks(x), Statistics.computeRanks(y));
  }

  /**
   * Returns the correlation from one single-precision dot product, or NaN if cancellation would
   * make it inaccurate. Each probe is normalised over its non-missing samples, so its moments over
   * the complete pairs follow by subtracting the few samples that are missing in the other.
   */
  private static double approximateCorrelation(ProbeBuffer a, ProbeBuffer b) {
    Moments momentsA = computeMomentsExcluding(a, b.missingIndices);
    Moments momentsB = computeMomentsExcluding(b, a.missingIndices);
    double pairCount = momentsA.count;
    double sumOfSquaresA = momentsA.computeCentredSumOfSquares();
    double sumOfSquaresB = momentsB.computeCentredSumOfSquares();
    if (pairCount < MIN_COMPLETE_PAIRS || sumOfSquaresA < 0.1 || sumOfSquaresB < 0.1) {
      return Double.NaN;
    }
    double dotProduct = VectorKernels.dot(a.normalised, 0, b.normalised, 0, a.normalised.length);
    return (dotProduct - momentsA.sum * momentsB.sum / pairCount)
        / Math.sqrt(sumOfSquaresA * sumOfSquaresB);
  }

  private static Moments computeMomentsExcluding(ProbeBuffer buffer, int[] excludedSamples) {
    double count = buffer.normalised.length - buffer.missingIndices.length;
    double sum = 0;
    double sumOfSquares = 1;
    for (int sample : excludedSamples) {
      count -= Float.isNaN(buffer.values[sample]) ? 0 : 1;
      sum -= buffer.normalised[sample];
      sumOfSquares -= buffer.normalised[sample] * buffer.normalised[sample];
    }
    return new Moments(count, sum, sumOfSquares);
  }

  /** Returns the values of {@code buffer} minus their group means, in double precision. */
  private double[] subtractGroupMeans(ProbeBuffer buffer) {
    double[] values = new double[buffer.values.length];
    Arrays.setAll(values, sample -> buffer.values[sample]);
    for (int[] group : groups) {
      double mean =
          Arrays.stream(Indices.gather(values, group))
              .filter(value -> !Double.isNaN(value))
              .average()
              .orElse(0);
      Arrays.stream(group).forEach(sample -> values[sample] -= mean);
    }
    return values;
  }
}
