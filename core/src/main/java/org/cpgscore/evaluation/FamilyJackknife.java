package org.cpgscore.evaluation;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.apache.commons.statistics.distribution.TDistribution;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Statistics;
import org.cpgscore.stats.StudentTails;

/** The delete-one-family jackknife of correlations. An unrelated sample is a family of one. */
final class FamilyJackknife {
  /** Families are the independent units, so the minimum is the same as for unrelated samples. */
  static final int MIN_FAMILY_COUNT = ScoreOutcomePairs.MIN_SAMPLE_COUNT;

  /** A centred sum of squares below this fraction of the total is rounding error. */
  private static final double RELATIVE_TOLERANCE = 1e-10;

  /** The family of each sample, numbered from 0 without gaps. */
  private final int[] familyIndices;

  private final int familyCount;

  /** Creates the jackknife of samples whose families are identified by {@code familyLabels}. */
  FamilyJackknife(int[] familyLabels) {
    int[] distinctLabels = Arrays.stream(familyLabels).sorted().distinct().toArray();
    familyCount = distinctLabels.length;
    familyIndices =
        Arrays.stream(familyLabels)
            .map(label -> Arrays.binarySearch(distinctLabels, label))
            .toArray();
  }

  boolean hasEnoughFamilies() {
    return familyCount >= MIN_FAMILY_COUNT;
  }

  boolean hasRelatedSamples() {
    return familyCount < familyIndices.length;
  }

  /**
   * Estimates cov(x, y) / (sd(x) sd(reference)): the correlation if {@code reference} is {@code y},
   * and the semipartial correlation if {@code x} and {@code y} are residuals and {@code reference}
   * is the response. To first order, refitting the covariates would not change the replicates.
   *
   * @param x centred, like {@code y} and {@code reference}
   * @param rank the rank of the design from which {@code x} and {@code y} are residuals
   */
  CorrelationEstimate estimateCorrelation(double[] x, double[] y, double[] reference, int rank) {
    double[] xy = computeCrossProducts(x, y);
    double[] xx = computeCrossProducts(x, x);
    double[] yy = computeCrossProducts(reference, reference);
    double[] correlations = new double[familyCount + 1];
    for (int i = 0; i <= familyCount; i++) {
      boolean hasVariance =
          xx[i] > RELATIVE_TOLERANCE * xx[familyCount]
              && yy[i] > RELATIVE_TOLERANCE * yy[familyCount];
      correlations[i] = hasVariance ? Math.clamp(xy[i] / Math.sqrt(xx[i] * yy[i]), -1, 1) : 0;
    }
    double[] deviations =
        Arrays.stream(correlations, 0, familyCount).map(CorrelationEstimate::toFisherZ).toArray();
    double mean = Statistics.mean(deviations);
    // Residuals vary less than errors, by the fraction of the degrees of freedom that remain.
    double varianceFactor = (familyCount - 1.0) / familyCount * (x.length - 1) / (x.length - rank);
    double scale = hasEnoughFamilies() ? Math.sqrt(varianceFactor) : Double.NaN;
    Arrays.setAll(deviations, i -> scale * (deviations[i] - mean));
    return new CorrelationEstimate(correlations[familyCount], deviations);
  }

  /** Returns the centred sum of products without each family, followed by that of all samples. */
  private double[] computeCrossProducts(double[] x, double[] y) {
    double[][] sums = new double[4][familyCount + 1];
    for (int i = 0; i < x.length; i++) {
      int family = familyIndices[i];
      sums[0][family]++;
      sums[1][family] += x[i];
      sums[2][family] += y[i];
      sums[3][family] += x[i] * y[i];
    }
    for (double[] values : sums) {
      double total = Arrays.stream(values).sum();
      Arrays.setAll(values, family -> total - values[family]);
    }
    double[] products = new double[familyCount + 1];
    Arrays.setAll(products, i -> sums[3][i] - sums[1][i] * sums[2][i] / sums[0][i]);
    return products;
  }

  /**
   * A signed correlation with its sampling error. Intervals are computed for Fisher's z and then
   * squared, so that an interval for R² starts at 0 whenever the sign is uncertain.
   *
   * @param deviations one per family, whose squares sum to the variance of z; NaN if not estimable
   */
  record CorrelationEstimate(double r, double[] deviations) {
    static final CorrelationEstimate UNKNOWN =
        new CorrelationEstimate(Double.NaN, new double[] {Double.NaN});

    private static final double MAX_CORRELATION = 1 - 1e-15;
    private static final int ELLIPSE_POINT_COUNT = 360;

    static double toFisherZ(double r) {
      double bounded = Math.clamp(r, -MAX_CORRELATION, MAX_CORRELATION);
      return (Math.log1p(bounded) - Math.log1p(-bounded)) / 2;
    }

    /** Returns the standard error of z. */
    double computeStandardError() {
      return Math.sqrt(VectorKernels.dot(deviations, deviations));
    }

    /**
     * Returns Satterthwaite's degrees of freedom of the variance, which are few if a few families,
     * such as the cases of a rare trait, dominate it.
     */
    private double computeDegreesOfFreedom() {
      double variance = VectorKernels.dot(deviations, deviations);
      double fourthMoment = Arrays.stream(deviations).map(d -> d * d * d * d).sum();
      double maximum = Math.max(1, deviations.length - 2);
      // For normal deviations, the variance of a square is two thirds of the fourth moment.
      return fourthMoment > 0 ? Math.min(maximum, 3 * variance * variance / fourthMoment) : maximum;
    }

    private double computeCriticalValue() {
      return TDistribution.of(computeDegreesOfFreedom()).inverseSurvivalProbability(0.025);
    }

    /** Returns the natural log of the two-sided p-value, which accounts for relatedness. */
    double computeLogP() {
      double t = toFisherZ(r) / computeStandardError();
      return Double.isNaN(t) ? Double.NaN : StudentTails.computeLogP(t, computeDegreesOfFreedom());
    }

    Estimate estimateR() {
      double margin = computeCriticalValue() * computeStandardError();
      return new Estimate(r, Math.tanh(toFisherZ(r) - margin), Math.tanh(toFisherZ(r) + margin));
    }

    /** Returns the variance that {@code predictor}, whose correlation this is, explains. */
    Estimate estimateR2(Predictor predictor) {
      Estimate signed = estimateR();
      double first = predictor.toR2(signed.low());
      double second = predictor.toR2(signed.high());
      return new Estimate(
          predictor.toR2(r),
          signed.low() < 0 && signed.high() > 0 ? 0 : Math.min(first, second),
          Math.max(first, second));
    }

    /**
     * Returns the R² of {@code predictor} minus that of {@code otherPredictor} in the same samples.
     * The limits are the extremes of the difference on the joint confidence ellipse of the two z
     * values: a profile interval, which unlike the delta method remains valid near R² = 0.
     */
    Estimate estimateR2Difference(
        Predictor predictor, CorrelationEstimate other, Predictor otherPredictor) {
      double difference = predictor.toR2(r) - otherPredictor.toR2(other.r);
      double se = computeStandardError();
      double otherSe = other.computeStandardError();
      if (Double.isNaN(difference + se + otherSe)) {
        return new Estimate(difference, Double.NaN, Double.NaN);
      }
      double covariance = VectorKernels.dot(deviations, other.deviations);
      double phase =
          se * otherSe > 0 ? Math.acos(Math.clamp(covariance / (se * otherSe), -1, 1)) : 0;
      double radius = Math.max(computeCriticalValue(), other.computeCriticalValue());
      DoubleSummaryStatistics range = new DoubleSummaryStatistics();
      range.accept(difference);
      for (int i = 0; i < ELLIPSE_POINT_COUNT; i++) {
        double angle = 2 * Math.PI * i / ELLIPSE_POINT_COUNT;
        double z = toFisherZ(r) + radius * se * Math.cos(angle);
        double otherZ = toFisherZ(other.r) + radius * otherSe * Math.cos(angle + phase);
        range.accept(predictor.toR2(Math.tanh(z)) - otherPredictor.toR2(Math.tanh(otherZ)));
      }
      return new Estimate(difference, range.getMin(), range.getMax());
    }
  }
}
