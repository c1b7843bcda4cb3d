package org.cpgscore.methods.factor;

import java.util.Arrays;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Indices;

/**
 * Adaptive shrinkage (Stephens 2017): the posterior means of statistics with unit noise, under a
 * mixture of zero-mean normals that is fitted to them by EM. Statistics are counted in narrow bins,
 * so the time of the EM does not depend on their number. Instances are not thread-safe.
 */
final class AdaptiveShrinkage {
  /** A statistic's variance class multiplies its prior variances by exp((class − this) / 2). */
  static final int NEUTRAL_CLASS = 15;

  private static final int CLASS_COUNT = 2 * NEUTRAL_CLASS + 1;
  private static final int BINS_PER_UNIT = 20;

  /** Above this |z| the shrinkage is slight, so bin widths grow geometrically. */
  private static final double MAX_LINEAR_Z = 12;

  private static final double LOG_BIN_WIDTH = 0.03;
  private static final int LINEAR_BIN_COUNT = (int) (MAX_LINEAR_Z * BINS_PER_UNIT);
  private static final int BINS_PER_CLASS = LINEAR_BIN_COUNT + 160;
  private static final double MIN_VARIANCE = 0.1;
  private static final int EM_ITERATIONS = 60;

  private final double[] componentVariances;
  private final double[] mixtureWeights;

  /** The ratio of the posterior mean to z in each bin; NaN until it is first needed. */
  private final double[] shrinkageFactors = new double[CLASS_COUNT * BINS_PER_CLASS];

  /**
   * Fits the prior to {@code z}.
   *
   * @param varianceClasses the class of each statistic, from {@link #getVarianceClass}
   * @param nullPseudoCount the pseudo-count of the point mass at 0
   */
  AdaptiveShrinkage(double[] z, byte[] varianceClasses, double nullPseudoCount) {
    int[] counts = new int[shrinkageFactors.length];
    double maxSquare = 0;
    for (int j = 0; j < z.length; j++) {
      counts[getBinIndex(z[j], varianceClasses[j])]++;
      maxSquare = Math.max(maxSquare, z[j] * z[j]);
    }
    int componentCount = 3 + (int) (Math.log(Math.max(2, maxSquare / MIN_VARIANCE)) / Math.log(2));
    componentVariances = new double[componentCount];
    Arrays.setAll(componentVariances, i -> i == 0 ? 0 : Math.scalb(MIN_VARIANCE, i - 1));
    mixtureWeights = new double[componentCount];
    Arrays.setAll(mixtureWeights, i -> Math.scalb(1.0, -i));
    int[] occupiedBins = Indices.filter(counts.length, bin -> counts[bin] > 0);
    int[] occupiedCounts = Indices.gather(counts, occupiedBins);
    double[][] likelihoods =
        Arrays.stream(occupiedBins).mapToObj(this::computeLikelihoods).toArray(double[][]::new);
    for (int iteration = 0; iteration < EM_ITERATIONS; iteration++) {
      updateMixtureWeights(likelihoods, occupiedCounts, nullPseudoCount);
    }
    Arrays.fill(shrinkageFactors, Double.NaN);
  }

  /** Returns the posterior means of a small set of statistics that have a common prior. */
  static double[] shrinkStatistics(double[] z) {
    byte[] varianceClasses = new byte[z.length];
    Arrays.fill(varianceClasses, (byte) NEUTRAL_CLASS);
    AdaptiveShrinkage shrinkage = new AdaptiveShrinkage(z, varianceClasses, 1);
    return Arrays.stream(z)
        .map(value -> shrinkage.computePosteriorMean(value, NEUTRAL_CLASS))
        .toArray();
  }

  /** Returns the class whose prior variance is nearest {@code varianceRatio} times the neutral. */
  static byte getVarianceClass(double varianceRatio) {
    return (byte)
        (NEUTRAL_CLASS
            + Math.clamp(Math.round(2 * Math.log(varianceRatio)), -NEUTRAL_CLASS, NEUTRAL_CLASS));
  }

  double computePosteriorMean(double z, int varianceClass) {
    int bin = getBinIndex(z, varianceClass);
    if (Double.isNaN(shrinkageFactors[bin])) {
      shrinkageFactors[bin] = computeShrinkageFactor(bin);
    }
    return z * shrinkageFactors[bin];
  }

  private double computeShrinkageFactor(int bin) {
    double[] likelihoods = computeLikelihoods(bin);
    double numerator = 0;
    for (int i = 0; i < componentVariances.length; i++) {
      double variance = computePriorVariance(i, bin);
      numerator += mixtureWeights[i] * likelihoods[i] * variance / (1 + variance);
    }
    return numerator / Math.max(Double.MIN_NORMAL, VectorKernels.dot(mixtureWeights, likelihoods));
  }

  /** Performs one EM iteration on the bins that {@code likelihoods} and {@code counts} describe. */
  private void updateMixtureWeights(double[][] likelihoods, int[] counts, double nullPseudoCount) {
    double[] gradient = new double[mixtureWeights.length];
    for (int bin = 0; bin < counts.length; bin++) {
      double density = 0;
      for (int i = 0; i < gradient.length; i++) {
        density += mixtureWeights[i] * likelihoods[bin][i];
      }
      VectorKernels.addScaled(counts[bin] / density, likelihoods[bin], gradient);
    }
    Arrays.setAll(
        mixtureWeights, i -> mixtureWeights[i] * gradient[i] + (i == 0 ? nullPseudoCount : 0));
    VectorKernels.scale(mixtureWeights, 1 / Arrays.stream(mixtureWeights).sum());
  }

  /** Returns the likelihood of the centre of {@code bin} by component, relative to the maximum. */
  private double[] computeLikelihoods(int bin) {
    int indexInClass = bin % BINS_PER_CLASS;
    double z =
        indexInClass <= LINEAR_BIN_COUNT
            ? (double) indexInClass / BINS_PER_UNIT
            : MAX_LINEAR_Z * Math.exp((indexInClass - LINEAR_BIN_COUNT) * LOG_BIN_WIDTH);
    double[] likelihoods = new double[componentVariances.length];
    double maxLogLikelihood = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < likelihoods.length; i++) {
      double marginalVariance = 1 + computePriorVariance(i, bin);
      likelihoods[i] = -0.5 * (z * z / marginalVariance + Math.log(marginalVariance));
      maxLogLikelihood = Math.max(maxLogLikelihood, likelihoods[i]);
    }
    for (int i = 0; i < likelihoods.length; i++) {
      likelihoods[i] = Math.exp(likelihoods[i] - maxLogLikelihood);
    }
    return likelihoods;
  }

  private double computePriorVariance(int component, int bin) {
    int varianceClass = bin / BINS_PER_CLASS;
    return componentVariances[component] * Math.exp(0.5 * (varianceClass - NEUTRAL_CLASS));
  }

  private static int getBinIndex(double z, int varianceClass) {
    double magnitude = Math.abs(z);
    double position =
        magnitude < MAX_LINEAR_Z
            ? magnitude * BINS_PER_UNIT
            : LINEAR_BIN_COUNT + Math.log(magnitude / MAX_LINEAR_Z) / LOG_BIN_WIDTH;
    return varianceClass * BINS_PER_CLASS + Math.min(BINS_PER_CLASS - 1, (int) (position + 0.5));
  }
}
