package org.cpgscore.align;

import java.util.Arrays;
import java.util.Optional;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The scale of an EWAS's effects relative to the target, inferred from its standard errors.
 *
 * <p>A standard error is proportional to the probe's SD on the scale of the EWAS if methylation was
 * the response, and to the inverse of that SD if the trait was. Each hypothesis is scored by the
 * spread of its log residuals. Unlike a regression slope, this comparison is not attenuated by
 * heterogeneity or by differences between the SDs of the two cohorts.
 *
 * @param slope the slope of log(se √N) on log(target SD), a diagnostic; NaN if it is unknown
 * @param impliedSampleSize the sample size that the standard errors imply if the trait has SD 1;
 *     NaN if it is unknown
 */
record EffectScale(Kind kind, double slope, double impliedSampleSize) {
  /** What the effects measure. */
  enum Kind {
    /** Methylation on the target's scale, per unit of the trait. */
    METHYLATION_DIFFERENCE,
    /** The trait, per unit of methylation on the target's scale. */
    TRAIT_DIFFERENCE,
    /** Either of these on another scale of methylation. */
    OTHER_SCALE,
    /** The standard errors are too few, or do not vary. */
    UNKNOWN
  }

  private static final int MIN_PROBES = 10;

  /** Another scale must be this much more likely than the target's, under Laplace residuals. */
  private static final double MIN_LOG_LIKELIHOOD_RATIO = Math.log(100);

  /**
   * Multiplies the spread under the hypothesis of standardised methylation, which is the only one
   * whose residuals are free of the error in the target's SDs.
   */
  private static final double STANDARDISED_PENALTY = 1.5;

  /** Limits a mean beta, so that the derivative of the M-value is finite. */
  private static final double MEAN_BETA_MARGIN = 0.01;

  /** The fit of one hypothesis: the median residual, and the mean absolute deviation from it. */
  private record Fit(double offset, double spread) {
    static Fit fitOffset(double[] logSe, double[] logSd, int sign) {
      double[] residuals = new double[logSe.length];
      Arrays.setAll(residuals, k -> logSe[k] - sign * logSd[k]);
      double median = Statistics.median(residuals);
      return new Fit(
          median,
          Statistics.mean(Arrays.stream(residuals).map(r -> Math.abs(r - median)).toArray()));
    }

    Fit selectBetter(Fit other) {
      return other.spread < spread ? other : this;
    }
  }

  /**
   * Infers the scale of {@code stats}. A {@code #scale} line in the file takes precedence.
   *
   * @param targetMean the target's mean of each probe of {@code stats}
   * @param targetSd the target's SD of each probe of {@code stats}
   */
  static EffectScale inferScale(
      SummaryStatistics stats, Scale targetScale, double[] targetMean, double[] targetSd) {
    EffectScale inferred = compareHypotheses(stats, targetScale, targetMean, targetSd);
    Optional<Scale> declared =
        Scale.named(stats.metadata().getOrDefault("scale", ""))
            .filter(scale -> scale != Scale.RESIDUAL && targetScale != Scale.RESIDUAL);
    if (declared.isEmpty()) {
      return inferred;
    }
    Kind sameScaleKind =
        inferred.kind == Kind.TRAIT_DIFFERENCE ? inferred.kind : Kind.METHYLATION_DIFFERENCE;
    boolean isSameScale = (declared.get() == Scale.M) == (targetScale == Scale.M);
    return new EffectScale(
        isSameScale ? sameScaleKind : Kind.OTHER_SCALE, inferred.slope, inferred.impliedSampleSize);
  }

  private static EffectScale compareHypotheses(
      SummaryStatistics stats, Scale targetScale, double[] targetMean, double[] targetSd) {
    int[] rows =
        Indices.filter(
            stats.getProbeCount(), i -> stats.se()[i] > 0 && Double.isFinite(stats.se()[i]));
    double[] logSe = new double[rows.length];
    double[] logSd = new double[rows.length];
    double[] otherLogSd = new double[rows.length];
    for (int k = 0; k < rows.length; k++) {
      double n = stats.n()[rows[k]];
      logSe[k] = Math.log(stats.se()[rows[k]] * (Double.isNaN(n) ? 1 : Math.sqrt(n)));
      logSd[k] = Math.log(targetSd[rows[k]]);
      otherLogSd[k] = logSd[k] + Math.log(computeSdMultiplier(targetScale, targetMean[rows[k]]));
    }
    // Probes that were all scaled to one SD, or that share one SE, do not identify the scale.
    if (rows.length < MIN_PROBES || Statistics.sd(logSd) < 0.01 || Statistics.sd(logSe) < 1e-9) {
      return new EffectScale(Kind.UNKNOWN, Double.NaN, Double.NaN);
    }
    Fit methylationResponse = Fit.fitOffset(logSe, logSd, 1);
    Fit traitResponse = Fit.fitOffset(logSe, logSd, -1);
    Fit sameScale = methylationResponse.selectBetter(traitResponse);
    Fit standardised = Fit.fitOffset(logSe, logSd, 0);
    Fit otherScale =
        Fit.fitOffset(logSe, otherLogSd, 1)
            .selectBetter(Fit.fitOffset(logSe, otherLogSd, -1))
            .selectBetter(new Fit(standardised.offset, STANDARDISED_PENALTY * standardised.spread));
    boolean isOtherScale =
        rows.length * Math.log(sameScale.spread / otherScale.spread) > MIN_LOG_LIKELIHOOD_RATIO;
    Kind sameScaleKind =
        traitResponse.spread < methylationResponse.spread
            ? Kind.TRAIT_DIFFERENCE
            : Kind.METHYLATION_DIFFERENCE;
    return new EffectScale(
        isOtherScale ? Kind.OTHER_SCALE : sameScaleKind,
        Statistics.correlation(logSd, logSe) * Statistics.sd(logSe) / Statistics.sd(logSd),
        Math.exp(-2 * (isOtherScale ? otherScale : sameScale).offset));
  }

  /**
   * Returns the factor that converts a probe's SD from betas to M-values, or from M-values to
   * betas, by the delta method. Residuals have no methylation level, so their factor is 1.
   */
  private static double computeSdMultiplier(Scale scale, double mean) {
    double beta =
        Math.clamp(scale.convert(mean, Scale.BETA), MEAN_BETA_MARGIN, 1 - MEAN_BETA_MARGIN);
    double betaPerMValue = Math.log(2) * beta * (1 - beta);
    return switch (scale) {
      case BETA -> 1 / betaPerMValue;
      case PERCENT -> 0.01 / betaPerMValue;
      case M -> betaPerMValue;
      case RESIDUAL -> 1;
    };
  }
}
