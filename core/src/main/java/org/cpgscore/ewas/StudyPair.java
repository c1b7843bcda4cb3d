package org.cpgscore.ewas;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.RegularizedGamma;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/** Compares two studies at their common probes, to detect those that must not be pooled. */
public final class StudyPair {
  /** The median of the absolute value of a standard normal variable. */
  private static final double MEDIAN_ABSOLUTE_Z = 0.6745;

  private static final int MIN_PROBES_FOR_SPREAD = 100;
  private static final int MIN_PROBES_FOR_UNITS = 5;
  private static final int MIN_HITS = 3;
  private static final double MAX_DUPLICATE_P = 1e-6;
  private static final double MIN_OPPOSITE_FRACTION = 0.8;

  /** The SD of (z₁ − z₂) / √2, which is about 1 for independent studies, of a reanalysis. */
  private static final double MAX_REANALYSIS_SPREAD = 0.35;

  /** Limits the genomic control of hits, because dense true effects also inflate the median z. */
  private static final double MAX_Z_INFLATION = 1.5;

  /** The assumed mean correlation between hits, which share factors such as cell composition. */
  private static final double HIT_CORRELATION = 0.25;

  /** The number of standard errors at which the hits of one study count as evidence. */
  private static final double CRITICAL_Z = 3;

  /** The largest ratios of standard errors in one unit, at equal and at unknown sample sizes. */
  private static final double MAX_SE_RATIO = 4;

  private static final double MAX_SE_RATIO_WITHOUT_SIZES = 20;

  /** The spread of the log ratios of standard errors that suggests betas against M-values. */
  private static final double MIN_NONLINEAR_SPREAD = 0.3;

  /** Effects that differ by less than this ratio may differ by heterogeneity or selection alone. */
  private static final double MAX_EFFECT_RATIO = 1.8;

  /**
   * The properties of a study that do not depend on its partner.
   *
   * @param minHitZ the absolute z-score from which a probe is a hit
   * @param inferredSampleSize replaces missing sample sizes; NaN if it is unknown
   */
  public record Study(
      SummaryStatistics stats, boolean topHitsOnly, double minHitZ, double inferredSampleSize) {
    /** Uses the Bonferroni threshold, after genomic control unless {@code topHitsOnly}. */
    public static Study describeStudy(SummaryStatistics stats, boolean topHitsOnly) {
      double medianZ = Statistics.median(Arrays.stream(stats.z()).map(Math::abs).toArray());
      double inflation =
          topHitsOnly ? 1 : Math.clamp(medianZ / MEDIAN_ABSOLUTE_Z, 1, MAX_Z_INFLATION);
      int testCount = Math.max(1000, stats.getProbeCount());
      return new Study(
          stats,
          topHitsOnly,
          inflation * NormalTails.computeZ(Math.log(0.05 / testCount)),
          Double.isNaN(stats.n()[0]) ? DegreesOfFreedom.inferSampleSize(stats) : Double.NaN);
    }
  }

  /** A study, with its row for each common probe. */
  private record Member(Study study, int[] rows) {
    double getZ(int i) {
      return study.stats.z()[rows[i]];
    }

    double computeNormalZ(int i) {
      return Math.signum(getZ(i)) * NormalTails.computeZ(study.stats.logP()[rows[i]]);
    }

    double getEffect(int i) {
      return study.stats.effect()[rows[i]];
    }

    double getSe(int i) {
      return study.stats.se()[rows[i]];
    }

    double getSampleSize(int i) {
      double n = study.stats.n()[rows[i]];
      return Double.isNaN(n) ? study.inferredSampleSize : n;
    }

    int[] findHits() {
      return Indices.filter(rows.length, i -> Math.abs(getZ(i)) > study.minHitZ);
    }
  }

  /** A confidence interval for the ratio of the magnitudes of two studies' effects. */
  private record RatioInterval(double lower, double upper) {
    static final RatioInterval UNBOUNDED = new RatioInterval(0, Double.POSITIVE_INFINITY);

    RatioInterval invert() {
      return new RatioInterval(1 / upper, 1 / lower);
    }
  }

  private final Member first;
  private final Member second;
  private final int probeCount;

  public StudyPair(Study firstStudy, Study secondStudy) {
    int[] matches = ProbeIds.matchIds(firstStudy.stats.probeIds(), secondStudy.stats.probeIds());
    int[] firstRows = Indices.filter(matches.length, i -> matches[i] >= 0);
    first = new Member(firstStudy, firstRows);
    second = new Member(secondStudy, Indices.gather(matches, firstRows));
    probeCount = firstRows.length;
  }

  /**
   * Returns whether the results differ by far less than sampling error, with either coding of the
   * trait: they are a copy, a rounded copy or a reanalysis of the same samples.
   */
  public boolean isDuplicate() {
    return probeCount > 0 && (isDuplicate(1) || isDuplicate(-1));
  }

  private boolean isDuplicate(int sign) {
    double[] zDifferences =
        computeFiniteValues(i -> Math.abs(first.getZ(i) - sign * second.getZ(i)));
    double roundingError =
        0.05 + 0.025 * Statistics.median(computeFiniteValues(i -> Math.abs(first.getZ(i))));
    boolean isReanalysis =
        probeCount >= MIN_PROBES_FOR_SPREAD
            && !(first.study.topHitsOnly && second.study.topHitsOnly)
            && Statistics.median(zDifferences)
                < MAX_REANALYSIS_SPREAD * MEDIAN_ABSOLUTE_Z * Math.sqrt(2);
    if (isReanalysis || areImprobablySmall(zDifferences, roundingError)) {
      return true;
    }
    // Rounding the standard errors changes z, but may preserve the p-values or the effects. Equal
    // effects are no evidence if both studies are rounded coarsely.
    int[] hits = first.findHits();
    double minDifference = Math.min(findEffectResolution(first), findEffectResolution(second)) / 2;
    double[] normalDifferences =
        Arrays.stream(hits)
            .mapToDouble(i -> Math.abs(first.computeNormalZ(i) - sign * second.computeNormalZ(i)))
            .toArray();
    double[] effectDifferences =
        computeFiniteValues(i ->
            Math.max(minDifference, Math.abs(first.getEffect(i) - sign * second.getEffect(i)))
                / Math.max(first.getSe(i), second.getSe(i)));
    return (areImprobablySmall(normalDifferences, 0.05) && !hasPValueFloor(hits))
        || areImprobablySmall(effectDifferences, 0.2);
  }

  /** Returns whether most {@code hits} share a p-value, as they do if it is a software's limit. */
  private boolean hasPValueFloor(int[] hits) {
    double[] logP = Indices.gather(first.study.stats.logP(), Indices.gather(first.rows, hits));
    return Arrays.stream(logP).distinct().count() <= Math.max(1, hits.length / 2);
  }

  /** Returns the smallest positive difference between two effects; 0 if there is none. */
  private double findEffectResolution(Member member) {
    double[] effects = computeFiniteValues(member::getEffect);
    Arrays.sort(effects);
    return IntStream.range(1, effects.length)
        .mapToDouble(i -> effects[i] - effects[i - 1])
        .filter(difference -> difference > 0)
        .min()
        .orElse(0);
  }

  /**
   * Tests absolute differences, in standard errors, by Fisher's method. Between independent
   * studies, a difference is below d with a probability of at most 0.8 d.
   */
  private static boolean areImprobablySmall(double[] differences, double maxMedian) {
    if (!(Statistics.median(differences) <= maxMedian)) {
      return false;
    }
    double evidence =
        Arrays.stream(differences).map(d -> -Math.log(Math.clamp(0.8 * d, 1e-4, 1))).sum();
    return RegularizedGamma.Q.value(differences.length, evidence) < MAX_DUPLICATE_P;
  }

  /**
   * Returns whether the hits of either study replicate with the opposite sign in the other. Only
   * hits are compared, because genome-wide factors correlate the z-scores of null studies.
   */
  public boolean hasOppositeSigns() {
    return contradictsHits(first, second) || contradictsHits(second, first);
  }

  private static boolean contradictsHits(Member reference, Member other) {
    int[] hits = reference.findHits();
    double weightedSum = 0;
    double[] weights = new double[hits.length];
    double oppositeWeight = 0;
    for (int k = 0; k < hits.length; k++) {
      double product = reference.getZ(hits[k]) * other.getZ(hits[k]);
      weights[k] = Math.abs(reference.getZ(hits[k]));
      weightedSum += product;
      oppositeWeight += product < 0 ? weights[k] : 0;
    }
    return hits.length >= MIN_HITS
        && oppositeWeight >= MIN_OPPOSITE_FRACTION * Arrays.stream(weights).sum()
        && weightedSum < -CRITICAL_Z * computeSdOfSum(weights);
  }

  /** Returns the SD of the sum of the hits' z-scores with the non-negative {@code weights}. */
  private static double computeSdOfSum(double[] weights) {
    double sum = Arrays.stream(weights).sum();
    double sumOfSquares = Arrays.stream(weights).map(weight -> weight * weight).sum();
    return Math.sqrt(HIT_CORRELATION * sum * sum + (1 - HIT_CORRELATION) * sumOfSquares);
  }

  /** Returns whether the sample sizes of both studies are stated or inferred. */
  public boolean hasSampleSizes() {
    return probeCount > 0 && !Double.isNaN(first.getSampleSize(0) + second.getSampleSize(0));
  }

  /** Returns the median fold difference of the standard errors, at equal sample size if known. */
  public double computeSeFoldDifference() {
    return Math.exp(Math.abs(Statistics.median(computeLogSeRatios())));
  }

  private double[] computeLogSeRatios() {
    boolean hasSizes = hasSampleSizes();
    return computeFiniteValues(i ->
        Math.log(second.getSe(i) / first.getSe(i))
            + (hasSizes ? Math.log(second.getSampleSize(i) / first.getSampleSize(i)) / 2 : 0));
  }

  /**
   * Returns whether the effects are in different units. A unit multiplies effects and standard
   * errors alike, whereas heterogeneity changes only the effects, and the sample size or the
   * variance of the trait only the standard errors.
   */
  public boolean hasDifferentUnits() {
    double[] logRatios = computeLogSeRatios();
    if (logRatios.length < MIN_PROBES_FOR_UNITS) {
      return false;
    }
    double median = Statistics.median(logRatios);
    double seRatio = Math.exp(Math.abs(median));
    // Both ratios have the study with the larger standard errors in the numerator.
    RatioInterval effectRatio = median > 0 ? estimateEffectRatio() : estimateEffectRatio().invert();
    if (seRatio > MAX_EFFECT_RATIO && effectRatio.lower > MAX_EFFECT_RATIO) {
      return true;
    }
    boolean effectsAgree =
        effectRatio.upper < seRatio / MAX_EFFECT_RATIO && effectRatio.lower > 1 / MAX_SE_RATIO;
    double spread =
        Statistics.median(Arrays.stream(logRatios).map(r -> Math.abs(r - median)).toArray())
            / MEDIAN_ABSOLUTE_Z;
    boolean isExplainedBySize = !hasSampleSizes() && spread < MIN_NONLINEAR_SPREAD;
    return !effectsAgree
        && seRatio > (isExplainedBySize ? MAX_SE_RATIO_WITHOUT_SIZES : MAX_SE_RATIO);
  }

  /** Estimates the second study's effects over the first's, at the hits of the stronger study. */
  private RatioInterval estimateEffectRatio() {
    return first.findHits().length >= second.findHits().length
        ? regressOnHits(first, second)
        : regressOnHits(second, first).invert();
  }

  private static RatioInterval regressOnHits(Member reference, Member other) {
    int[] hits =
        Arrays.stream(reference.findHits())
            .filter(i -> Double.isFinite(reference.getEffect(i) / other.getSe(i)))
            .toArray();
    // Selection by p-value inflates the other study's effects by an unknown factor.
    if (hits.length < MIN_HITS || other.study.topHitsOnly) {
      return RatioInterval.UNBOUNDED;
    }
    double crossProduct = 0;
    double sumOfSquares = 0;
    double[] weights = new double[hits.length];
    for (int k = 0; k < hits.length; k++) {
      double expectedZ = reference.getEffect(hits[k]) / other.getSe(hits[k]);
      crossProduct += expectedZ * other.getZ(hits[k]);
      sumOfSquares += expectedZ * expectedZ;
      weights[k] = Math.abs(expectedZ);
    }
    double margin = CRITICAL_Z * computeSdOfSum(weights);
    // Hits that do not replicate at all have no ratio.
    return Math.abs(crossProduct) > margin
        ? new RatioInterval(
            (Math.abs(crossProduct) - margin) / sumOfSquares,
            (Math.abs(crossProduct) + margin) / sumOfSquares)
        : RatioInterval.UNBOUNDED;
  }

  private double[] computeFiniteValues(IntToDoubleFunction valueOfProbe) {
    return IntStream.range(0, probeCount)
        .mapToDouble(valueOfProbe)
        .filter(Double::isFinite)
        .toArray();
  }
}
