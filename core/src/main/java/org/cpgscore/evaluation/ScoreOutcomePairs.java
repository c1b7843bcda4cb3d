package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The values of a score and of the outcome, for the samples of {@code subset} that have both.
 *
 * @param subsetIndices the indices of these samples within {@code subset}
 * @param responses the outcome's working response
 */
record ScoreOutcomePairs(
    SampleSubset subset,
    Outcome outcome,
    int[] subsetIndices,
    double[] scores,
    double[] responses) {

  /** With fewer samples, the coverage of an interval is far below its nominal level. */
  static final int MIN_SAMPLE_COUNT = 10;

  /** Pairs {@code cohortScores}, one per sample of the cohort, with the outcome, omitting NaNs. */
  static ScoreOutcomePairs selectPairs(
      double[] cohortScores, SampleSubset subset, Outcome outcome) {
    double[] scores = subset.extractValues(cohortScores, outcome);
    int[] subsetIndices = Indices.filter(scores.length, i -> !Double.isNaN(scores[i]));
    double[] responses =
        Indices.gather(
            outcome.getWorkingResponse(),
            Indices.gather(subset.completeCaseIndices(), subsetIndices));
    return new ScoreOutcomePairs(
        subset, outcome, subsetIndices, Indices.gather(scores, subsetIndices), responses);
  }

  /** Returns the square of the correlation {@code r}, or 0 if {@code r} is negative. */
  static double toR2(double r) {
    return r < 0 ? 0 : r * r;
  }

  int size() {
    return subsetIndices.length;
  }

  double computeCorrelation() {
    return Statistics.correlation(scores, responses);
  }

  /** Returns the reason why these pairs cannot be evaluated, or empty if they can. */
  Optional<String> findExclusionReason() {
    if (size() < MIN_SAMPLE_COUNT) {
      return Optional.of(
          Messages.format(
              "fewer than %d samples%s",
              MIN_SAMPLE_COUNT, size() < subset.getSampleCount() ? " have a score" : ""));
    }
    if (!hasVariance(responses)) {
      return Optional.of(
          OutcomeEvaluator.forOutcome(outcome).describeConstantResponse(responses[0]));
    }
    return hasVariance(scores) ? Optional.empty() : Optional.of("the score does not vary");
  }

  private static boolean hasVariance(double[] values) {
    return Statistics.hasVariance(Statistics.mean(values), Statistics.sd(values));
  }

  /**
   * Returns the intercept, the group indicators of a pooled subset, and the standardised covariates
   * that vary among these samples.
   */
  List<NumericVariable> createDesignColumns() {
    int[] completeCaseIndices = Indices.gather(subset.completeCaseIndices(), subsetIndices);
    List<NumericVariable> columns = new ArrayList<>();
    columns.add(new NumericVariable("intercept", OrthonormalBasis.createInterceptColumn(size())));
    outcome
        .getGroup()
        .ifPresent(
            group -> columns.addAll(group.selectSamples(completeCaseIndices).createIndicators()));
    for (NumericVariable covariate : outcome.getCovariates()) {
      double[] values =
          Statistics.standardise(Indices.gather(covariate.values(), completeCaseIndices));
      if (Arrays.stream(values).anyMatch(value -> value != 0)) {
        columns.add(new NumericVariable(covariate.name(), values));
      }
    }
    return columns;
  }
}
