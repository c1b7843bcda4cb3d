package org.cpgscore.qc;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Statistics;

/**
 * Tests each sample for membership of the EWAS.
 *
 * <p>A member contributed its own noise, times its trait, to every z of the EWAS. Its score over
 * null probes is therefore shifted by a known multiple of its trait, whereas true effects shift all
 * samples alike. Partial overlap gives a mixture of two regression lines, which is fitted by
 * expectation-maximisation and compared with a single line.
 */
final class MembershipModel {
  private static final double[] INITIAL_FRACTIONS = {0.1, 0.4, 0.8};
  private static final int ITERATION_COUNT = 40;

  /** The range of the members' shift, relative to the expected one. */
  private static final double MIN_RELATIVE_SHIFT = 0.55;

  private static final double MAX_RELATIVE_SHIFT = 1.5;

  /** The deviance by which the mixture must improve on a single line. */
  private static final double MIN_DEVIANCE = 15;

  /** The same, for a line whose slope varies normally between samples, as true effects may. */
  private static final double MIN_RANDOM_SLOPE_DEVIANCE = 2;

  private static final int VARIANCE_GRID_SIZE = 20;

  /** A fitted mixture; log-likelihoods omit the constant of the normal density. */
  private record Mixture(double fraction, double logLikelihood) {}

  private final double[] scores;
  private final double[] trait;
  private final Mixture mixture;

  /**
   * Fits the mixture.
   *
   * @param scores each sample's score after regression on {@code trait}
   * @param expectedShift the positive difference between the slopes of members and non-members
   */
  MembershipModel(double[] scores, double[] trait, double expectedShift) {
    this.scores = scores;
    this.trait = trait;
    mixture =
        Arrays.stream(INITIAL_FRACTIONS)
            .mapToObj(fraction -> fitMixture(fraction, expectedShift))
            .max(Comparator.comparingDouble(Mixture::logLikelihood))
            .orElseThrow();
  }

  /**
   * Returns the estimated fraction of members, or 0 without evidence of two kinds of sample.
   *
   * @param meanFamilySize the factor by which related samples overstate the evidence
   */
  double estimateMemberFraction(double meanFamilySize) {
    double randomSlopeLogLikelihood =
        IntStream.range(0, VARIANCE_GRID_SIZE)
            .mapToDouble(i -> computeNullLogLikelihood((double) i / VARIANCE_GRID_SIZE))
            .max()
            .orElseThrow();
    double deviance = 2 * (mixture.logLikelihood - computeNullLogLikelihood(0));
    double randomSlopeDeviance = 2 * (mixture.logLikelihood - randomSlopeLogLikelihood);
    return deviance > MIN_DEVIANCE * meanFamilySize
            && randomSlopeDeviance > MIN_RANDOM_SLOPE_DEVIANCE * meanFamilySize
        ? mixture.fraction
        : 0;
  }

  /** Returns each sample's standardised score, which is positive in the direction of a member. */
  double[] computeZScores() {
    double sd = Statistics.sd(scores);
    return IntStream.range(0, scores.length)
        .mapToDouble(i -> Math.signum(trait[i]) * scores[i] / sd)
        .toArray();
  }

  /**
   * Returns the log-likelihood of one line whose slope has {@code slopeFraction} of the variance.
   */
  private double computeNullLogLikelihood(double slopeFraction) {
    int count = scores.length;
    double meanSquare = VectorKernels.dot(trait, trait) / count;
    double sumOfSquares = 0;
    double logDeterminant = 0;
    for (int i = 0; i < count; i++) {
      double variance = 1 - slopeFraction + slopeFraction * trait[i] * trait[i] / meanSquare;
      sumOfSquares += scores[i] * scores[i] / variance;
      logDeterminant += Math.log(variance);
    }
    return -(count * (Math.log(sumOfSquares / count) + 1) + logDeterminant) / 2;
  }

  private Mixture fitMixture(double initialFraction, double expectedShift) {
    int count = scores.length;
    double traitSquares = VectorKernels.dot(trait, trait);
    double scoreSquares = VectorKernels.dot(scores, scores);
    double crossProduct = VectorKernels.dot(scores, trait);
    double fraction = initialFraction;
    double shift = expectedShift;
    double slope = -fraction * shift;
    double variance = scoreSquares / count / 2;
    double logLikelihood = 0;
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
      double memberCount = 0;
      double memberSquares = 0;
      double memberProduct = 0;
      double logOdds = Math.log(fraction / (1 - fraction));
      logLikelihood = count * (Math.log(1 - fraction) - Math.log(variance) / 2);
      for (int i = 0; i < count; i++) {
        double residual = scores[i] - slope * trait[i];
        double memberShift = shift * trait[i];
        double logit = logOdds + memberShift * (residual - memberShift / 2) / variance;
        double probability = 1 / (1 + Math.exp(-logit));
        logLikelihood +=
            Math.max(0, logit)
                + Math.log1p(Math.exp(-Math.abs(logit)))
                - residual * residual / (2 * variance);
        memberCount += probability;
        memberSquares += probability * trait[i] * trait[i];
        memberProduct += probability * trait[i] * scores[i];
      }
      fraction = Math.clamp(memberCount / count, 0.5 / count, 1 - 0.5 / count);
      double slopeDifference =
          memberProduct / memberSquares
              - (crossProduct - memberProduct) / (traitSquares - memberSquares);
      if (Double.isFinite(slopeDifference)) {
        shift =
            Math.clamp(
                slopeDifference,
                MIN_RELATIVE_SHIFT * expectedShift,
                MAX_RELATIVE_SHIFT * expectedShift);
      }
      slope = (crossProduct - shift * memberSquares) / traitSquares;
      variance =
          (scoreSquares
                  - 2 * (slope * crossProduct + shift * memberProduct)
                  + slope * slope * traitSquares
                  + shift * (2 * slope + shift) * memberSquares)
              / count;
    }
    return new Mixture(fraction, logLikelihood);
  }
}
