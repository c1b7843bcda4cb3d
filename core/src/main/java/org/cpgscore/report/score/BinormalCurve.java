package org.cpgscore.report.score;

import java.util.Arrays;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.cpgscore.evaluation.RocCurve;

/**
 * A smooth ROC curve whose area is the empirical AUC. The steps of an empirical curve would reveal
 * the status of every sample in order of score.
 */
record BinormalCurve(double intercept, double slope) {
  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);
  private static final double MAX_AUC = 0.9999;
  private static final double MAX_SLOPE = 3;

  /** Fits the slope as the ratio of the SDs of the controls' and the cases' normal scores. */
  static BinormalCurve fitCurve(RocCurve roc) {
    double[] sensitivities = roc.sensitivities();
    double[] falsePositiveRates = Arrays.stream(roc.specificities()).map(s -> 1 - s).toArray();
    // Ranks in a mixture of equal parts make the slope independent of the prevalence.
    double[] normalScores = new double[sensitivities.length];
    for (int i = 1; i < normalScores.length; i++) {
      normalScores[i] =
          NORMAL.inverseCumulativeProbability(
              (sensitivities[i - 1]
                      + sensitivities[i]
                      + falsePositiveRates[i - 1]
                      + falsePositiveRates[i])
                  / 4);
    }
    double ratio =
        computeSd(normalScores, falsePositiveRates) / computeSd(normalScores, sensitivities);
    double slope = Double.isNaN(ratio) ? 1 : Math.clamp(ratio, 1 / MAX_SLOPE, MAX_SLOPE);
    double auc = Math.clamp(roc.auc().value(), 1 - MAX_AUC, MAX_AUC);
    return new BinormalCurve(
        NORMAL.inverseCumulativeProbability(auc) * Math.hypot(1, slope), slope);
  }

  private static double computeSd(double[] values, double[] cumulativeFractions) {
    double sum = 0;
    double sumOfSquares = 0;
    for (int i = 1; i < values.length; i++) {
      double weight = cumulativeFractions[i] - cumulativeFractions[i - 1];
      sum += weight * values[i];
      sumOfSquares += weight * values[i] * values[i];
    }
    return Math.sqrt(Math.max(0, sumOfSquares - sum * sum));
  }

  double computeSensitivity(double falsePositiveRate) {
    return NORMAL.cumulativeProbability(
        intercept + slope * NORMAL.inverseCumulativeProbability(falsePositiveRate));
  }
}
