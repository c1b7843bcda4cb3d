package org.cpgscore.methods.thresholding;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.methods.thresholding.ThresholdPath.Threshold;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * Pruning and thresholding (Chen et al. 2023, Epigenetics 18:2187172). Each threshold selects a
 * prefix of one ranked list, so a single pass over the probes scores all thresholds.
 */
public final class ThresholdingMethod implements ScoringMethod {

  public static final Citation CHEN =
      new Citation(
          "Chen J, et al. Pruning and thresholding approach for methylation risk scores in"
              + " multi-ancestry populations. Epigenetics 2023;18:2187172."
              + " doi:10.1080/15592294.2023.2187172");

  private static final int BLOCK_SIZE = 1024;

  private final PruningStrategy pruning;
  private final ThresholdOptions options;

  public ThresholdingMethod(PruningStrategy pruning, ThresholdOptions options) {
    this.pruning = pruning;
    this.options = options;
  }

  @Override
  public MethodDescriptor getDescriptor() {
    return pruning.getDescriptor();
  }

  @Override
  public MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context) {
    SummaryStatistics stats = inputs.getEwas().stats();
    int[] rankedProbes = RankedProbes.rankProbes(stats, options.getMaxThreshold());
    if (rankedProbes.length == 0) {
      throw new MethodNotApplicableException(
          "no shared probe has p < %s (%s sets larger thresholds)",
          MethodDescription.formatSetting(options.getMaxThreshold()), Parameter.THRESHOLDS);
    }
    try (RunLog.Step _ = context.log().startStep("Method " + getDescriptor().name().id(), 0)) {
      boolean[] isPruned = pruning.findPrunedRanks(rankedProbes, inputs, context.executor());
      int[] retainedProbes =
          Indices.gather(
              rankedProbes, Indices.filter(rankedProbes.length, rank -> !isPruned[rank]));
      RankedProbes ranking = new RankedProbes(Indices.gather(stats.logP(), rankedProbes), isPruned);
      boolean usesDefaults = options.thresholds().isEmpty();
      List<Threshold> path =
          usesDefaults
              ? ranking.applyDefaultThresholds()
              : ranking.applyThresholds(options.thresholds());
      Threshold bonferroni = ranking.applyThreshold(ThresholdOptions.UNTUNED_THRESHOLD);
      Threshold untuned =
          usesDefaults && bonferroni.retainedCount() > 0 ? bonferroni : path.getLast();

      double[] weights = computeWeights(inputs, retainedProbes);
      TreeSet<Integer> prefixLengths = new TreeSet<>(List.of(untuned.retainedCount()));
      path.forEach(threshold -> prefixLengths.add(threshold.retainedCount()));
      Map<Integer, double[]> scores =
          computePrefixScores(
              inputs.study().target(), retainedProbes, weights, prefixLengths, context.executor());
      return new MethodResult(
          getDescriptor(),
          path.stream()
              .map(threshold -> createCandidate(threshold, retainedProbes, weights, scores))
              .toList(),
          createCandidate(untuned, retainedProbes, weights, scores),
          pruning.appendDescription(describeThresholds(inputs.getEwas()), inputs),
          new ThresholdPath(path));
    }
  }

  private MethodDescription describeThresholds(AlignedEwas ewas) {
    String thresholds =
        options.thresholds().isEmpty()
            ? "5 × 10⁻ᵏ, for k from 2"
            : options.thresholds().stream()
                .map(MethodDescription::formatSetting)
                .collect(Collectors.joining(", "));
    String weight =
        switch (options.weight()) {
          case Z -> "z statistic";
          case EFFECT ->
              ewas.effectsUsable() ? "EWAS effect" : "standardised EWAS effect divided by its SD";
        };
    return MethodDescription.of(
        "Thresholding scores %s summed the probes with p below a threshold (%s), each weighted by"
            + " its %s.",
        CHEN, thresholds, weight);
  }

  private double[] computeWeights(MethodInputs inputs, int[] probeIndices) {
    AlignedEwas ewas = inputs.getEwas();
    if (options.weight() == ThresholdOptions.Weight.Z) {
      return Indices.gather(ewas.stats().z(), probeIndices);
    }
    if (ewas.effectsUsable()) {
      // A missing effect cannot be derived on the file's scale, so its probe has weight 0.
      return Arrays.stream(Indices.gather(ewas.stats().effect(), probeIndices))
          .map(effect -> Double.isNaN(effect) ? 0 : effect)
          .toArray();
    }

    double[] targetSd = inputs.study().target().sd();
    return Arrays.stream(probeIndices).mapToDouble(j -> ewas.r()[j] / targetSd[j]).toArray();
  }

  private static CandidateModel createCandidate(
      Threshold threshold,
      int[] probeIndices,
      double[] weights,
      Map<Integer, double[]> scoresByLength) {
    return new CandidateModel(
        "p < " + threshold.text(),
        (sum, multiplier) -> {
          for (int i = 0; i < threshold.retainedCount(); i++) {
            sum[probeIndices[i]] += multiplier * weights[i];
          }
        },
        Objects.requireNonNull(scoresByLength.get(threshold.retainedCount())));
  }

  /** Returns, for each of {@code prefixLengths}, the scores from that many leading probes. */
  private static Map<Integer, double[]> computePrefixScores(
      Cohort cohort,
      int[] probeIndices,
      double[] weights,
      SortedSet<Integer> prefixLengths,
      ParallelExecutor executor) {
    TreeSet<Integer> boundarySet = new TreeSet<>(prefixLengths);
    for (int boundary = 0; boundary < prefixLengths.last(); boundary += BLOCK_SIZE) {
      boundarySet.add(boundary);
    }
    List<Integer> boundaries = List.copyOf(boundarySet);
    double[] runningTotal = new double[cohort.getSampleCount()];
    Map<Integer, double[]> scoresByLength = new TreeMap<>();
    executor.runPass(
        IntStream.range(1, boundaries.size())
            .mapToObj(i -> new IndexRange(boundaries.get(i - 1), boundaries.get(i)))
            .toList(),
        () -> range -> sumWeightedRows(cohort, probeIndices, weights, range),
        (IndexRange range, double[] sums) -> {
          VectorKernels.addScaled(1, sums, runningTotal);
          if (prefixLengths.contains(range.to())) {
            scoresByLength.put(range.to(), runningTotal.clone());
          }
        });
    return scoresByLength;
  }

  /** Sums centred rows, in which a missing value is 0, and then adds the weighted means. */
  private static double[] sumWeightedRows(
      Cohort cohort, int[] probeIndices, double[] weights, IndexRange range) {
    float[] row = new float[cohort.getSampleCount()];
    double[] sums = new double[row.length];
    double meanScore = 0;
    for (int i = range.from(); i < range.to(); i++) {
      int prefetchIndex = Math.min(i + MethylationMatrix.PREFETCH_DISTANCE, range.to() - 1);
      cohort.matrix().prefetchRow(probeIndices[prefetchIndex]);
      cohort.readCentred(probeIndices[i], row, 0);
      VectorKernels.addScaled(weights[i], row, sums);
      meanScore += weights[i] * (float) cohort.mean()[probeIndices[i]];
    }
    for (int sample = 0; sample < sums.length; sample++) {
      sums[sample] += meanScore;
    }
    return sums;
  }
}
