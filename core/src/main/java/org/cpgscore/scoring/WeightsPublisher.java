package org.cpgscore.scoring;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.Weights;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Indices;

/**
 * Gives weights the probe means and SDs of a cohort, without revealing who is in that cohort.
 *
 * <p>Each exact moment of n samples adds 1 / n to the squared distance d² between members and
 * others under the optimal test, whose AUC is Φ(d / √2). A budget of d² is thus worth d² n exact
 * moments. It is allocated in proportion to |weight| × SD, which minimises the imputation error.
 */
public final class WeightsPublisher {
  /** The budgets of d². Their sum limits the AUC of the optimal test to 0.61. */
  private static final double MEAN_BUDGET = 0.13;

  private static final double SD_BUDGET = 0.025;

  /** Limits the noise on probes of negligible weight, as a fraction of the mean |weight| × SD. */
  private static final double MIN_RELATIVE_IMPORTANCE = 0.1;

  private final List<String> probeIds;
  private final double[] weights;
  private final double[] sds;
  private final int sampleCount;
  private final PrivateNoise noise;

  private WeightsPublisher(Weights fitted, double[] sds, Cohort cohort) {
    probeIds = fitted.probes();
    weights = fitted.weight();
    this.sds = sds;
    sampleCount = cohort.getSampleCount();
    noise = new PrivateNoise(cohort);
  }

  /**
   * Returns {@code fitted} with protected means and SDs. The weights and the intercept are
   * unchanged, and so is the score of every sample without missing values.
   *
   * @param cohort the samples whose moments are published; it must contain every weighted probe
   */
  public static Weights createPublishableWeights(Weights fitted, Cohort cohort) {
    int[] rows = ProbeIds.matchIds(fitted.probes(), cohort.matrix().probeIds());
    WeightsPublisher publisher =
        new WeightsPublisher(fitted, Indices.gather(cohort.sd(), rows), cohort);
    return fitted.withMoments(
        publisher.protectMeans(Indices.gather(cohort.mean(), rows)), publisher.protectSds());
  }

  /** Returns the fraction of each probe's information to retain. They sum to at most d² n. */
  private double[] allocateBudget(double budget) {
    double[] fractions = new double[weights.length];
    Arrays.setAll(fractions, i -> Math.abs(weights[i]) * sds[i]);
    double minImportance =
        Math.max(
            Float.MIN_NORMAL,
            MIN_RELATIVE_IMPORTANCE * Arrays.stream(fractions).average().orElse(0));
    Arrays.setAll(fractions, i -> Math.max(minImportance, fractions[i]));
    // Water filling: each iteration redistributes what the exact probes cannot use.
    double multiplier = 0;
    for (int previousCount = -1; ; ) {
      int exactCount = 0;
      double noisyImportance = 0;
      for (double importance : fractions) {
        if (multiplier * importance >= 1) {
          exactCount++;
        } else {
          noisyImportance += importance;
        }
      }
      if (exactCount <= previousCount || exactCount == fractions.length) {
        break;
      }
      previousCount = exactCount;
      multiplier = Math.max(multiplier, (budget * sampleCount - exactCount) / noisyImportance);
    }
    VectorKernels.scale(fractions, multiplier);
    Arrays.setAll(fractions, i -> Math.min(1, fractions[i]));
    return fractions;
  }

  /** Adds unbiased noise. Clamping it to the scale's range would bias sums over many probes. */
  private double[] protectMeans(double[] means) {
    double[] fractions = allocateBudget(MEAN_BUDGET);
    double[] errors = new double[means.length];
    double[] covariances = new double[means.length];
    for (int i = 0; i < means.length; i++) {
      double standardError = sds[i] / Math.sqrt(sampleCount);
      errors[i] = standardError * noise.drawNoise(probeIds.get(i), 0, fractions[i]);
      covariances[i] = weights[i] * standardError * standardError * (1 / fractions[i] - 1);
    }
    // Conditioning on Σ weight × error = 0 reveals one number, the mean score, as an intercept
    // does.
    double scoreErrorVariance = VectorKernels.dot(weights, covariances);
    if (scoreErrorVariance > 0 && MEAN_BUDGET * sampleCount >= 2) {
      VectorKernels.addScaled(
          -VectorKernels.dot(weights, errors) / scoreErrorVariance, covariances, errors);
    }
    VectorKernels.addScaled(1, means, errors);
    return errors;
  }

  /**
   * Adds noise to each log SD and shrinks it towards its regression on log |weight|, which is
   * public. The noisy probes are then rescaled to retain their part of the score's variance.
   */
  private double[] protectSds() {
    int[] indices = Indices.filter(sds.length, i -> sds[i] > 0 && weights[i] != 0);
    double[] logSds = Arrays.stream(indices).mapToDouble(i -> Math.log(sds[i])).toArray();
    double[] expected =
        fitLine(
            Arrays.stream(indices).mapToDouble(i -> Math.log(Math.abs(weights[i]))).toArray(),
            logSds);
    VectorKernels.addScaled(-1, expected, logSds);
    double samplingVariance = 0.5 / sampleCount;
    double priorVariance = VectorKernels.dot(logSds, logSds) / logSds.length;
    double[] fractions = allocateBudget(SD_BUDGET);
    double[] published = new double[sds.length];
    double[] shrinkages = new double[sds.length];
    double trueVariance = 0;
    double publishedVariance = 0;
    for (int k = 0; k < indices.length; k++) {
      int i = indices[k];
      double noiseVariance = samplingVariance * (1 / fractions[i] - 1);
      shrinkages[i] = noiseVariance > 0 ? noiseVariance / (priorVariance + noiseVariance) : 0;
      double error =
          Math.sqrt(samplingVariance) * noise.drawNoise(probeIds.get(i), 1, fractions[i]);
      published[i] = Math.exp(expected[k] + (1 - shrinkages[i]) * (logSds[k] + error));
      double factor = shrinkages[i] * weights[i] * weights[i];
      trueVariance += factor * sds[i] * sds[i];
      publishedVariance += factor * published[i] * published[i];
    }
    double excess = publishedVariance > 0 ? trueVariance / publishedVariance - 1 : 0;
    Arrays.setAll(published, i -> published[i] * Math.sqrt(1 + shrinkages[i] * excess));
    return published;
  }

  /** Returns the fitted values of the regression of {@code y} on {@code x}. */
  private static double[] fitLine(double[] x, double[] y) {
    double meanX = Arrays.stream(x).average().orElse(0);
    double meanY = Arrays.stream(y).average().orElse(0);
    double[] centred = Arrays.stream(x).map(value -> value - meanX).toArray();
    // The ridge of 1 keeps the slope finite if all weights have the same magnitude.
    double slope = VectorKernels.dot(centred, y) / (1 + VectorKernels.dot(centred, centred));
    return Arrays.stream(centred).map(value -> meanY + slope * value).toArray();
  }
}
