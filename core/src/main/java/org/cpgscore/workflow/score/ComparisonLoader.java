package org.cpgscore.workflow.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.methods.MethodName;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.scoring.CoverageMeasure;
import org.cpgscore.scoring.Scorer;
import org.cpgscore.scoring.ScoringResult;
import org.cpgscore.selection.ScoreSelector;

/** Reads the weight files of {@link ComparisonOptions} and applies them to the target. */
final class ComparisonLoader {
  private ComparisonLoader() {}

  /** Reads the files, under names that differ from those of the run's scores. */
  static List<Weights> loadWeights(ComparisonOptions comparison, RunLog log) {
    Set<String> reservedNames =
        new HashSet<>(
            List.of("sample", ScoreSelector.UNTUNED_SCORE_NAME, ScoreSelector.FINAL_SCORE_NAME));
    Arrays.stream(MethodName.values()).map(MethodName::id).forEach(reservedNames::add);
    return WeightsLoader.loadWeights(
        comparison.files(), ColumnSelection.DEFAULT, Optional.empty(), reservedNames, log);
  }

  /**
   * Applies {@code weightSets} to {@code matrix}, whether or not the EWAS lists their probes. An
   * absent probe would add a constant to every score, so it is omitted and needs no mean. The
   * scorer's log is discarded, because it names samples.
   */
  static List<Predictor> computeScores(
      ComparisonOptions comparison,
      List<Weights> weightSets,
      MethylationMatrix matrix,
      Optional<Scale> scale,
      ExecutionContext context) {
    Scorer.Options options =
        new Scorer.Options(scale, Map.of(), Scorer.Fill.OMIT, comparison.minCoverage());
    List<Predictor> predictors = new ArrayList<>();
    for (ScoringResult result :
        Scorer.scoreAll(weightSets, matrix, options, context.withSilentLog())) {
      if (Arrays.stream(result.scores()).allMatch(Double::isNaN)) {
        context
            .log()
            .addWarning(
                "%s is not evaluated: no sample has the coverage of %.0f%% that %s requires.",
                result.weights().name(), 100 * comparison.minCoverage(), Parameter.MIN_COVERAGE);
      } else {
        predictors.add(createPredictor(result, context.log()));
      }
    }
    return predictors;
  }

  private static Predictor createPredictor(ScoringResult result, RunLog log) {
    Weights weights = result.weights();
    if (result.absentProbeCount() > 0) {
      log.addWarning(
          "%s is evaluated without %,d of its %s (%.1f%% of its %s), which are absent"
              + " from the methylation data.",
          weights.name(),
          result.absentProbeCount(),
          Messages.formatCount(weights.size(), "probe"),
          100 * (1 - result.presentWeightFraction()),
          CoverageMeasure.of(weights).getLabel());
    }
    long unscoredCount = Arrays.stream(result.scores()).filter(Double::isNaN).count();
    if (unscoredCount > 0) {
      log.addWarning(
          "%s is NA for %s with coverage below %s.",
          weights.name(), Messages.formatCount(unscoredCount, "sample"), Parameter.MIN_COVERAGE);
    }
    long imputedCount = Arrays.stream(result.missingCounts()).asLongStream().sum();
    if (imputedCount > 0) {
      log.addNote(
          "%s: imputed %s with the probe mean.",
          weights.name(), Messages.formatCount(imputedCount, "missing value"));
    }
    return new Predictor(
        weights.name(),
        "given weights",
        OptionalInt.of(weights.size() - result.absentProbeCount()),
        result.scores(),
        Optional.empty());
  }
}
