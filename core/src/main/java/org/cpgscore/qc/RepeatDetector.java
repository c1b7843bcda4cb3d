package org.cpgscore.qc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.regression.MedianAbsoluteValue;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Links samples whose values at variable probes correlate after the leading principal components
 * (tissue, batch, ancestry, cell composition) are removed. The number of probes is bounded, so the
 * cost of comparing all pairs of samples does not grow with the matrix's rows.
 */
public final class RepeatDetector {
  private static final int MAX_CANDIDATE_COUNT = 40_000;
  private static final int MAX_PROBE_COUNT = 1024;
  private static final int MIN_PROBE_COUNT = 100;
  private static final int MIN_SAMPLE_COUNT = 10;
  private static final int MAX_COMPONENT_COUNT = 20;
  private static final int PCA_PASS_COUNT = 3;

  /**
   * k repeats form a component with up to k times a sample's variance, so a component below this
   * multiple is not removed.
   */
  private static final double MIN_COMPONENT_VARIANCE_RATIO = 6;

  /** Standardised values are clipped, so that a few shared outliers cannot link two samples. */
  private static final float MAX_ABSOLUTE_VALUE = 2.5f;

  private static final double MIN_CORRELATION = 0.5;

  /** A few unrelated tumours reach {@link #MIN_CORRELATION}, so rare links must exceed this. */
  private static final double MIN_RARE_CORRELATION = 0.65;

  private static final double MAX_RARE_FRACTION = 0.05;
  private static final double MIN_NULL_SDS = 8;
  private static final double MAX_THRESHOLD = 0.9;
  private static final int NULL_SAMPLE_COUNT = 100;
  private static final int BLOCK_SIZE = 512;

  /** Bounds the memory for links; a larger cluster is still connected through its members. */
  private static final int MAX_LINKS_PER_SAMPLE = 16;

  private record Link(int[] samples, float correlation) {}

  /** The links and the largest correlations from one block of samples to those before it. */
  private record BlockResult(List<Link> links, float[] maxCorrelations) {}

  private RepeatDetector() {}

  /** Finds the repeats in {@code cohort}, which must contain no failed arrays. */
  public static Repeats findRepeats(Cohort cohort, ExecutionContext context) {
    int sampleCount = cohort.getSampleCount();
    int[] probes = selectVariableProbes(cohort);
    if (probes.length < MIN_PROBE_COUNT || sampleCount < MIN_SAMPLE_COUNT) {
      return Repeats.notChecked(sampleCount);
    }
    List<String> sampleIds = cohort.matrix().sampleIds();
    int[] order = Indices.argsort(sampleIds);
    float[][] samples = readSamples(cohort.selectProbes(probes).selectSamples(order));
    removeComponents(samples, Indices.gather(sampleIds, order), context.withSilentLog());
    double threshold =
        Math.clamp(
            Math.tanh(MIN_NULL_SDS * estimateNullSd(samples)), MIN_CORRELATION, MAX_THRESHOLD);

    List<IndexRange> blocks = IndexRange.partition(sampleCount, BLOCK_SIZE);
    List<FloatMatrix> panels =
        blocks.stream()
            .map(block ->
                FloatMatrix.copyOf(Arrays.asList(samples).subList(block.from(), block.to())))
            .toList();
    List<Link> links = new ArrayList<>();
    double[] maxCorrelations = new double[sampleCount];
    for (BlockResult result :
        context.executor().map(blocks.size(), block -> linkBlock(panels, block, threshold))) {
      links.addAll(result.links);
      for (int i = 0; i < result.maxCorrelations.length; i++) {
        maxCorrelations[order[i]] =
            Math.clamp(result.maxCorrelations[i], maxCorrelations[order[i]], 1);
      }
    }
    long linkedCount = Arrays.stream(maxCorrelations).filter(r -> r > threshold).count();
    double finalThreshold =
        linkedCount < MAX_RARE_FRACTION * sampleCount
            ? Math.max(threshold, MIN_RARE_CORRELATION)
            : threshold;
    List<int[]> pairs =
        links.stream()
            .filter(link -> link.correlation > finalThreshold)
            .map(link -> Indices.gather(order, link.samples))
            .toList();
    // A cluster of a third of the cohort is a tissue or a batch, not an individual.
    List<int[]> clusters =
        Repeats.connectGroups(sampleIds, pairs).members().stream()
            .filter(cluster -> cluster.length > 1 && 3 * cluster.length < sampleCount)
            .toList();
    return new Repeats(clusters, maxCorrelations, finalThreshold);
  }

  /** Returns the probes with the largest SD of betas, where genotype outweighs technical noise. */
  private static int[] selectVariableProbes(Cohort cohort) {
    int[] candidates =
        Arrays.stream(Subsampler.selectByHash(cohort.matrix().probeIds(), MAX_CANDIDATE_COUNT))
            .filter(probe ->
                cohort.hasVariance(probe)
                    && 5L * cohort.missingCounts()[probe] <= cohort.getSampleCount())
            .toArray();
    double[] keys =
        Arrays.stream(candidates).mapToDouble(i -> -estimateBetaSd(cohort, i)).toArray();
    return Arrays.stream(Indices.gather(candidates, Indices.argsort(keys)))
        .limit(MAX_PROBE_COUNT)
        .toArray();
  }

  private static double estimateBetaSd(Cohort cohort, int probe) {
    double mean = cohort.mean()[probe];
    double sd = cohort.sd()[probe];
    return cohort.scale() == Scale.M
        ? (Scale.M.convert(mean + sd, Scale.BETA) - Scale.M.convert(mean - sd, Scale.BETA)) / 2
        : sd;
  }

  /** Returns a unit vector of clipped, standardised values for each sample. */
  private static float[][] readSamples(Cohort cohort) {
    float[][] samples = new float[cohort.getSampleCount()][cohort.getProbeCount()];
    float[] row = new float[samples.length];
    for (int probe = 0; probe < cohort.getProbeCount(); probe++) {
      cohort.readStandardised(probe, row, 0);
      for (int sample = 0; sample < row.length; sample++) {
        samples[sample][probe] = Math.clamp(row[sample], -MAX_ABSOLUTE_VALUE, MAX_ABSOLUTE_VALUE);
      }
    }
    removeGlobalShifts(samples, cohort);
    Arrays.stream(samples).forEach(RepeatDetector::normaliseVector);
    return samples;
  }

  /**
   * Removes each sample's offset and contrast, which low-quality arrays and impure tumours share.
   */
  private static void removeGlobalShifts(float[][] samples, Cohort cohort) {
    int probeCount = cohort.getProbeCount();
    OrthonormalBasis basis =
        OrthonormalBasis.orthonormaliseColumns(
            List.of(OrthonormalBasis.createInterceptColumn(probeCount), cohort.mean()));
    for (double[] vector : basis.getVectors()) {
      float[] direction = new float[probeCount];
      for (int probe = 0; probe < probeCount; probe++) {
        direction[probe] = (float) vector[probe];
      }
      for (float[] sample : samples) {
        double coordinate = VectorKernels.dot(sample, 0, direction, 0, probeCount);
        VectorKernels.addScaled((float) -coordinate, direction, sample);
      }
    }
  }

  /** Scales {@code values} to unit length, unless they are all 0. */
  static void normaliseVector(float[] values) {
    double norm = Math.sqrt(VectorKernels.dot(values, 0, values, 0, values.length));
    VectorKernels.centreAndScale(values, 0, values.length, 0, norm > 0 ? (float) (1 / norm) : 0);
  }

  /** Replaces each of {@code samples} by its residual, with unit length. */
  private static void removeComponents(
      float[][] samples, List<String> sampleIds, ExecutionContext context) {
    int probeCount = samples[0].length;
    MethylationMatrix matrix =
        new MethylationMatrix(
            "standardised values",
            IntStream.range(0, probeCount).mapToObj(Integer::toString).toList(),
            sampleIds,
            (probe, destination, offset) -> {
              for (int sample = 0; sample < samples.length; sample++) {
                destination[offset + sample] = samples[sample][probe];
              }
            });
    Cohort cohort = Cohort.computeMoments(matrix, Scale.RESIDUAL, context.executor());
    int maxCount = Math.min(MAX_COMPONENT_COUNT, Math.min(samples.length / 5, probeCount / 10));
    PrincipalComponents components =
        PrincipalComponents.computeComponents(
            cohort, new PrincipalComponents.Options(maxCount, false, PCA_PASS_COUNT), context);
    List<double[]> vectors = new ArrayList<>();
    double[] constant = new double[samples.length];
    Arrays.fill(constant, 1 / Math.sqrt(samples.length));
    vectors.add(constant);
    double remainingVariance = components.totalVariance();
    for (int k = 0; k < components.getComponentCount(); k++) {
      remainingVariance -= components.variances()[k];
      double variancePerSample = remainingVariance / (samples.length - k - 2);
      if (components.variances()[k] < MIN_COMPONENT_VARIANCE_RATIO * variancePerSample) {
        break;
      }
      vectors.add(components.vectors()[k]);
    }
    for (double[] vector : vectors) {
      float[] loadings = new float[probeCount];
      for (int sample = 0; sample < samples.length; sample++) {
        VectorKernels.addScaled((float) vector[sample], samples[sample], loadings);
      }
      for (int sample = 0; sample < samples.length; sample++) {
        VectorKernels.addScaled((float) -vector[sample], loadings, samples[sample]);
      }
    }
    Arrays.stream(samples).forEach(RepeatDetector::normaliseVector);
  }

  /** Estimates the SD of the correlation between unrelated samples from its MAD. */
  private static double estimateNullSd(float[][] samples) {
    int[] subset = Subsampler.selectEvenlySpaced(samples.length, NULL_SAMPLE_COUNT);
    DoubleStream.Builder builder = DoubleStream.builder();
    for (int i = 0; i < subset.length; i++) {
      for (int j = 0; j < i; j++) {
        builder.add(
            VectorKernels.dot(samples[subset[i]], 0, samples[subset[j]], 0, samples[0].length));
      }
    }
    double[] correlations = builder.build().toArray();
    double median = Statistics.median(correlations);
    return Statistics.median(Arrays.stream(correlations).map(r -> Math.abs(r - median)).toArray())
        / MedianAbsoluteValue.STANDARD_NORMAL;
  }

  private static BlockResult linkBlock(List<FloatMatrix> panels, int block, double threshold) {
    FloatMatrix columns = panels.get(block).transpose().toRowMajor();
    int width = columns.getColumnCount();
    int firstSample = block * BLOCK_SIZE;
    float[] maxCorrelations = new float[firstSample + width];
    int[] linkCounts = new int[width];
    List<Link> links = new ArrayList<>();
    float[] products = new float[BLOCK_SIZE * width];
    for (int other = 0; other <= block; other++) {
      int height = panels.get(other).getRowCount();
      MatrixMultiplier.multiply(
          panels.get(other), columns, FloatMatrix.wrap(products, height, width));
      for (int row = 0; row < height; row++) {
        int earlier = other * BLOCK_SIZE + row;
        for (int column = other == block ? row + 1 : 0; column < width; column++) {
          float r = products[row * width + column];
          int later = firstSample + column;
          maxCorrelations[earlier] = Math.max(maxCorrelations[earlier], r);
          maxCorrelations[later] = Math.max(maxCorrelations[later], r);
          if (r > threshold && linkCounts[column]++ < MAX_LINKS_PER_SAMPLE) {
            links.add(new Link(new int[] {earlier, later}, r));
          }
        }
      }
    }
    return new BlockResult(links, maxCorrelations);
  }
}
