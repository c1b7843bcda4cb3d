package org.cpgscore.qc;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.qc.ArrayQuality.Status;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Detects failed arrays by comparing each sample with the cohort's median profile.
 *
 * <p>A tumour or another tissue can be as far from the profile as a failed array, above all at
 * probes that were selected for that difference. Biological differences recur and noise does not,
 * so an outlier passes if its deviations from the profile correlate with those of another sample.
 */
public final class FailedArrayDetector {
  private static final int MAX_PROBE_COUNT = 1000;
  private static final int MIN_PROBE_COUNT = 30;
  private static final int MAX_REFERENCE_COUNT = 201;
  private static final int MIN_SAMPLE_COUNT = 3;

  /** Fewer samples do not estimate a probe's median absolute deviation (MAD). */
  private static final int MIN_SAMPLES_FOR_MAD = 8;

  private static final int PROBES_PER_CHUNK = 125;
  private static final double MAX_MISSING_FRACTION = 0.5;
  private static final double MIN_CORRELATION = 0.5;

  /** Below this median correlation, the cohort has no common profile. */
  private static final double MIN_MEDIAN_CORRELATION = 0.75;

  private static final double OUTLIER_MADS = 6;
  private static final double MIN_OUTLIER_BETA_DIFFERENCE = 0.1;
  private static final double MAX_OUTLIER_FRACTION = 0.6;

  /** Residuals have no absolute scale on which to bound a biological difference. */
  private static final double MAX_RESIDUAL_OUTLIER_FRACTION = 0.7;

  /**
   * A sample that also has a low correlation with a well-defined profile fails with fewer outliers.
   */
  private static final double MAX_CONTAMINATED_OUTLIER_FRACTION = 0.4;

  private static final double MAX_CONTAMINATED_CORRELATION = 0.85;
  private static final double MIN_CONTAMINATED_DISTANCE_RATIO = 5;

  private static final double MAX_COLLAPSED_SD_RATIO = 0.35;
  private static final double MAX_COLLAPSED_OFFSET = 0.15;
  private static final double MIN_CONSTANT_SD_RATIO = 1e-3;
  private static final double MIN_NEIGHBOUR_CORRELATION = 0.35;

  /** A matrix with this many probes is not a selection of top hits. */
  private static final int GENOME_WIDE_PROBE_COUNT = 100_000;

  /** A probe's median and MAD in the reference samples; NaN if most of them have no value. */
  private record ProbeProfile(double median, double mad) {}

  /** Sums over the probes at which one sample has a value x, with the profile as y. */
  private static final class Sums {
    private double count;
    private double x;
    private double y;
    private double xx;
    private double xy;
    private double yy;
    private double stableCount;
    private double outlierCount;

    void addValue(double value, double median, double outlierLimit) {
      count++;
      x += value;
      y += median;
      xx += value * value;
      xy += value * median;
      yy += median * median;
      stableCount += Double.isNaN(outlierLimit) ? 0 : 1;
      outlierCount += Math.abs(value - median) > outlierLimit ? 1 : 0;
    }

    void addAll(Sums other) {
      count += other.count;
      x += other.x;
      y += other.y;
      xx += other.xx;
      xy += other.xy;
      yy += other.yy;
      stableCount += other.stableCount;
      outlierCount += other.outlierCount;
    }

    double computeSd() {
      return Math.sqrt(Math.max(0, xx - x * x / count) / count);
    }

    double computeSlope() {
      return (xy - x * y / count) / (yy - y * y / count);
    }

    double computeCorrelation() {
      double r = computeSlope() * Math.sqrt((yy - y * y / count) / count) / computeSd();
      return count >= MIN_PROBE_COUNT && Double.isFinite(r) ? Math.clamp(r, -1, 1) : Double.NaN;
    }
  }

  private final Scale scale;
  private final int[] referenceIndices;
  private final MethylationMatrix matrix;
  private final double[] medians;

  /** The deviation beyond which a value is an outlier; NaN for the more variable probes. */
  private final double[] outlierLimits;

  private final ParallelExecutor executor;

  private FailedArrayDetector(MethylationMatrix allProbes, Scale scale, ParallelExecutor executor) {
    this.scale = scale;
    this.executor = executor;
    referenceIndices = Subsampler.selectByHash(allProbes.sampleIds(), MAX_REFERENCE_COUNT);
    MethylationMatrix subset =
        allProbes.selectProbes(Subsampler.selectByHash(allProbes.probeIds(), MAX_PROBE_COUNT));
    List<ProbeProfile> profiles =
        executor.map(subset.getProbeCount(), probe -> computeProfile(subset.copyRow(probe)));
    int[] observed = Indices.filter(profiles.size(), i -> !Double.isNaN(profiles.get(i).median));
    matrix = subset.selectProbes(observed);
    medians = Arrays.stream(observed).mapToDouble(i -> profiles.get(i).median).toArray();
    double[] mads = Arrays.stream(observed).mapToDouble(i -> profiles.get(i).mad).toArray();
    double medianMad = Statistics.median(mads);
    double minLimit =
        scale == Scale.RESIDUAL ? OUTLIER_MADS * medianMad / 2 : MIN_OUTLIER_BETA_DIFFERENCE;
    outlierLimits =
        Arrays.stream(mads)
            .map(mad -> mad <= medianMad ? Math.max(minLimit, OUTLIER_MADS * mad) : Double.NaN)
            .toArray();
  }

  /** Returns the quality of each sample of {@code matrix}, from at most 1,000 of its probes. */
  public static List<ArrayQuality> assessArrays(
      MethylationMatrix matrix, Scale scale, ParallelExecutor executor) {
    return new FailedArrayDetector(matrix, scale, executor)
        .classifySamples(matrix.getProbeCount() >= GENOME_WIDE_PROBE_COUNT);
  }

  private double convertValue(float value) {
    return scale == Scale.RESIDUAL || scale == Scale.BETA
        ? value
        : scale.convert(value, Scale.BETA);
  }

  private ProbeProfile computeProfile(float[] row) {
    double[] values = new double[referenceIndices.length];
    int count = 0;
    for (int sample : referenceIndices) {
      if (!Float.isNaN(row[sample])) {
        values[count++] = convertValue(row[sample]);
      }
    }
    if (2 * count < values.length) {
      return new ProbeProfile(Double.NaN, Double.NaN);
    }
    double[] observed = Arrays.copyOf(values, count);
    double median = Statistics.median(observed);
    Arrays.setAll(observed, i -> Math.abs(observed[i] - median));
    return new ProbeProfile(median, Statistics.median(observed));
  }

  private Sums[] createSums() {
    return Stream.generate(Sums::new).limit(matrix.getSampleCount()).toArray(Sums[]::new);
  }

  private Sums[] sumChunk(IndexRange probes) {
    Sums[] sums = createSums();
    float[] row = new float[sums.length];
    for (int probe = probes.from(); probe < probes.to(); probe++) {
      matrix.readRow(probe, row, 0);
      for (int sample = 0; sample < row.length; sample++) {
        if (!Float.isNaN(row[sample])) {
          sums[sample].addValue(convertValue(row[sample]), medians[probe], outlierLimits[probe]);
        }
      }
    }
    return sums;
  }

  private List<ArrayQuality> classifySamples(boolean isGenomeWide) {
    Sums[] sums = createSums();
    List<IndexRange> chunks = IndexRange.partition(medians.length, PROBES_PER_CHUNK);
    for (Sums[] chunkSums : executor.map(chunks.size(), i -> sumChunk(chunks.get(i)))) {
      for (int sample = 0; sample < sums.length; sample++) {
        sums[sample].addAll(chunkSums[sample]);
      }
    }
    double medianSd = computeMedian(sums, Sums::computeSd);
    double medianCorrelation = computeMedian(sums, Sums::computeCorrelation);
    ArrayQuality[] qualities =
        Arrays.stream(sums)
            .map(sample -> classifySample(sample, medianSd, medianCorrelation))
            .toArray(ArrayQuality[]::new);
    int[] outliers =
        Indices.filter(
            sums.length,
            i ->
                qualities[i].status() == Status.NOISY
                    || (qualities[i].status() == Status.DISCORDANT && !isGenomeWide));
    for (int sample : findSamplesWithNeighbour(outliers, sums)) {
      qualities[sample] = qualities[sample].withStatus(Status.OK);
    }
    for (int sample = 0; sample < sums.length; sample++) {
      if (qualities[sample].status() == Status.OK
          && qualities[sample].missingFraction() > MAX_MISSING_FRACTION
          && (medians.length >= MIN_PROBE_COUNT || sums[sample].count == 0)) {
        qualities[sample] = qualities[sample].withStatus(Status.MISSING);
      }
    }
    return List.of(qualities);
  }

  private static double computeMedian(Sums[] sums, ToDoubleFunction<Sums> statistic) {
    return Statistics.median(
        Arrays.stream(sums).mapToDouble(statistic).filter(Double::isFinite).toArray());
  }

  private ArrayQuality classifySample(Sums sums, double medianSd, double medianCorrelation) {
    boolean hasProfile = scale != Scale.RESIDUAL && medianCorrelation >= MIN_MEDIAN_CORRELATION;
    double correlation = scale == Scale.RESIDUAL ? Double.NaN : sums.computeCorrelation();
    double outlierFraction = sums.outlierCount / sums.stableCount;
    double sdRatio = sums.computeSd() / medianSd;
    boolean isCentral = Math.abs(sums.x / sums.count - 0.5) < MAX_COLLAPSED_OFFSET;
    double maxOutlierFraction =
        scale == Scale.RESIDUAL ? MAX_RESIDUAL_OUTLIER_FRACTION : MAX_OUTLIER_FRACTION;
    if (correlation < MAX_CONTAMINATED_CORRELATION
        && 1 - correlation > MIN_CONTAMINATED_DISTANCE_RATIO * (1 - medianCorrelation)) {
      maxOutlierFraction = MAX_CONTAMINATED_OUTLIER_FRACTION;
    }
    Status status = Status.OK;
    if (sums.count >= MIN_PROBE_COUNT && matrix.getSampleCount() >= MIN_SAMPLE_COUNT) {
      if (sdRatio < MIN_CONSTANT_SD_RATIO
          || (hasProfile && isCentral && sdRatio < MAX_COLLAPSED_SD_RATIO)) {
        status = Status.COLLAPSED;
      } else if (hasProfile && correlation < MIN_CORRELATION - 1 / Math.sqrt(sums.count)) {
        status = Status.DISCORDANT;
      } else if (matrix.getSampleCount() >= MIN_SAMPLES_FOR_MAD
          && outlierFraction > maxOutlierFraction + 0.5 / Math.sqrt(sums.stableCount)) {
        status = Status.NOISY;
      }
    }
    return new ArrayQuality(status, 1 - sums.count / medians.length, correlation, outlierFraction);
  }

  /** Returns those of {@code outliers} whose deviations another sample shares. */
  private int[] findSamplesWithNeighbour(int[] outliers, Sums[] sums) {
    if (outliers.length == 0) {
      return outliers;
    }
    int[] sampleIndices =
        IntStream.concat(Arrays.stream(outliers), Arrays.stream(referenceIndices))
            .distinct()
            .toArray();
    float[][] deviations = readUnitDeviations(sampleIndices, sums);
    double threshold =
        Math.max(MIN_NEIGHBOUR_CORRELATION, Math.tanh(4.5 / Math.sqrt(medians.length)));
    List<Boolean> hasNeighbour =
        executor.map(
            outliers.length,
            i ->
                IntStream.range(0, deviations.length)
                    .anyMatch(j ->
                        j != i
                            && VectorKernels.dot(deviations[i], 0, deviations[j], 0, medians.length)
                                > threshold));
    return Indices.gather(outliers, Indices.filter(outliers.length, hasNeighbour::get));
  }

  /** Returns each sample's residuals from its regression on the profile, with unit length. */
  private float[][] readUnitDeviations(int[] sampleIndices, Sums[] sums) {
    float[][] deviations = new float[sampleIndices.length][medians.length];
    for (int probe = 0; probe < medians.length; probe++) {
      float[] row = matrix.copyRow(probe);
      for (int i = 0; i < sampleIndices.length; i++) {
        Sums sample = sums[sampleIndices[i]];
        double fitted =
            sample.x / sample.count
                + sample.computeSlope() * (medians[probe] - sample.y / sample.count);
        double deviation = convertValue(row[sampleIndices[i]]) - fitted;
        deviations[i][probe] = Double.isFinite(deviation) ? (float) deviation : 0;
      }
    }
    for (float[] values : deviations) {
      RepeatDetector.normaliseVector(values);
    }
    return deviations;
  }
}
