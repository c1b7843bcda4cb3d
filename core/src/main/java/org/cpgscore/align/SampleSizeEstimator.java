package org.cpgscore.align;

import java.util.Arrays;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.DegreesOfFreedom;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/** Estimates the sample size of an EWAS that does not state it. */
final class SampleSizeEstimator {
  /**
   * The limits of an estimate from standard errors, which depends on the unknown unit of the trait.
   * The lower limit is high because an underestimate inflates the correlations.
   */
  private static final double MIN_ESTIMATE = 1000;

  private static final double MAX_ESTIMATE = 20_000;
  private static final double DEFAULT_ESTIMATE = 5000;

  /** Keeps the largest squared correlation at or below 1 / (1 + this value). */
  private static final double MIN_SIZE_PER_SQUARED_Z = 2;

  private SampleSizeEstimator() {}

  /**
   * Returns the size implied by the t-tests' degrees of freedom, else by the standard errors, else
   * a typical size, and records the choice in {@code log}.
   *
   * @param stats every probe of the file
   */
  static double estimateSampleSize(SummaryStatistics stats, EffectScale scale, RunLog log) {
    double estimate = DegreesOfFreedom.inferSampleSize(stats);
    String basis = "the degrees of freedom of its p-values";
    if (!(estimate >= AlignedEwas.MIN_SAMPLE_SIZE)) {
      boolean hasImpliedSize = Double.isFinite(scale.impliedSampleSize());
      double maxSquaredZ = Arrays.stream(stats.z()).map(z -> z * z).max().orElse(0);
      estimate =
          Math.rint(
              Math.max(
                  MIN_SIZE_PER_SQUARED_Z * maxSquaredZ,
                  hasImpliedSize
                      ? Math.clamp(scale.impliedSampleSize(), MIN_ESTIMATE, MAX_ESTIMATE)
                      : DEFAULT_ESTIMATE));
      basis = hasImpliedSize ? "its standard errors" : "a typical EWAS and its largest z-score";
    }
    log.recordInterpretation(
        "Sample size of " + stats.source(),
        "not stated; estimated as %,.0f from %s",
        estimate,
        basis);
    log.addNote(
        "%s states no sample size; it was estimated as %,.0f from %s. Set %s if it is known.",
        stats.source(), estimate, basis, Parameter.N);
    return estimate;
  }
}
