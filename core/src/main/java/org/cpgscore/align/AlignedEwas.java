package org.cpgscore.align;

import java.util.Arrays;
import java.util.OptionalDouble;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The statistics of one EWAS at the target probes that it covers. Its arrays are parallel.
 *
 * @param probeIndices the ascending indices of those probes in the target
 * @param r each probe's correlation with the trait, z / √(N − 2 + z²)
 * @param scaleSlope the slope of log(se √N) on log(the probe's SD in the target); NaN if unknown
 * @param effectsUsable whether the file's effects can serve as weights on the target's scale
 * @param topHitsOnly whether the EWAS lists only probes that were selected by p-value
 * @param hasMethylationDifferences whether the effects are usable and methylation was the response
 * @param sampleSizeEstimated whether the sample size is an estimate, because none was stated
 */
public record AlignedEwas(
    int[] probeIndices,
    SummaryStatistics stats,
    double[] r,
    double scaleSlope,
    boolean effectsUsable,
    boolean topHitsOnly,
    boolean hasMethylationDifferences,
    boolean sampleSizeEstimated) {

  private static final int MIN_PROBES_FOR_CHECKS = 30;
  private static final double MAX_TOP_HIT_P = 0.1;
  static final double MIN_SAMPLE_SIZE = 10;
  private static final double MAX_SAMPLE_SIZE = 1e8;

  /** Whether the effect estimates of the file are used as weights. */
  public enum EffectUsage {
    /** If the scale check finds them on the target's scale. */
    AUTO,
    /** Always. */
    GIVEN,
    /** Never; r / SD replaces them. */
    STANDARDISED
  }

  /**
   * What the user specified about an EWAS.
   *
   * @param sampleSize overrides the sample sizes in the file
   */
  public record Options(OptionalDouble sampleSize, EffectUsage effectUsage) {
    public static final Options DEFAULT = new Options(OptionalDouble.empty(), EffectUsage.AUTO);
  }

  /**
   * Selects the statistics of the target's probes, and checks their scale and sample size.
   *
   * @param ewasRows for each probe of {@code target}, its row in the EWAS, or −1
   */
  static AlignedEwas alignToTarget(EwasInput input, int[] ewasRows, Cohort target, RunLog log) {
    Options options = input.options();
    int[] probeIndices = Indices.filter(ewasRows.length, probe -> ewasRows[probe] >= 0);
    SummaryStatistics selected = input.stats().selectProbes(Indices.gather(ewasRows, probeIndices));
    SummaryStatistics stats =
        selected.withSampleSizes(completeSampleSizes(selected, options.sampleSize));
    boolean hasEffects = Arrays.stream(stats.effect()).anyMatch(Double::isFinite);
    if (options.effectUsage == EffectUsage.GIVEN && !hasEffects) {
      throw InputException.of(
          "%s has no effect estimates, which %s requires. Remove that setting.",
          stats.source(), Parameter.EFFECTS.withValue("given"));
    }
    EffectScale scale =
        EffectScale.inferScale(
            stats,
            target.scale(),
            Indices.gather(target.mean(), probeIndices),
            Indices.gather(target.sd(), probeIndices));
    boolean sampleSizeEstimated = Arrays.stream(stats.n()).anyMatch(Double::isNaN);
    if (sampleSizeEstimated) {
      double estimate = SampleSizeEstimator.estimateSampleSize(input.stats(), scale, log);
      stats = stats.withSampleSizes(completeSampleSizes(stats, OptionalDouble.of(estimate)));
    }
    boolean isOtherScale = scale.kind() == EffectScale.Kind.OTHER_SCALE;
    boolean isChecked = options.effectUsage == EffectUsage.AUTO && hasEffects;
    if (isChecked && isOtherScale) {
      log.addNote(
          "The effects in %s are not on the scale of the %s in %s, so"
              + " thresholding weights each probe by r / SD. Set %s to use them unchanged.",
          stats.source(),
          target.scale().plural(),
          target.matrix().name(),
          Parameter.EFFECTS.withValue("given"));
    }
    boolean effectsUsable =
        options.effectUsage == EffectUsage.GIVEN || (isChecked && !isOtherScale);
    boolean hasMethylationDifferences =
        options.effectUsage == EffectUsage.GIVEN
            ? scale.kind() != EffectScale.Kind.TRAIT_DIFFERENCE
            : effectsUsable && scale.kind() == EffectScale.Kind.METHYLATION_DIFFERENCE;
    boolean topHitsOnly =
        input.stats().getProbeCount() < MIN_PROBES_FOR_CHECKS || isTopHitsList(input.stats());
    if (topHitsOnly) {
      log.addNote("%s lists top hits only.", stats.source());
    }
    return new AlignedEwas(
        probeIndices,
        stats,
        computeCorrelations(stats),
        scale.slope(),
        effectsUsable,
        topHitsOnly,
        hasMethylationDifferences,
        sampleSizeEstimated);
  }

  /**
   * Wraps top hits that were estimated on the target's own scale, and so need no checks.
   *
   * @param stats one row for each probe of the target, in its order
   */
  public static AlignedEwas ofTopHits(SummaryStatistics stats) {
    return new AlignedEwas(
        Indices.range(stats.getProbeCount()),
        stats,
        computeCorrelations(stats),
        Double.NaN,
        true,
        true,
        false,
        false);
  }

  /** Returns whether every p-value is so small that the probes must have been selected by it. */
  public static boolean isTopHitsList(SummaryStatistics stats) {
    return Arrays.stream(stats.logP()).allMatch(logP -> logP <= Math.log(MAX_TOP_HIT_P));
  }

  public double getMedianSampleSize() {
    return Statistics.median(stats.n());
  }

  /** Returns these statistics, indexed by a target that has only the probes that they cover. */
  AlignedEwas withConsecutiveIndices() {
    return new AlignedEwas(
        Indices.range(probeIndices.length),
        stats,
        r,
        scaleSlope,
        effectsUsable,
        topHitsOnly,
        hasMethylationDifferences,
        sampleSizeEstimated);
  }

  private static double[] computeCorrelations(SummaryStatistics stats) {
    double[] z = stats.z();
    double[] r = new double[z.length];
    Arrays.setAll(r, i -> z[i] / Math.sqrt(stats.n()[i] - 2 + z[i] * z[i]));
    return r;
  }

  /** Returns a sample size for every probe, the median where it has none; all NaN if unknown. */
  private static double[] completeSampleSizes(SummaryStatistics stats, OptionalDouble override) {
    double[] knownSizes = Arrays.stream(stats.n()).filter(n -> !Double.isNaN(n)).toArray();
    double defaultSize = override.orElseGet(() -> Statistics.median(knownSizes));
    if ((override.isPresent() || knownSizes.length > 0)
        && !(defaultSize >= MIN_SAMPLE_SIZE && defaultSize <= MAX_SAMPLE_SIZE)) {
      throw InputException.of(
          "The sample size %s of %s is implausible. Set %s to the EWAS sample size, or set %s and"
              + " %s.",
          defaultSize, stats.source(), Parameter.N, Parameter.CASES, Parameter.CONTROLS);
    }
    return Arrays.stream(stats.n())
        .map(n -> override.isEmpty() && n > 3 ? n : defaultSize)
        .toArray();
  }
}
