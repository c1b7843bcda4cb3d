package org.cpgscore.selection;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.linalg.CholeskyDecomposition;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Restricts tuning to what the EWAS supports. It uses only the correlations of one training set, so
 * each fold, each permutation and the final fit follow the same procedure.
 *
 * <p>A trait that follows a batch is correlated with leading components of the target more strongly
 * than the EWAS implies, and tuning would select whichever candidates happen to load on them. That
 * excess is removed from the trait. Tuning is also scaled back unless a score that never saw the
 * trait is associated with it, because it could otherwise turn the score into one of another trait.
 */
final class TuningGuard {

  /** A component is tested if its correlation exceeds this multiple of the implied one. */
  private static final double MIN_EXCESS_RATIO = 2;

  /** Components whose excess has a larger z are treated together, as a batch may span several. */
  private static final double MIN_SUSPECT_Z = 2;

  /**
   * The excess is significant if one z, or the root of Σ(z² − 4) over the suspects, exceeds these.
   */
  private static final double MIN_SINGLE_Z = 3.5;

  private static final double MIN_JOINT_Z = 4;

  /** A candidate can explain the components only if it has this z with the trait beyond them. */
  private static final double MIN_MEDIATOR_Z = 3.5;

  /** It explains them if it leaves at most this fraction of their squared correlations. */
  private static final double MAX_UNEXPLAINED_FRACTION = 0.3;

  /** Confidence rises linearly from 0 to 1 between these z of a trait-free score with the trait. */
  private static final double MIN_GATE_Z = 2;

  private static final double MAX_GATE_Z = 4;

  /** The tuned model's weight is n / (n + this), because few samples tune poorly. */
  private static final double PRIOR_SAMPLE_COUNT = 60;

  /** The multiplier of that weight if an excess was removed, which is never exact. */
  private static final double CONFOUNDED_MULTIPLIER = 0.5;

  private static final double RIDGE = 1e-6;

  /** The number of trait-free scores that precede the components among the guard's columns. */
  private static final int GATE_COLUMN_COUNT = 2;

  /**
   * The guard's decision for one trait in one training set.
   *
   * @param correlations each column's correlation with the trait, after the excess is removed
   * @param tunedWeight the weight of the tuned model, from 0 to 1; the untuned model has the rest
   * @param confoundedCount the number of components whose excess was removed
   */
  record Decision(double[] correlations, double tunedWeight, int confoundedCount) {}

  private final LeadingComponents components;
  private final int candidateCount;
  private final int gateOffset;
  private final int componentOffset;

  /**
   * Creates a guard for columns that start with {@code candidateCount} candidates.
   *
   * @param offset the index of the first of the columns that {@link #createColumns} returned
   */
  TuningGuard(LeadingComponents components, int candidateCount, int offset) {
    this.components = components;
    this.candidateCount = candidateCount;
    gateOffset = offset;
    componentOffset = offset + GATE_COLUMN_COUNT;
  }

  /** Returns the untuned score, the mean of the standardised candidates, and the components. */
  static List<double[]> createColumns(
      double[] untunedScores, List<double[]> candidates, LeadingComponents components) {
    double[] candidateSum = new double[untunedScores.length];
    candidates.forEach(
        scores -> VectorKernels.addScaled(1, Statistics.standardise(scores), candidateSum));
    return Stream.concat(Stream.of(untunedScores, candidateSum), components.scores().stream())
        .toList();
  }

  /** Decides how far the trait with these column {@code correlations} may tune the score. */
  Decision assessTrait(TrainingSet trainingSet, double[] correlations) {
    double n = trainingSet.getSampleCount();
    int[] suspects = findSuspectComponents(correlations, n);
    Optional<double[]> adjusted =
        suspects.length == 0 ? Optional.empty() : removeExcess(trainingSet, correlations, suspects);
    double[] used = adjusted.orElse(correlations);
    double gateR = -1;
    for (int column = gateOffset; column < componentOffset; column++) {
      gateR = Math.max(gateR, Math.min(correlations[column], used[column]));
    }
    double gateZ = gateR * Math.sqrt(Math.max(0, n - 2) / Math.max(1e-12, 1 - gateR * gateR));
    double confidence = Math.clamp((gateZ - MIN_GATE_Z) / (MAX_GATE_Z - MIN_GATE_Z), 0, 1);
    double tunedWeight = confidence * n / (n + PRIOR_SAMPLE_COUNT);
    return adjusted.isPresent()
        ? new Decision(used, CONFOUNDED_MULTIPLIER * tunedWeight, suspects.length)
        : new Decision(used, tunedWeight, 0);
  }

  /**
   * Returns the components that follow the trait more than the EWAS implies; none if insignificant.
   */
  private int[] findSuspectComponents(double[] correlations, double n) {
    double standardError = Math.sqrt(1 / n + 1 / components.ewasSampleSize());
    double[] z = new double[components.scores().size()];
    for (int k = 0; k < z.length; k++) {
      double observed = correlations[componentOffset + k];
      double implied = components.impliedCorrelations()[k];
      boolean isExcess = Math.abs(observed) > MIN_EXCESS_RATIO * Math.abs(implied);
      z[k] = isExcess ? Math.abs(observed - implied) / standardError : 0;
    }
    int[] suspects = Indices.filter(z.length, k -> z[k] > MIN_SUSPECT_Z);
    double maxZ = 0;
    double jointSquares = 0;
    for (int k : suspects) {
      maxZ = Math.max(maxZ, z[k]);
      jointSquares += z[k] * z[k] - MIN_SUSPECT_Z * MIN_SUSPECT_Z;
    }
    return maxZ > MIN_SINGLE_Z || jointSquares > MIN_JOINT_Z * MIN_JOINT_Z ? suspects : new int[0];
  }

  /** Returns the correlations of the trait less its excess; empty if a candidate explains it. */
  private Optional<double[]> removeExcess(
      TrainingSet trainingSet, double[] correlations, int[] suspects) {
    int[] columns = Arrays.stream(suspects).map(k -> componentOffset + k).toArray();
    double[][] loadings =
        Arrays.stream(columns)
            .mapToObj(trainingSet::getColumnCorrelations)
            .toArray(double[][]::new);
    double[][] gram = new double[columns.length][];
    for (int i = 0; i < columns.length; i++) {
      gram[i] = Indices.gather(loadings[i], columns);
      gram[i][i] += RIDGE;
    }
    CholeskyDecomposition system = CholeskyDecomposition.decompose(gram).orElseThrow();
    double[] observed = Indices.gather(correlations, columns);
    if (isMediated(correlations, observed, loadings, system, trainingSet.getSampleCount())) {
      return Optional.empty();
    }
    double[] excess = observed.clone();
    VectorKernels.addScaled(-1, Indices.gather(components.impliedCorrelations(), suspects), excess);
    double[] coefficients = system.solve(excess);
    double[] adjusted = correlations.clone();
    for (int i = 0; i < columns.length; i++) {
      VectorKernels.addScaled(-coefficients[i], loadings[i], adjusted);
    }
    double variance =
        1 - 2 * VectorKernels.dot(coefficients, observed) + VectorKernels.dot(coefficients, excess);
    VectorKernels.scale(adjusted, variance > RIDGE ? 1 / Math.sqrt(variance) : 0);
    return Optional.of(adjusted);
  }

  /**
   * Returns whether one candidate accounts for the {@code observed} correlations of the suspects.
   * Its slope is estimated beyond them, so it cannot be fitted to them. This is the case where
   * causal probes load on components that the EWAS adjusted for.
   */
  private boolean isMediated(
      double[] correlations,
      double[] observed,
      double[][] loadings,
      CholeskyDecomposition system,
      double n) {
    double[] traitCoefficients = system.solve(observed);
    double traitVariance = Math.max(RIDGE, 1 - VectorKernels.dot(traitCoefficients, observed));
    double[] candidateLoadings = new double[observed.length];
    for (int candidate = 0; candidate < candidateCount; candidate++) {
      for (int i = 0; i < observed.length; i++) {
        candidateLoadings[i] = loadings[i][candidate];
      }
      double variance = 1 - VectorKernels.dot(system.solve(candidateLoadings), candidateLoadings);
      double covariance =
          correlations[candidate] - VectorKernels.dot(traitCoefficients, candidateLoadings);
      if (variance > RIDGE
          && covariance * Math.sqrt(n / (variance * traitVariance)) > MIN_MEDIATOR_Z) {
        double[] unexplained = observed.clone();
        VectorKernels.addScaled(-covariance / variance, candidateLoadings, unexplained);
        if (VectorKernels.dot(unexplained, unexplained)
            < MAX_UNEXPLAINED_FRACTION * VectorKernels.dot(observed, observed)) {
          return true;
        }
      }
    }
    return false;
  }
}
