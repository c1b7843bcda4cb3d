package org.cpgscore.io.sumstats;

import java.util.Arrays;
import org.cpgscore.io.table.NumberColumn;
import org.cpgscore.stats.NormalTails;

/** The effect, standard error, z-score and natural log of the p-value of each row of an EWAS. */
record AssociationStatistics(double[] effect, double[] se, double[] z, double[] logP) {
  /**
   * The relative rounding error up to which a z-score is used unchanged. A p-value may have more
   * digits, but it yields the normal equivalent of the test statistic, which differs from the
   * statistic in a small study.
   */
  private static final double Z_ERROR_TOLERANCE = 0.01;

  /** Subtracted from the log of an upper bound, so that the p-value is strictly below the bound. */
  private static final double LOG_BOUND_OFFSET = 1e-6;

  /**
   * Returns the statistics of all rows, deriving missing or heavily rounded values from the most
   * precise columns.
   *
   * @param effectsAreRatios whether {@code effects} contains odds or hazard ratios, whose logarithm
   *     is the effect
   * @param logPValues values in the encoding of {@link NumberColumn#readLogP}
   * @param directions ±1 or NaN; used for rows without an effect or a z-score
   */
  static AssociationStatistics deriveFromColumns(
      NumberColumn effects,
      boolean effectsAreRatios,
      NumberColumn standardErrors,
      NumberColumn zScores,
      NumberColumn logPValues,
      NumberColumn directions) {
    AssociationStatistics result =
        new AssociationStatistics(
            effects.toArray(), standardErrors.toArray(), zScores.toArray(), logPValues.toArray());
    double minLogP =
        Arrays.stream(result.logP)
            .filter(logP -> logP > Double.NEGATIVE_INFINITY && logP < 0)
            .min()
            .orElse(Math.log(Double.MIN_VALUE));
    for (int i = 0; i < result.z.length; i++) {
      double effectError = effects.estimateRelativeError(result.effect[i]);
      if (effectsAreRatios) {
        result.effect[i] = Math.log(result.effect[i]);
        effectError /= Math.abs(result.effect[i]);
      }
      if (!(result.se[i] > 0)) {
        result.se[i] = Double.NaN;
      }
      double zError =
          Double.isNaN(result.z[i]) ? Double.NaN : zScores.estimateRelativeError(result.z[i]);
      double quotientError = effectError + standardErrors.estimateRelativeError(result.se[i]);
      if (!(zError <= Z_ERROR_TOLERANCE)
          && !Double.isNaN(quotientError)
          && !(zError <= quotientError)) {
        result.z[i] = result.effect[i] / result.se[i];
        zError = quotientError;
      }
      result.reconcileZAndP(i, zError, logPValues, minLogP, directions.get(i));
      if (Double.isNaN(result.effect[i])) {
        result.effect[i] = result.z[i] * result.se[i];
      } else if (Double.isNaN(result.se[i]) && result.effect[i] != 0 && result.z[i] != 0) {
        result.se[i] = Math.abs(result.effect[i] / result.z[i]);
      }
    }
    return result;
  }

  /** Derives z from p in row {@code i} if p is more precise, or p from z if p is not exact. */
  private void reconcileZAndP(
      int i, double zError, NumberColumn logPValues, double minLogP, double direction) {
    boolean hasExactP = logP[i] <= 0 && logP[i] > Double.NEGATIVE_INFINITY;
    if (hasExactP) {
      if (zError <= Z_ERROR_TOLERANCE) {
        return;
      }
      double absoluteZ = NormalTails.computeZ(logP[i]);
      double pError = logPValues.estimateLogPError(logP[i]);
      // |d log p / d log z| is approximately z (z + 0.8) for all z.
      if (!(zError <= pError / (absoluteZ * (absoluteZ + 0.8)))) {
        z[i] = absoluteZ * getSign(i, direction);
      }
    } else if (!Double.isNaN(z[i])) {
      double logPFromZ = NormalTails.computeLogP(z[i]);
      logP[i] = logP[i] > 0 ? Math.min(logPFromZ, -logP[i] - LOG_BOUND_OFFSET) : logPFromZ;
    } else if (!Double.isNaN(logP[i])) {
      // A p-value of 0 is only known to be the smallest, so it becomes half of the file's minimum.
      logP[i] = logP[i] > 0 ? -logP[i] - LOG_BOUND_OFFSET : minLogP - Math.log(2);
      z[i] = NormalTails.computeZ(logP[i]) * getSign(i, direction);
    }
  }

  /** Returns the direction of row {@code i}: ±1, 0 if the effect was rounded to 0, or NaN. */
  private double getSign(int i, double direction) {
    double sign = Math.signum(Double.isNaN(z[i]) || z[i] == 0 ? effect[i] : z[i]);
    return Double.isNaN(sign) ? direction : sign;
  }
}
