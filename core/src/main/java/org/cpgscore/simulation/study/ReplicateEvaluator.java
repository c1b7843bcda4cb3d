package org.cpgscore.simulation.study;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.regression.LinearAssociation;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.selection.FittedScore;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Evaluates the methods of one trial in its test samples, both out of fold and in sample, as in
 * Chen et al. 2023.
 */
final class ReplicateEvaluator {

  /** The candidate scores of a method, or the stack, and the out-of-fold score tuned on a trait. */
  private record TunedScore(List<double[]> candidates, FittedScore score) {}

  private final Outcome outcome;
  private final Outcome nullOutcome;
  private final double[] liability;
  private final StudyPlan.Analysis analysis;
  private final long seed;
  private final ExecutionContext context;
  private final List<SampleSubset> subsets;

  /**
   * Creates an evaluator and draws its null trait.
   *
   * @param outcome the trait of all test samples
   * @param liability the true weighted sum of the causal probes in those samples
   */
  ReplicateEvaluator(
      Outcome outcome,
      double[] liability,
      StudyPlan.Analysis analysis,
      long seed,
      ExecutionContext context) {
    this.outcome = outcome;
    this.liability = liability;
    this.analysis = analysis;
    this.seed = seed;
    this.context = context;
    subsets = SampleSubset.createSubsets(outcome);
    nullOutcome = permuteWithinGroups(outcome, RandomStreams.createStream(seed, "null trait", 0));
  }

  private static Outcome permuteWithinGroups(Outcome outcome, SplittableRandom random) {
    double[] y = new double[outcome.getSampleCount()];
    for (int[] group :
        outcome
            .getGroup()
            .map(CategoricalVariable::getSampleIndicesByLevel)
            .orElse(new int[][] {outcome.getSampleIndices()})) {
      int[] permutedIndices =
          Indices.gather(group, Indices.createPermutation(group.length, random));
      Indices.scatter(Indices.gather(outcome.getWorkingResponse(), permutedIndices), group, y);
    }
    return new ContinuousOutcome(
        outcome.trait(),
        y,
        new CompleteCases(outcome.getSampleIndices(), List.of(), outcome.getGroup()));
  }

  /** Returns the metric values of a trial in which no method produced a score. */
  double[] createDefaultMetrics() {
    double[] valuesPerScore =
        subsets.stream()
            .flatMapToDouble(subset -> Arrays.stream(createDefaultSubsetMetrics(subset)))
            .toArray();
    return analysis.getScoreNames().stream()
        .flatMapToDouble(_ -> Arrays.stream(valuesPerScore))
        .toArray();
  }

  private double[] createDefaultSubsetMetrics(SampleSubset subset) {
    double[] metricValues = new double[ReplicateMetric.values().length];
    Arrays.fill(metricValues, Double.NaN);
    ReplicateMetric.R2.setValue(metricValues, 0);
    ReplicateMetric.R2_IN_SAMPLE.setValue(metricValues, 0);
    ReplicateMetric.R2_TRUE.setValue(metricValues, computeR2(liability, subset));
    return metricValues;
  }

  /**
   * Returns the metric values ordered by score, then subset, then {@link ReplicateMetric}.
   *
   * @param results the results of the methods that produced a score
   */
  double[] evaluateMethods(MethodInputs inputs, List<MethodResult> results) {
    double[] metricValues = createDefaultMetrics();
    Map<Integer, TunedScore> observed = Map.of();
    Map<Integer, TunedScore> permuted = Map.of();
    for (int subsetIndex = 0; subsetIndex < subsets.size() && !results.isEmpty(); subsetIndex++) {
      SampleSubset subset = subsets.get(subsetIndex);
      // The standardised subset follows the pooled subset and reuses its tuned scores.
      if (subset.kind() != SampleSubset.Kind.STANDARDISED) {
        observed = tuneScores(inputs, results, restrictToSubset(outcome, subset));
        permuted = tuneScores(inputs, results, restrictToSubset(nullOutcome, subset));
      }
      for (Map.Entry<Integer, TunedScore> entry : observed.entrySet()) {
        double[] subsetValues =
            computeMetrics(
                entry.getValue(),
                Objects.requireNonNull(permuted.get(entry.getKey())),
                subsetIndex);
        int offset = (entry.getKey() * subsets.size() + subsetIndex) * subsetValues.length;
        System.arraycopy(subsetValues, 0, metricValues, offset, subsetValues.length);
      }
    }
    return metricValues;
  }

  private static Outcome restrictToSubset(Outcome pooledOutcome, SampleSubset subset) {
    return subset.kind() == SampleSubset.Kind.GROUP
        ? new ContinuousOutcome(
            pooledOutcome.trait(),
            Indices.gather(pooledOutcome.getWorkingResponse(), subset.completeCaseIndices()),
            new CompleteCases(subset.completeCaseIndices(), List.of(), Optional.empty()))
        : pooledOutcome;
  }

  /** Returns the tuned scores, keyed by their index in {@link StudyPlan.Analysis#getScoreNames}. */
  private Map<Integer, TunedScore> tuneScores(
      MethodInputs inputs, List<MethodResult> results, Outcome trait) {
    ScoreSelector selector =
        new ScoreSelector(
            inputs,
            Optional.of(trait),
            new ScoreSelector.Options(
                analysis.includesStack() ? analysis.rule() : SelectionRule.BEST,
                analysis.permutationCount()),
            context);
    Map<Integer, TunedScore> tuned = new HashMap<>();
    List<FittedScore> scores = results.stream().map(selector::fitMethodScore).toList();
    if (analysis.includesStack()) {
      FittedScore stack = selector.selectFinalScore(results);
      tuned.put(analysis.methods().size(), new TunedScore(List.of(stack.inSampleValues()), stack));
    }
    for (int resultIndex = 0; resultIndex < results.size(); resultIndex++) {
      List<double[]> candidates =
          results.get(resultIndex).candidates().stream().map(CandidateModel::scores).toList();
      tuned.put(
          analysis.methods().indexOf(results.get(resultIndex).getMethodName()),
          new TunedScore(candidates, scores.get(resultIndex)));
    }
    return tuned;
  }

  private double[] computeMetrics(TunedScore observed, TunedScore permuted, int subsetIndex) {
    SampleSubset subset = subsets.get(subsetIndex);
    double[] y = Indices.gather(outcome.getWorkingResponse(), subset.completeCaseIndices());
    double[] nullY = Indices.gather(nullOutcome.getWorkingResponse(), subset.completeCaseIndices());
    double[] bestCandidate = selectBestCandidate(observed, subset, y);
    int[] permutation =
        Indices.createPermutation(
            y.length, RandomStreams.createStream(seed, "permuted score", subsetIndex));
    double[] metricValues = createDefaultSubsetMetrics(subset);
    ReplicateMetric.R2.setValue(metricValues, computeR2(observed.score.values(), subset));
    ReplicateMetric.P.setValue(metricValues, observed.score.permutationP());
    ReplicateMetric.P_NULL.setValue(metricValues, permuted.score.permutationP());
    ReplicateMetric.R2_IN_SAMPLE.setValue(
        metricValues, Math.pow(Statistics.correlation(bestCandidate, y), 2));
    ReplicateMetric.P_IN_SAMPLE.setValue(metricValues, computeRegressionP(y, bestCandidate));
    ReplicateMetric.P_NULL_IN_SAMPLE.setValue(
        metricValues, computeRegressionP(nullY, selectBestCandidate(permuted, subset, nullY)));
    ReplicateMetric.P_PERMUTED_SCORE.setValue(
        metricValues, computeRegressionP(y, Indices.gather(bestCandidate, permutation)));
    return metricValues;
  }

  /**
   * Returns the values in {@code subset} of the candidate with the largest absolute correlation
   * with {@code y}.
   */
  private double[] selectBestCandidate(TunedScore tuned, SampleSubset subset, double[] y) {
    List<double[]> values =
        tuned.candidates.stream()
            .map(candidate -> subset.extractValues(candidate, outcome))
            .toList();
    double[] sortKeys =
        values.stream().mapToDouble(x -> -Math.abs(Statistics.correlation(x, y))).toArray();
    return values.get(Indices.argsort(sortKeys)[0]);
  }

  /** Returns the R² of {@code score} in {@code subset}, or 0 if the score is constant. */
  private double computeR2(double[] score, SampleSubset subset) {
    double r2 = subset.computeR2(score, outcome);
    return Double.isNaN(r2) ? 0 : r2;
  }

  private static double computeRegressionP(double[] y, double[] score) {
    return LinearAssociation.fitModel(y, List.of(new NumericVariable("score", score))).p();
  }
}
