package org.cpgscore.methods.factor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.regression.MedianAbsoluteValue;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Decomposes the marginal effects of an EWAS as the effects of a factor model's components plus a
 * residual for each probe. The residuals are nearly independent and far less noisy than the
 * marginal effects, so each is shrunk separately. docs/genome-wide.md derives the weights.
 */
final class EffectDecomposition {
  private static final double NULL_PSEUDO_COUNT = 10;

  /** The probe counts of the sparse candidates, in ascending order. */
  private static final int[] TOP_PROBE_COUNTS = {30, 300};

  /** The half-width, in noise SDs, of the central difference of the shrinkage function. */
  private static final double DIFFERENCE_STEP = 0.2;

  /**
   * Weights for standardised probes.
   *
   * @param complete whether the weights cover both the components and the residuals
   */
  record CandidateWeights(String label, float[] weights, boolean complete) {}

  /**
   * Weights derived from the residuals only.
   *
   * @param degreesOfFreedom the sum over probes of the derivative of the shrinkage function
   */
  private record ResidualWeights(String label, float[] weights, double degreesOfFreedom) {}

  private final FactorModel model;
  private final double[] sampleSizes;
  private final double[] uniqueVariances;

  /** δ, the correlation of each component with the trait. */
  private final double[] componentEffects;

  private final double[] shrunkComponentEffects;

  /** Each probe's residual, in SDs of its noise. */
  private final double[] residualZ;

  /** The ratio, at least 1, of that noise SD to the sampling SD of the EWAS. */
  private final double inflation;

  /**
   * Decomposes an EWAS.
   *
   * @param correlations each probe's marginal correlation with the trait
   * @param sampleSizes each probe's sample size in the EWAS
   */
  EffectDecomposition(
      FactorModel model, double[] correlations, double[] sampleSizes, double medianSampleSize) {
    this.model = model;
    this.sampleSizes = sampleSizes;
    uniqueVariances = model.getUniqueVariances();
    componentEffects = model.estimateComponentEffects(correlations);
    double zScale = Math.sqrt(medianSampleSize);
    shrunkComponentEffects =
        AdaptiveShrinkage.shrinkStatistics(
            Arrays.stream(componentEffects).map(effect -> effect * zScale).toArray());
    VectorKernels.scale(shrunkComponentEffects, 1 / zScale);
    float[] fitted = model.computeImpliedCorrelations(componentEffects).getArray();
    residualZ = new double[correlations.length];
    Arrays.setAll(
        residualZ,
        j -> (correlations[j] - fitted[j]) * Math.sqrt(sampleSizes[j] / uniqueVariances[j]));
    inflation =
        Math.max(
            1,
            Statistics.median(Arrays.stream(residualZ).map(Math::abs).toArray())
                / MedianAbsoluteValue.STANDARD_NORMAL);
    VectorKernels.scale(residualZ, 1 / inflation);
  }

  /**
   * Returns the candidates in a fixed order, starting with the one that uses only the components.
   * Each set of residual weights appears twice: unmodified, which does not control the score's
   * exposure to the components and suits an EWAS that adjusted for them; and complete, with that
   * exposure replaced by the component effects estimated from the EWAS.
   *
   * @param probeSds each probe's SD in the target
   */
  List<CandidateWeights> computeCandidates(double[] probeSds) {
    List<ResidualWeights> residualSets =
        new ArrayList<>(computeResidualWeights("", j -> sampleSizes[j]));
    // With a prior on the effect per unit of methylation, the prior variance grows with the SD.
    residualSets.addAll(
        computeResidualWeights(
            ", variable first",
            j -> sampleSizes[j] * probeSds[j] * probeSds[j] * uniqueVariances[j]));
    FloatMatrix exposures =
        model.computeExposures(
            FloatMatrix.copyOf(residualSets.stream().map(ResidualWeights::weights).toList()));
    List<double[]> corrections = new ArrayList<>();
    for (int k = 0; k < residualSets.size(); k++) {
      // The weights are negatively correlated with the errors of the loadings, so Λ'w
      // underestimates
      // the exposure in new samples. By Stein's lemma the bias is δ × degrees of freedom / n.
      double[] correction = shrunkComponentEffects.clone();
      VectorKernels.addScaled(-1, exposures.copyRow(k), correction);
      VectorKernels.addScaled(
          -residualSets.get(k).degreesOfFreedom / model.getSampleCount(),
          componentEffects,
          correction);
      corrections.add(correction);
    }
    corrections.add(shrunkComponentEffects);
    List<float[]> componentWeights = model.computeFactorScoreWeights(corrections);
    List<CandidateWeights> candidates = new ArrayList<>();
    candidates.add(new CandidateWeights("no single probes", componentWeights.getLast(), false));
    for (int k = 0; k < residualSets.size(); k++) {
      ResidualWeights residual = residualSets.get(k);
      VectorKernels.addScaled(1f, residual.weights, componentWeights.get(k));
      candidates.add(new CandidateWeights(residual.label + ", alone", residual.weights, false));
      candidates.add(new CandidateWeights(residual.label, componentWeights.get(k), true));
    }
    return candidates;
  }

  /**
   * Returns the weights of the top probes, for each count up to half the probes, and of all probes.
   *
   * @param priorVariance the relative prior variance of a residual z, by probe index
   */
  private List<ResidualWeights> computeResidualWeights(
      String labelSuffix, IntToDoubleFunction priorVariance) {
    int probeCount = residualZ.length;
    double meanVariance =
        IntStream.range(0, probeCount).mapToDouble(priorVariance).sum() / probeCount;
    byte[] varianceClasses = new byte[probeCount];
    for (int j = 0; j < probeCount; j++) {
      varianceClasses[j] =
          AdaptiveShrinkage.getVarianceClass(priorVariance.applyAsDouble(j) / meanVariance);
    }
    AdaptiveShrinkage shrinkage =
        new AdaptiveShrinkage(residualZ, varianceClasses, NULL_PSEUDO_COUNT);
    float[] magnitudes = new float[probeCount];
    for (int j = 0; j < probeCount; j++) {
      magnitudes[j] =
          Math.abs((float) shrinkage.computePosteriorMean(residualZ[j], varianceClasses[j]));
    }
    int[] topCounts =
        Arrays.stream(TOP_PROBE_COUNTS).filter(count -> 2 * count <= probeCount).toArray();
    int[] topIndices =
        Indices.findLargest(magnitudes, -1, TOP_PROBE_COUNTS[TOP_PROBE_COUNTS.length - 1]);
    float[] thresholds = new float[topCounts.length + 1];
    for (int t = 0; t < topCounts.length; t++) {
      thresholds[t] = magnitudes[topIndices[topCounts[t] - 1]];
    }
    float[][] weights = new float[thresholds.length][probeCount];
    double[] differenceSums = new double[thresholds.length];
    for (int j = 0; j < probeCount; j++) {
      assignProbeWeights(j, shrinkage, varianceClasses[j], thresholds, weights, differenceSums);
    }
    List<ResidualWeights> residualSets = new ArrayList<>();
    for (int t = 0; t < thresholds.length; t++) {
      String label = t < topCounts.length ? "top " + topCounts[t] + " probes" : "all probes";
      residualSets.add(
          new ResidualWeights(
              label + labelSuffix, weights[t], differenceSums[t] / (2 * DIFFERENCE_STEP)));
    }
    return residualSets;
  }

  /**
   * Sets the weight of probe {@code j} for each of the descending {@code thresholds} that its
   * posterior mean reaches, and adds the central difference of that mean to {@code differenceSums}.
   */
  private void assignProbeWeights(
      int j,
      AdaptiveShrinkage shrinkage,
      byte varianceClass,
      float[] thresholds,
      float[][] weights,
      double[] differenceSums) {
    float lower =
        (float) shrinkage.computePosteriorMean(residualZ[j] - DIFFERENCE_STEP, varianceClass);
    float mean = (float) shrinkage.computePosteriorMean(residualZ[j], varianceClass);
    float upper =
        (float) shrinkage.computePosteriorMean(residualZ[j] + DIFFERENCE_STEP, varianceClass);
    float maxMagnitude = Math.max(Math.abs(mean), Math.max(Math.abs(lower), Math.abs(upper)));
    for (int t = thresholds.length - 1; t >= 0 && maxMagnitude >= thresholds[t]; t--) {
      weights[t][j] =
          (float)
              (inflation
                  * applyHardThreshold(mean, thresholds[t])
                  / Math.sqrt(sampleSizes[j] * uniqueVariances[j]));
      differenceSums[t] +=
          applyHardThreshold(upper, thresholds[t]) - applyHardThreshold(lower, thresholds[t]);
    }
  }

  private static double applyHardThreshold(double value, double threshold) {
    return Math.abs(value) >= threshold ? value : 0;
  }
}
