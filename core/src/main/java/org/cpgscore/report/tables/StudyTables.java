package org.cpgscore.report.tables;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.simulation.study.ReplicateMetric;
import org.cpgscore.simulation.study.Scenario;
import org.cpgscore.simulation.study.StudyResults;

/**
 * Writes the means of a simulation study to {@code study.tsv} and each replicate to {@code
 * replicates.tsv}.
 */
public final class StudyTables {
  private static final String SUMMARY_COLUMNS =
      """
      scenario method group r2 power type1_error r2_se gain gain_se
      r2_in_sample r2_in_sample_se gain_in_sample gain_in_sample_se
      power_in_sample type1_error_in_sample type1_error_permuted_score r2_true
      trait variance in_regions n_train n_test replicates failures\
      """;

  private StudyTables() {}

  public static void writeTables(StudyResults results, Path directory) {
    int replicateCount = results.getPlan().replicateCount();
    try (TsvWriter writer = new TsvWriter(directory.resolve("study.tsv"))) {
      writer.writeHeader(SUMMARY_COLUMNS.split("\\s+"));
      results.getCells().forEach(cell -> writeMeans(cell, replicateCount, writer));
    }
    List<ReplicateMetric> metrics = List.of(ReplicateMetric.values());
    try (TsvWriter writer = new TsvWriter(directory.resolve("replicates.tsv"))) {
      writer.writeHeader(
          Stream.concat(
                  Stream.of("scenario", "method", "group", "replicate"),
                  metrics.stream().map(ReplicateMetric::getId))
              .toList());
      for (StudyResults.Cell cell : results.getCells()) {
        for (int replicate = 0; replicate < replicateCount; replicate++) {
          writeKeyColumns(cell, writer).writeInteger(replicate + 1L);
          for (ReplicateMetric metric : metrics) {
            writer.writeNumber(cell.getValue(metric, replicate));
          }
          writer.endRow();
        }
      }
    }
  }

  private static TsvWriter writeKeyColumns(StudyResults.Cell cell, TsvWriter writer) {
    return writer
        .writeText(cell.getScenario().getName())
        .writeText(cell.getScoreName())
        .writeText(cell.getSubset().name());
  }

  private static void writeMeans(StudyResults.Cell cell, int replicateCount, TsvWriter writer) {
    StudyResults.Mean r2 = cell.computeMean(ReplicateMetric.R2);
    writeKeyColumns(cell, writer).writeNumber(r2.value());
    writer
        .writeNumber(cell.computeRejectionRate(ReplicateMetric.P))
        .writeNumber(cell.computeRejectionRate(ReplicateMetric.P_NULL))
        .writeNumber(r2.se());
    Stream.of(
            cell.computeGain(ReplicateMetric.R2),
            cell.computeMean(ReplicateMetric.R2_IN_SAMPLE),
            cell.computeGain(ReplicateMetric.R2_IN_SAMPLE))
        .forEach(mean -> writer.writeNumber(mean.value()).writeNumber(mean.se()));
    Stream.of(
            ReplicateMetric.P_IN_SAMPLE,
            ReplicateMetric.P_NULL_IN_SAMPLE,
            ReplicateMetric.P_PERMUTED_SCORE)
        .forEach(metric -> writer.writeNumber(cell.computeRejectionRate(metric)));
    Scenario scenario = cell.getScenario();
    writer
        .writeNumber(cell.computeMean(ReplicateMetric.R2_TRUE).value())
        .writeText(scenario.getTraitLabel());
    writer
        .writeNumber(scenario.variance())
        .writeNumber(scenario.fractionInRegions())
        .writeInteger(scenario.trainingSize());
    writer
        .writeInteger(cell.getSubset().getSampleCount())
        .writeInteger(replicateCount)
        .writeInteger(cell.countFailures())
        .endRow();
  }
}
