package org.cpgscore.report.tables;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.RocCurve;
import org.cpgscore.evaluation.ScoreDifference;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.report.ScoreResults;

/** Writes the tables of an evaluation. docs/evaluation.md defines their columns. */
public final class MetricTables {

  /** A named column, with the function that extracts its cell from a row and writes it. */
  private record Column<R>(String name, BiConsumer<R, TsvWriter> cellWriter) {}

  /** Defines a table as a list of named columns, each extracted from a row of type {@code R}. */
  private static final class TableSchema<R> {
    private final List<Column<R>> columns = new ArrayList<>();

    TableSchema<R> addColumn(String name, BiConsumer<R, TsvWriter> cellWriter) {
      columns.add(new Column<>(name, cellWriter));
      return this;
    }

    TableSchema<R> addText(String name, Function<R, String> extractor) {
      return addColumn(name, (row, writer) -> writer.writeText(extractor.apply(row)));
    }

    TableSchema<R> addNumber(String name, ToDoubleFunction<R> extractor) {
      return addColumn(name, (row, writer) -> writer.writeNumber(extractor.applyAsDouble(row)));
    }

    TableSchema<R> addPValue(String name, ToDoubleFunction<R> logPExtractor) {
      return addColumn(name, (row, writer) -> writer.writePValue(logPExtractor.applyAsDouble(row)));
    }

    /** Adds a column of counts, in which a negative count is written as missing. */
    TableSchema<R> addCount(String name, ToIntFunction<R> extractor) {
      return addColumn(
          name,
          (row, writer) -> {
            int count = extractor.applyAsInt(row);
            if (count < 0) {
              writer.writeMissing();
            } else {
              writer.writeInteger(count);
            }
          });
    }

    /** Adds the columns {@code name}, {@code name_low} and {@code name_high}. */
    TableSchema<R> addEstimate(String name, Function<R, Estimate> extractor) {
      return addNumber(name, row -> extractor.apply(row).value())
          .addNumber(name + "_low", row -> extractor.apply(row).low())
          .addNumber(name + "_high", row -> extractor.apply(row).high());
    }

    void writeTable(List<R> rows, Path file) {
      try (TsvWriter writer = new TsvWriter(file)) {
        writer.writeHeader(columns.stream().map(Column::name).toList());
        for (R row : rows) {
          columns.forEach(column -> column.cellWriter().accept(row, writer));
          writer.endRow();
        }
      }
    }
  }

  /** The columns are the same for every type of outcome; those that do not apply are missing. */
  private static final TableSchema<Metrics> METRICS_SCHEMA =
      new TableSchema<Metrics>()
          .addText("method", row -> row.predictor().name())
          .addText("group", row -> row.subset().name())
          .addCount("n", Metrics::sampleCount)
          .addCount("n_probes", row -> row.predictor().probeCount().orElse(-1))
          .addEstimate("r2", row -> row.unadjusted().r2())
          .addNumber("p_permutation", Metrics::getPermutationP)
          .addNumber("r2_in_sample", row -> row.unadjusted().inSampleR2())
          .addNumber("r", row -> row.unadjusted().r())
          .addPValue("p", row -> row.unadjusted().logP())
          .addNumber("r2_covariates", row -> row.adjusted().covariateR2())
          .addEstimate("r2_incremental", row -> row.adjusted().incrementalR2())
          .addEstimate("r2_partial", row -> row.adjusted().partialR2())
          .addNumber("iqr_beta", row -> row.adjusted().beta())
          .addNumber("iqr_se", row -> row.adjusted().se())
          .addPValue("iqr_p", row -> row.adjusted().logP())
          .addCount("n_cases", row -> row.getBinaryMetrics().caseCount())
          .addEstimate("auc", row -> row.getBinaryMetrics().roc().auc())
          .addNumber("odds_ratio", row -> row.getBinaryMetrics().unadjusted().oddsRatio())
          .addPValue("logistic_p", row -> row.getBinaryMetrics().unadjusted().logP())
          .addNumber("r2_nagelkerke", row -> row.getBinaryMetrics().unadjusted().nagelkerke())
          .addNumber("aic", row -> row.getBinaryMetrics().unadjusted().aic())
          .addNumber("odds_ratio_adjusted", row -> row.getBinaryMetrics().adjusted().oddsRatio())
          .addPValue("logistic_p_adjusted", row -> row.getBinaryMetrics().adjusted().logP())
          .addNumber(
              "r2_nagelkerke_incremental", row -> row.getBinaryMetrics().adjusted().nagelkerke())
          .addNumber("aic_adjusted", row -> row.getBinaryMetrics().adjusted().aic())
          .addEstimate("r2_beyond_pcs", row -> row.adjusted().r2BeyondComponents())
          .addColumn("note", MetricTables::writeNotes);

  private static final TableSchema<ScoreDifference> DIFFERENCES_SCHEMA =
      new TableSchema<ScoreDifference>()
          .addText("method", ScoreDifference::firstName)
          .addText("other", ScoreDifference::secondName)
          .addText("group", row -> row.subset().name())
          .addEstimate("r2_difference", ScoreDifference::r2)
          .addEstimate("r2_incremental_difference", ScoreDifference::incrementalR2);

  private MetricTables() {}

  /**
   * Writes {@code metrics.tsv} to {@code directory}, with only a header if there is no outcome.
   * Also writes {@code differences.tsv} for two or more scores, and {@code roc.tsv} for a binary
   * outcome.
   */
  public static void writeTables(ScoreResults scoreResults, Path directory) {
    Optional<Evaluation> evaluation = scoreResults.evaluation();
    List<Metrics> metrics = evaluation.map(Evaluation::metrics).orElse(List.of());
    METRICS_SCHEMA.writeTable(metrics, directory.resolve("metrics.tsv"));
    List<ScoreDifference> differences = evaluation.map(Evaluation::differences).orElse(List.of());
    if (!differences.isEmpty()) {
      DIFFERENCES_SCHEMA.writeTable(differences, directory.resolve("differences.tsv"));
    }
    List<Metrics> binaryMetrics =
        metrics.stream()
            .filter(row -> row.outcomeMetrics() instanceof Metrics.Binary)
            .filter(scoreResults::isDisplayed)
            .toList();
    if (!binaryMetrics.isEmpty()) {
      writeRocCurves(binaryMetrics, directory.resolve("roc.tsv"));
    }
  }

  private static void writeNotes(Metrics row, TsvWriter writer) {
    if (row.notes().isEmpty()) {
      writer.writeMissing();
    } else {
      writer.writeText(String.join("; ", row.notes()));
    }
  }

  private static void writeRocCurves(List<Metrics> metrics, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("method", "group", "cutoff", "sensitivity", "specificity");
      for (Metrics row : metrics) {
        RocCurve roc = row.getBinaryMetrics().roc();
        for (int i = 0; i < roc.cutoffs().length; i++) {
          writer
              .writeText(row.predictor().name())
              .writeText(row.subset().name())
              .writeNumber(roc.cutoffs()[i])
              .writeNumber(roc.sensitivities()[i])
              .writeNumber(roc.specificities()[i])
              .endRow();
        }
      }
    }
  }
}
