package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Families;
import org.cpgscore.methods.thresholding.ThresholdOptions;
import org.cpgscore.methods.thresholding.ThresholdPath.Threshold;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.selection.CrossValidatedTuner;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;

/**
 * User-supplied scores whose names identify them as one method at several p-value thresholds:
 * {@code P5e-08} in the output of the pipeline of Chen et al., and {@code pt_P5e-8} in cpgscore's.
 *
 * @param prefix the common prefix of the names; may be empty
 * @param predictors the scores, in descending order of threshold
 */
public record ThresholdScoreSet(
    String prefix, List<Threshold> thresholds, List<Predictor> predictors) {
  /** Captures prefix, mantissa and exponent. R's {@code read.csv} converts the minus to a dot. */
  private static final Pattern NAME_PATTERN =
      Pattern.compile("(?:(.+)_)?P(\\d+(?:\\.\\d+)?)(?:[eE][-.](\\d{1,9}))?");

  private record Column(Threshold threshold, Predictor predictor) {}

  /** Returns the sets of two or more such scores, ignoring scores that have missing values. */
  public static List<ThresholdScoreSet> findSets(List<Predictor> predictors) {
    Map<String, List<Column>> columnsByPrefix = new LinkedHashMap<>();
    for (Predictor predictor : predictors) {
      Matcher matcher = NAME_PATTERN.matcher(predictor.name());
      if (matcher.matches() && Arrays.stream(predictor.values()).noneMatch(Double::isNaN)) {
        String prefix = Objects.requireNonNullElse(matcher.group(1), "");
        String mantissa = matcher.group(2);
        int exponent = matcher.group(3) == null ? 0 : Integer.parseInt(matcher.group(3));
        double logP = Math.log(Double.parseDouble(mantissa)) - exponent * NormalTails.LN10;
        if (logP <= 0 && Double.isFinite(logP)) {
          Threshold threshold =
              new Threshold(mantissa + (exponent == 0 ? "" : "e-" + exponent), logP, -1, -1);
          columnsByPrefix
              .computeIfAbsent(prefix, _ -> new ArrayList<>())
              .add(new Column(threshold, predictor));
        }
      }
    }
    List<ThresholdScoreSet> sets = new ArrayList<>();
    columnsByPrefix.forEach((prefix, columns) -> {
      columns.sort(Comparator.comparingDouble(column -> -column.threshold.logP()));
      if (columns.size() > 1) {
        sets.add(
            new ThresholdScoreSet(
                prefix,
                columns.stream().map(Column::threshold).toList(),
                columns.stream().map(Column::predictor).toList()));
      }
    });
    return sets;
  }

  public List<double[]> getScores() {
    return predictors.stream().map(Predictor::values).toList();
  }

  /**
   * Selects the threshold by cross-validation and returns the out-of-fold score, named {@code
   * name}. If no score is positively correlated with {@code outcome}, uses the threshold nearest to
   * {@link ThresholdOptions#UNTUNED_THRESHOLD}.
   */
  public Predictor tuneThreshold(
      String name, Outcome outcome, Families families, long seed, ParallelExecutor executor) {
    int untunedIndex = findUntunedIndex();
    List<double[]> scores = getScores();
    CrossValidatedTuner tuner =
        new CrossValidatedTuner(
            SelectionRule.BEST,
            scores,
            scores.get(untunedIndex),
            outcome,
            families,
            seed,
            executor);
    double[] coefficients = tuner.computeCoefficients();
    int selectedIndex =
        IntStream.range(0, coefficients.length)
            .filter(i -> coefficients[i] > 0)
            .findFirst()
            .orElse(untunedIndex);
    double permutationP =
        tuner.computePermutationP(ScoreSelector.Options.DEFAULT.permutationCount(), executor);
    return new Predictor(
        name,
        "p < " + thresholds.get(selectedIndex).text(),
        OptionalInt.empty(),
        tuner.computeOutOfFoldScores(),
        Optional.of(
            new Predictor.Tuning(
                scores.get(selectedIndex), permutationP, CrossValidatedTuner.FOLD_COUNT)));
  }

  private int findUntunedIndex() {
    double untunedLogP = Math.log(ThresholdOptions.UNTUNED_THRESHOLD);
    double[] distances =
        thresholds.stream()
            .mapToDouble(threshold -> Math.abs(threshold.logP() - untunedLogP))
            .toArray();
    return Indices.argsort(distances)[0];
  }
}
