package org.cpgscore.evaluation;

import java.util.Arrays;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * A ROC curve in which a higher score always predicts a case. The first point classifies every
 * sample as a control; it is followed by one point per distinct score, in descending order.
 *
 * @param cutoffs at each point, the lowest score that is classified as a case
 */
public record RocCurve(
    double[] cutoffs, double[] sensitivities, double[] specificities, Estimate auc) {
  static final RocCurve UNKNOWN =
      new RocCurve(new double[0], new double[0], new double[0], Estimate.UNKNOWN);

  /**
   * Computes the curve of {@code scores} and its AUC.
   *
   * @param caseIndicator 1 for a case and 0 for a control; both values must occur
   * @param familyIndices the non-negative family index of each sample
   */
  static RocCurve computeCurve(double[] scores, double[] caseIndicator, int[] familyIndices) {
    int n = scores.length;
    int[] order = Indices.argsort(scores);
    double caseCount = Arrays.stream(caseIndicator).sum();
    double controlCount = n - caseCount;
    double[] cutoffs = new double[n + 1];
    double[] sensitivities = new double[n + 1];
    double[] specificities = new double[n + 1];
    cutoffs[0] = Double.POSITIVE_INFINITY;
    specificities[0] = 1;
    // DeLong's placement values: the fraction of the other class against which a sample is ranked
    // correctly, with ties counting one half.
    double[] placementValues = new double[n];
    int pointCount = 1;
    double truePositives = 0;
    for (int end = n, start = n; end > 0; end = start, pointCount++) {
      cutoffs[pointCount] = scores[order[end - 1]];
      while (start > 0 && scores[order[start - 1]] == cutoffs[pointCount]) {
        truePositives += caseIndicator[order[--start]];
      }
      sensitivities[pointCount] = truePositives / caseCount;
      specificities[pointCount] = 1 - (n - start - truePositives) / controlCount;
      for (int i = start; i < end; i++) {
        double[] otherClassRates = caseIndicator[order[i]] == 1 ? specificities : sensitivities;
        placementValues[order[i]] =
            (otherClassRates[pointCount - 1] + otherClassRates[pointCount]) / 2;
      }
    }
    return new RocCurve(
        Arrays.copyOf(cutoffs, pointCount),
        Arrays.copyOf(sensitivities, pointCount),
        Arrays.copyOf(specificities, pointCount),
        new AucEstimator(placementValues, caseIndicator).estimateAuc(familyIndices));
  }

  /**
   * Estimates the AUC with a score interval: the values from which the estimate is within 1.96 of
   * their own standard errors. The variance as a function of the AUC is Newcombe's modification of
   * Hanley and McNeil's, scaled towards the empirical variance, so that the interval approaches
   * DeLong's (Obuchowski's for families) in large samples and keeps its coverage with few cases.
   */
  static final class AucEstimator {
    /** The 97.5th percentile of the standard normal distribution. */
    static final double Z_975 = 1.959963984540054;

    /** The weight of the model variance, in families, when the empirical variance is smaller. */
    private static final double PRIOR_FAMILY_COUNT = 20;

    private static final int BISECTION_COUNT = 50;

    /**
     * An empirical variance of the AUC.
     *
     * @param minFamilyCount the number of families with a case or with a control, whichever is less
     */
    private record Variance(double value, double minFamilyCount) {}

    private final double[] placementValues;
    private final double[] caseIndicator;

    /** Indexed by status: 0 for controls and 1 for cases. */
    private final int[] sampleCounts;

    private final double auc;

    /**
     * Creates the estimator.
     *
     * @param placementValues the fraction of the other class against which each sample is ranked
     *     correctly
     */
    AucEstimator(double[] placementValues, double[] caseIndicator) {
      this.placementValues = placementValues;
      this.caseIndicator = caseIndicator;
      int[] caseIndices = Indices.filter(caseIndicator.length, i -> caseIndicator[i] == 1);
      sampleCounts = new int[] {caseIndicator.length - caseIndices.length, caseIndices.length};
      auc = Statistics.mean(Indices.gather(placementValues, caseIndices));
    }

    /** Returns the AUC, whose limits are NaN if the cases or the controls are all in one family. */
    Estimate estimateAuc(int[] familyIndices) {
      Variance clustered = computeVariance(familyIndices);
      if (clustered.minFamilyCount < 2) {
        return new Estimate(auc, Double.NaN, Double.NaN);
      }
      Variance independent = computeVariance(Indices.range(familyIndices.length));
      // Under complete separation there is no empirical variance, and relatives count as one
      // sample.
      double scale = independent.minFamilyCount / clustered.minFamilyCount;
      if (independent.value > 0) {
        double ratio = clustered.value / computeModelVariance(auc);
        double priorWeight = PRIOR_FAMILY_COUNT / (PRIOR_FAMILY_COUNT + clustered.minFamilyCount);
        double designEffect =
            Math.max(
                1, priorWeight * scale + (1 - priorWeight) * clustered.value / independent.value);
        scale = Math.max(ratio, priorWeight * designEffect + (1 - priorWeight) * ratio);
      }
      return new Estimate(auc, findLimit(0, scale), findLimit(1, scale));
    }

    private double computeModelVariance(double theta) {
      double meanCount = caseIndicator.length / 2.0;
      return theta
          * (1 - theta)
          * (1 + (meanCount - 1) * ((1 - theta) / (2 - theta) + theta / (1 + theta)))
          / ((double) sampleCounts[0] * sampleCounts[1]);
    }

    /** Returns the confidence limit between the estimate and {@code bound}, by bisection. */
    private double findLimit(double bound, double varianceScale) {
      double inside = auc;
      double outside = bound;
      for (int i = 0; i < BISECTION_COUNT; i++) {
        double middle = (inside + outside) / 2;
        if (Math.abs(middle - auc)
            < Z_975 * Math.sqrt(varianceScale * computeModelVariance(middle))) {
          inside = middle;
        } else {
          outside = middle;
        }
      }
      return inside;
    }

    /**
     * Returns Obuchowski's variance for clustered data (1997, Biometrics 53:567). For unrelated
     * samples it equals that of DeLong et al. (1988, Biometrics 44:837).
     */
    private Variance computeVariance(int[] familyIndices) {
      double[] sumsOfSquares = new double[2];
      double[] familyCounts = new double[2];
      double crossProduct = 0;
      double totalFamilyCount = 0;
      for (int[] members : Indices.groupByLabel(familyIndices)) {
        double[] deviations = new double[2];
        boolean[] hasStatus = new boolean[2];
        for (int sample : members) {
          int status = (int) caseIndicator[sample];
          deviations[status] += (placementValues[sample] - auc) / sampleCounts[status];
          hasStatus[status] = true;
        }
        for (int status = 0; status < 2; status++) {
          sumsOfSquares[status] += deviations[status] * deviations[status];
          familyCounts[status] += hasStatus[status] ? 1 : 0;
        }
        crossProduct += deviations[0] * deviations[1];
        totalFamilyCount += members.length > 0 ? 1 : 0;
      }
      double variance = 2 * crossProduct * totalFamilyCount / (totalFamilyCount - 1);
      for (int status = 0; status < 2; status++) {
        variance += sumsOfSquares[status] * familyCounts[status] / (familyCounts[status] - 1);
      }
      return new Variance(variance, Math.min(familyCounts[0], familyCounts[1]));
    }
  }
}
