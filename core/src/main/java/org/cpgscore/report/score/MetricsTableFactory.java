package org.cpgscore.report.score;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlTable;

/** Creates HTML tables of metrics, with one row per score and one row group per subset. */
final class MetricsTableFactory {
  /** With more subsets than this, tables are restricted to the plotted subsets. */
  static final int MAX_LISTED_SUBSETS = 40;

  /** A column's heading, with the function that formats its cell in each row. */
  record Column(String heading, Function<Metrics, String> formatter) {

    static Column ofFixed(String heading, int decimals, ToDoubleFunction<Metrics> extractor) {
      return new Column(
          heading, row -> ReportFormatter.formatFixed(extractor.applyAsDouble(row), decimals));
    }

    static Column ofSignificant(String heading, ToDoubleFunction<Metrics> extractor) {
      return new Column(
          heading, row -> ReportFormatter.formatSignificant(extractor.applyAsDouble(row)));
    }

    static Column ofPValue(String heading, ToDoubleFunction<Metrics> extractor) {
      return new Column(heading, row -> ReportFormatter.formatPValue(extractor.applyAsDouble(row)));
    }

    static Column ofEstimate(String name, Function<Metrics, Estimate> extractor) {
      return new Column(name + " (95% CI)", extractor.andThen(ReportFormatter::formatEstimate));
    }

    /** Returns this column with empty cells for missing values, for a metric that may not apply. */
    Column omitMissingValues() {
      return new Column(
          heading, formatter.andThen(cell -> cell.equals(ReportFormatter.MISSING) ? "" : cell));
    }
  }

  private final ScoreResults scoreResults;
  private final Evaluation evaluation;
  private final List<SampleSubset> listedSubsets;

  MetricsTableFactory(ScoreResults scoreResults, Evaluation evaluation) {
    this.scoreResults = scoreResults;
    this.evaluation = evaluation;
    List<SampleSubset> subsets = scoreResults.getEvaluatedSubsets();
    listedSubsets =
        subsets.size() > MAX_LISTED_SUBSETS ? scoreResults.getPlottedSubsets() : subsets;
  }

  HtmlTable createTable(List<Column> columns) {
    return createTable(columns, listedSubsets);
  }

  private HtmlTable createTable(List<Column> columns, List<SampleSubset> subsets) {
    List<String> header = new ArrayList<>(List.of("Score"));
    columns.forEach(column -> header.add(column.heading()));
    HtmlTable table = new HtmlTable(1, header);
    for (SampleSubset subset : subsets) {
      evaluation
          .outcome()
          .getGroup()
          .ifPresent(group ->
              table.startRowGroup(
                  subset.kind() == SampleSubset.Kind.GROUP
                      ? group.name() + ": " + subset.name()
                      : ReportFormatter.formatSubsetLabel(subset)));
      for (Metrics row : scoreResults.getMetrics(subset, ScorePlots.MAX_SCORE_COUNT)) {
        List<String> cells = new ArrayList<>(List.of(row.predictor().name()));
        columns.forEach(column -> cells.add(column.formatter().apply(row)));
        table.addRow(cells);
      }
    }
    return table;
  }

  /** Returns a table that omits the subset in which scores are standardised within groups. */
  HtmlTable createUnstandardisedTable(List<Column> columns) {
    return createTable(
        columns,
        listedSubsets.stream()
            .filter(subset -> subset.kind() != SampleSubset.Kind.STANDARDISED)
            .toList());
  }

  /**
   * Returns a sentence to append to the caption of a table of model-based p-values; may be empty.
   */
  String getPValueCaveat() {
    return (evaluation.hasRelatedSamples() ? " P-values are from the jackknife over families." : "")
        + (scoreResults.predictors().stream().anyMatch(Predictor::isTuned)
            ? " Tuned scores have no valid model-based p-value."
            : "");
  }
}
