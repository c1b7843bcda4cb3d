package org.cpgscore.report;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ThresholdCurve;

/**
 * The scores that a command reports, with their evaluation. Scores and subsets are identified by
 * name.
 *
 * @param predictors the scores to display, the primary one first; {@code evaluation} may contain
 *     further scores
 * @param evaluation empty without an outcome
 */
public record ScoreResults(
    List<Predictor> predictors, Optional<Evaluation> evaluation, List<ThresholdCurve> curves) {
  /** Ten groups, the pooled subset and the standardised subset. */
  private static final int MAX_PLOTTED_SUBSETS = 12;

  /** The minimum number of cases and of controls in a group that the report displays. */
  public static final int MIN_CLASS_SIZE = 5;

  public Predictor getPrimaryPredictor() {
    return predictors.getFirst();
  }

  public boolean hasTunedScore() {
    return predictors.stream().anyMatch(predictor -> predictor.tuning().isPresent());
  }

  /** Returns whether {@code metrics} belongs to one of the scores to display. */
  public boolean isDisplayed(Metrics metrics) {
    String name = metrics.predictor().name();
    return predictors.stream().anyMatch(predictor -> predictor.name().equals(name));
  }

  /** Returns the names of the first {@code maxScoreCount} scores. */
  public List<String> getScoreNames(int maxScoreCount) {
    return predictors.stream().limit(maxScoreCount).map(Predictor::name).toList();
  }

  /** Returns the metrics of the first {@code maxScoreCount} scores in {@code subset}. */
  public List<Metrics> getMetrics(SampleSubset subset, int maxScoreCount) {
    Set<String> scoreNames = Set.copyOf(getScoreNames(maxScoreCount));
    return evaluation.orElseThrow().metrics().stream()
        .filter(row ->
            row.subset().name().equals(subset.name())
                && scoreNames.contains(row.predictor().name()))
        .toList();
  }

  /**
   * Returns the subsets that the report displays: those in which at least one score could be
   * evaluated, except groups with so few cases or controls that their metrics describe individuals.
   */
  public List<SampleSubset> getEvaluatedSubsets() {
    return evaluation.orElseThrow().subsets().stream()
        .filter(subset ->
            getMetrics(subset, predictors.size()).stream()
                .anyMatch(row ->
                    row.isKnown()
                        && (subset.kind() != SampleSubset.Kind.GROUP || !hasSmallClass(row))))
        .toList();
  }

  /** Returns whether {@code row} has too few cases or controls to display their distribution. */
  public static boolean hasSmallClass(Metrics row) {
    return row.outcomeMetrics() instanceof Metrics.Binary binary
        && Math.min(binary.caseCount(), row.sampleCount() - binary.caseCount()) < MIN_CLASS_SIZE;
  }

  /** Returns the evaluated subsets that figures display: the largest, in their original order. */
  public List<SampleSubset> getPlottedSubsets() {
    List<SampleSubset> subsets = getEvaluatedSubsets();
    Set<String> largestNames =
        subsets.stream()
            .sorted(Comparator.comparingInt(SampleSubset::getSampleCount).reversed())
            .limit(MAX_PLOTTED_SUBSETS)
            .map(SampleSubset::name)
            .collect(Collectors.toSet());
    return subsets.stream().filter(subset -> largestNames.contains(subset.name())).toList();
  }
}
