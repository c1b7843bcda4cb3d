package org.cpgscore.ewas;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.Trigamma;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The scaled inverse chi-squared prior of the probes' residual variances, fitted to the mean and
 * variance of the log variances (Smyth 2004).
 *
 * @param degreesOfFreedom infinite if the variances differ by no more than sampling error, and 0 if
 *     there are fewer than two probes
 */
public record VariancePrior(double variance, double degreesOfFreedom) {
  /** Variances are raised to at least this fraction of their median, since 0 has no logarithm. */
  private static final double MIN_RELATIVE_VARIANCE = 1e-5;

  private static final int BISECTION_COUNT = 60;

  /** Estimates the prior from the probes of {@code fits} that have residual degrees of freedom. */
  public static VariancePrior estimatePrior(ProbeFits fits) {
    int[] probeIndices = Indices.filter(fits.getProbeCount(), i -> fits.degreesOfFreedom()[i] > 0);
    if (probeIndices.length < 2) {
      return new VariancePrior(0, 0);
    }
    double[] variances = Indices.gather(fits.variance(), probeIndices);
    int[] residualDegrees = Indices.gather(fits.degreesOfFreedom(), probeIndices);
    double median = Statistics.median(variances);
    Arrays.setAll(
        variances, i -> Math.max(variances[i], MIN_RELATIVE_VARIANCE * (median > 0 ? median : 1)));
    // The degrees of freedom take few distinct values, so the special functions are tabulated.
    int maxDegrees = Arrays.stream(residualDegrees).max().orElseThrow();
    double[] logBiases =
        IntStream.rangeClosed(1, maxDegrees).mapToDouble(d -> computeLogBias(d)).toArray();
    double[] logSamplingVariances =
        IntStream.rangeClosed(1, maxDegrees).mapToDouble(d -> Trigamma.value(d / 2.0)).toArray();
    double[] logVariances = new double[probeIndices.length];
    Arrays.setAll(logVariances, i -> Math.log(variances[i]) - logBiases[residualDegrees[i] - 1]);
    double excessVariance =
        Math.pow(Statistics.sd(logVariances), 2)
            - Arrays.stream(residualDegrees).mapToDouble(d -> logSamplingVariances[d - 1]).sum()
                / probeIndices.length;
    if (excessVariance <= 0) {
      return new VariancePrior(Statistics.mean(variances), Double.POSITIVE_INFINITY);
    }
    double degreesOfFreedom = 2 * invertTrigamma(excessVariance);
    return new VariancePrior(
        Math.exp(Statistics.mean(logVariances) + computeLogBias(degreesOfFreedom)),
        degreesOfFreedom);
  }

  /** Returns E[log(X / degreesOfFreedom)] for a chi-squared variable X. */
  private static double computeLogBias(double degreesOfFreedom) {
    return Digamma.value(degreesOfFreedom / 2) - Math.log(degreesOfFreedom / 2);
  }

  /** Inverts the trigamma function, which is strictly decreasing, by bisection on the log scale. */
  private static double invertTrigamma(double value) {
    double low = 1e-8;
    double high = 1e16;
    for (int i = 0; i < BISECTION_COUNT; i++) {
      double middle = Math.sqrt(low * high);
      if (Trigamma.value(middle) > value) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Returns the standard error of the effect at {@code probeIndex}, with the residual variance
   * shrunk towards this prior.
   */
  public double computeStandardError(ProbeFits fits, int probeIndex) {
    return fits.unscaledError()[probeIndex]
        * Math.sqrt(
            computePosteriorVariance(
                fits.variance()[probeIndex], fits.degreesOfFreedom()[probeIndex]));
  }

  private double computePosteriorVariance(double residualVariance, int residualDegrees) {
    if (residualDegrees == 0 || Double.isInfinite(degreesOfFreedom)) {
      return variance;
    }
    return (degreesOfFreedom * variance + residualDegrees * residualVariance)
        / (degreesOfFreedom + residualDegrees);
  }
}
