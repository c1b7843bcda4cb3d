package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.score.ScoreReport;
import org.cpgscore.report.tables.MetricTables;
import org.cpgscore.report.tables.SampleTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.selection.FittedScore;

/**
 * Writes the output common to {@code run} and {@code train}: weights, scores, metrics and report.
 */
final class ScoreResultWriter {
  private ScoreResultWriter() {}

  /**
   * Writes the files concurrently into {@code directory}.
   *
   * @param scores the final score, followed by each method's
   * @param extraTasks tasks that write the command-specific files
   */
  static void writeResults(
      SampleQc sampleQc,
      List<FittedScore> scores,
      ScoreReport report,
      List<Runnable> extraTasks,
      Path directory,
      ExecutionContext context) {
    RunLog log = context.log();
    Path weightsDirectory = OutputTarget.createSubdirectory(directory, "weights");
    List<NumericVariable> columns =
        report.scoreResults().predictors().stream()
            .map(predictor ->
                new NumericVariable(predictor.name(), sampleQc.expandValues(predictor.values())))
            .toList();
    List<Runnable> tasks = new ArrayList<>();
    tasks.add(() -> report.writeReport(directory, Optional.of(sampleQc), log));
    tasks.add(() ->
        WeightsFile.writeWeights(scores.getFirst().weights(), directory.resolve("weights.tsv")));
    for (FittedScore score : scores.subList(1, scores.size())) {
      tasks.add(() ->
          WeightsFile.writeWeights(
              score.weights(), weightsDirectory.resolve(score.name() + ".tsv")));
    }
    tasks.add(() ->
        SampleTableWriter.writeTable(
            sampleQc.sampleIds(), columns, directory.resolve("scores.tsv")));
    tasks.add(() -> MetricTables.writeTables(report.scoreResults(), directory));
    tasks.addAll(extraTasks);
    try (RunLog.Step _ = log.startStep("Writing results", 0)) {
      context.executor().forEach(tasks.size(), i -> tasks.get(i).run());
    }
  }
}
