package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.Families;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;

/**
 * The accuracy of scores for an outcome, by group and pooled. The first score is the primary one.
 *
 * @param hasRelatedSamples whether any family has more than one sample
 * @param familyCount the number of families in the cohort, which limits the number of folds
 * @param componentCount the number of principal components behind {@link
 *     Metrics.Adjusted#r2BeyondComponents}
 * @param metrics ordered by score and then by subset
 */
public record Evaluation(
    Outcome outcome,
    boolean hasRelatedSamples,
    int familyCount,
    int componentCount,
    List<SampleSubset> subsets,
    List<Metrics> metrics,
    List<ScoreDifference> differences) {
  /** With more scores than this, each is compared with the primary score only. */
  private static final int MAX_SCORES_FOR_ALL_PAIRS = 20;

  private record ScorePair(int firstIndex, int secondIndex) {}

  /** Evaluates {@code predictors} without principal components. */
  public static Evaluation evaluateScores(
      List<Predictor> predictors, Outcome outcome, Families families, ExecutionContext context) {
    return evaluateScores(predictors, outcome, families, List.of(), context);
  }

  /**
   * Evaluates and compares {@code predictors} in every subset, and logs warnings about results that
   * are easy to misinterpret.
   *
   * @param families the families of the whole cohort, which are the independent units
   * @param components the scores of the leading principal components, each with one value per
   *     sample of the cohort, NaN if missing
   */
  public static Evaluation evaluateScores(
      List<Predictor> predictors,
      Outcome outcome,
      Families families,
      List<double[]> components,
      ExecutionContext context) {
    try (RunLog.Step _ = context.log().startStep("Evaluating", 0)) {
      ParallelExecutor executor = context.executor();
      List<SampleSubset> subsets = SampleSubset.createSubsets(outcome);
      int subsetCount = subsets.size();
      int[] familyIndices = createFamilyIndices(families);
      List<ScoreEvaluator> evaluators =
          executor.map(
              subsetCount,
              i -> new ScoreEvaluator(subsets.get(i), outcome, familyIndices, components));
      List<ScoreEvaluator.Result> results =
          executor.map(
              predictors.size() * subsetCount,
              i -> evaluators.get(i % subsetCount).evaluateScore(predictors.get(i / subsetCount)));
      List<ScorePair> pairs = listScorePairs(predictors.size());
      List<ScoreDifference> differences =
          executor.map(
              pairs.size() * subsetCount,
              i -> {
                ScorePair pair = pairs.get(i / subsetCount);
                int subsetIndex = i % subsetCount;
                return evaluators
                    .get(subsetIndex)
                    .compareScores(
                        results.get(pair.firstIndex() * subsetCount + subsetIndex),
                        results.get(pair.secondIndex() * subsetCount + subsetIndex));
              });
      Evaluation evaluation =
          new Evaluation(
              outcome,
              families.members().size() < families.sampleCount(),
              families.members().size(),
              components.size(),
              subsets,
              results.stream().map(ScoreEvaluator.Result::metrics).toList(),
              differences);
      EvaluationWarnings.logWarnings(evaluation, context.log());
      return evaluation;
    }
  }

  private static int[] createFamilyIndices(Families families) {
    int[] familyIndices = new int[families.sampleCount()];
    for (int family = 0; family < families.members().size(); family++) {
      for (int sample : families.members().get(family)) {
        familyIndices[sample] = family;
      }
    }
    return familyIndices;
  }

  private static List<ScorePair> listScorePairs(int scoreCount) {
    List<ScorePair> pairs = new ArrayList<>();
    int firstLimit = scoreCount > MAX_SCORES_FOR_ALL_PAIRS ? 1 : scoreCount;
    for (int first = 0; first < firstLimit; first++) {
      for (int second = first + 1; second < scoreCount; second++) {
        pairs.add(new ScorePair(first, second));
      }
    }
    return pairs;
  }

  /** Returns the metrics of the primary score in each subset. */
  public List<Metrics> getPrimaryMetrics() {
    return metrics.subList(0, subsets.size());
  }

  /** Returns the metrics of each score in the pooled subset, starting with the primary score. */
  public List<Metrics> getPooledMetrics() {
    return metrics.stream().filter(row -> row.subset().kind() == SampleSubset.Kind.POOLED).toList();
  }

  /** Returns the R² to report for {@code row}: incremental if there are covariates or a group. */
  public Estimate getHeadlineR2(Metrics row) {
    boolean isIncremental =
        row.subset().kind() == SampleSubset.Kind.GROUP
            ? !outcome.getCovariates().isEmpty()
            : isAdjusted();
    return isIncremental ? row.adjusted().incrementalR2() : row.unadjusted().r2();
  }

  /**
   * Returns the metric by which groups are compared: the AUC for a binary trait, else the headline
   * R².
   */
  public Estimate getGroupAccuracy(Metrics row) {
    return row.outcomeMetrics() instanceof Metrics.Binary binary
        ? binary.roc().auc()
        : getHeadlineR2(row);
  }

  /** Returns the pooled metrics of the untuned score, unless it is absent or the primary score. */
  public Optional<Metrics> findUntunedMetrics() {
    return getPooledMetrics().stream()
        .skip(1)
        .filter(row -> row.predictor().name().equals(Predictor.UNTUNED_NAME) && row.isKnown())
        .findFirst();
  }

  /** Returns whether any model is adjusted for covariates or for the group. */
  public boolean isAdjusted() {
    return !outcome.getCovariates().isEmpty() || outcome.getGroup().isPresent();
  }
}
