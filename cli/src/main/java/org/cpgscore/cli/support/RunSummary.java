package org.cpgscore.cli.support;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.report.HeadlineCaveats;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.runtime.Messages;
import org.cpgscore.workflow.score.RunResult;

/** Formats the summary of a command that builds or evaluates scores. */
public final class RunSummary {
  private static final int MAX_ROW_COUNT = 20;
  private static final int MAX_MODEL_LENGTH = 48;
  private static final double MIN_PRINTED_P = 1e-300;

  /** A column of the table; {@code formatter} maps the index of a score to its cell. */
  private record Column(String heading, boolean isRightAligned, IntFunction<String> formatter) {}

  private RunSummary() {}

  public static List<String> formatRun(RunResult result, Path outputDirectory) {
    List<String> lines = new ArrayList<>();
    lines.add(
        Messages.format(
            "Scored %s on %s shared with the EWAS.",
            Messages.formatCount(result.getSampleIds().size(), "sample"),
            Messages.formatCount(result.inputs().study().getProbeCount(), "probe")));
    lines.add("");
    lines.addAll(
        formatMetricsTable(
            result.scoreResults(), result.overlap().flatMap(HeadlineCaveats::describeOverlap)));
    result
        .skipped()
        .forEach((method, reason) -> lines.add("Skipped " + method.id() + ": " + reason + "."));
    lines.add(formatOutputLocation(outputDirectory));
    return lines;
  }

  public static String formatOutputLocation(Path outputDirectory) {
    return "Results are in "
        + outputDirectory
        + "; see "
        + outputDirectory.resolve(HtmlPage.FILE_NAME)
        + ".";
  }

  /** Returns a row for each score, followed by notes on the metrics. */
  public static List<String> formatMetricsTable(ScoreResults scoreResults) {
    return formatMetricsTable(
        scoreResults, HeadlineCaveats.describeOrigin(scoreResults.getPrimaryPredictor()));
  }

  private static List<String> formatMetricsTable(
      ScoreResults scoreResults, Optional<String> caveat) {
    List<Predictor> scores = scoreResults.predictors();
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("", false, i -> scores.get(i).name()));
    scoreResults
        .evaluation()
        .ifPresent(evaluation -> columns.addAll(createMetricColumns(evaluation)));
    if (scores.getFirst().probeCount().isPresent()) {
      columns.add(
          new Column(
              "probes", true, i -> Messages.format("%,d", scores.get(i).probeCount().orElse(0))));
    }
    if (!scores.getFirst().modelLabel().isEmpty()) {
      columns.add(new Column("model", false, i -> abbreviateLabel(scores.get(i).modelLabel())));
    }
    List<String> lines = formatRows(columns, Math.min(MAX_ROW_COUNT, scores.size()));
    if (scores.size() > MAX_ROW_COUNT) {
      lines.add(Messages.format("  and %,d more", scores.size() - MAX_ROW_COUNT));
    }
    lines.add("");
    caveat.ifPresent(lines::add);
    scoreResults.evaluation().ifPresent(evaluation -> lines.addAll(formatNotes(evaluation)));
    return lines;
  }

  private static List<Column> createMetricColumns(Evaluation evaluation) {
    List<Metrics> rows = evaluation.getPooledMetrics();
    List<Column> columns = new ArrayList<>();
    columns.add(
        new Column(
            evaluation.isAdjusted() ? "incremental R2 (95% CI)" : "R2 (95% CI)",
            false,
            i -> formatEstimate(evaluation.getHeadlineR2(rows.get(i)))));
    if (evaluation.componentCount() > 0) {
      columns.add(
          new Column(
              "beyond PCs",
              true,
              i -> formatValue(rows.get(i).adjusted().r2BeyondComponents().value())));
    }
    if (evaluation.isAdjusted()) {
      columns.add(
          new Column("unadjusted", true, i -> formatValue(rows.get(i).unadjusted().r2().value())));
    }
    if (rows.stream().anyMatch(row -> row.predictor().origin() != Predictor.Origin.BUILT)) {
      columns.add(new Column("direction", false, i -> formatDirection(rows.get(i))));
    }
    return columns;
  }

  private static String formatDirection(Metrics row) {
    double slope =
        Double.isNaN(row.adjusted().beta()) ? row.unadjusted().r() : row.adjusted().beta();
    return Double.isNaN(slope) ? "NA" : slope < 0 ? "negative" : "positive";
  }

  private static String abbreviateLabel(String label) {
    return label.length() > MAX_MODEL_LENGTH
        ? label.substring(0, MAX_MODEL_LENGTH - 3) + "..."
        : label;
  }

  /** Returns the header and {@code rowCount} rows as a mutable list. */
  private static List<String> formatRows(List<Column> columns, int rowCount) {
    List<StringBuilder> lines = Stream.generate(StringBuilder::new).limit(rowCount + 1L).toList();
    for (Column column : columns) {
      List<String> cells =
          Stream.concat(
                  Stream.of(column.heading),
                  IntStream.range(0, rowCount).mapToObj(column.formatter))
              .toList();
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      for (int i = 0; i <= rowCount; i++) {
        String padding = " ".repeat(width - cells.get(i).length());
        lines
            .get(i)
            .append("  ")
            .append(column.isRightAligned ? padding + cells.get(i) : cells.get(i) + padding);
      }
    }
    return new ArrayList<>(lines.stream().map(line -> line.toString().stripTrailing()).toList());
  }

  private static List<String> formatNotes(Evaluation evaluation) {
    Metrics primary = evaluation.getPooledMetrics().getFirst();
    String name = primary.predictor().name();
    List<String> lines = new ArrayList<>();
    lines.add(
        Messages.format(
            "R2 is for %s in %,d samples%s%s.",
            evaluation.outcome().trait(),
            primary.sampleCount(),
            primary.predictor().tuning().isPresent() ? ", out of fold" : "",
            evaluation.isAdjusted()
                ? ", adjusted for " + ReportFormatter.describeCovariates(evaluation.outcome())
                : ""));
    if (evaluation.componentCount() > 0) {
      lines.add(
          Messages.format(
              "Beyond PCs is what remains after %sadjusting for the leading %s.",
              evaluation.isAdjusted() ? "also " : "",
              Messages.formatCount(evaluation.componentCount(), "principal component")));
    }
    if (!Double.isNaN(primary.getPermutationP())) {
      lines.add(
          Messages.format(
              "Permutation p of %s, with the tuning repeated: %.3g.",
              name, primary.getPermutationP()));
    }
    Stream.concat(Stream.of(primary), evaluation.findUntunedMetrics().stream())
        .filter(row -> !Double.isNaN(row.adjusted().logP()))
        .forEach(row ->
            lines.add(
                Messages.format(
                    "Two-sided p of %s: %s%s.",
                    row.predictor().name(),
                    row.adjusted().getP() < MIN_PRINTED_P
                        ? "< " + Messages.format("%.0e", MIN_PRINTED_P)
                        : Messages.format("%.3g", row.adjusted().getP()),
                    row.adjusted().beta() < 0 ? ", for a negative association" : "")));
    Estimate auc = primary.getBinaryMetrics().roc().auc();
    if (auc.isKnown()) {
      lines.add(
          Messages.format(
              "%sAUC of %s: %s%s.",
              evaluation.isAdjusted() ? "Unadjusted " : "",
              name,
              formatEstimate(auc),
              auc.value() < 0.5 ? "; cases have the lower scores" : ""));
    }
    String metricName = ReportFormatter.getGroupMetricName(evaluation.outcome()).replace('²', '2');
    evaluation.getPrimaryMetrics().stream()
        .filter(row -> row.subset().kind() == SampleSubset.Kind.GROUP)
        .limit(MAX_ROW_COUNT)
        .forEach(row ->
            lines.add(
                Messages.format(
                    "%S%s of %s in %s (n = %,d): %s.",
                    metricName.charAt(0),
                    metricName.substring(1),
                    name,
                    row.subset().name(),
                    row.sampleCount(),
                    formatEstimate(evaluation.getGroupAccuracy(row)))));
    return lines;
  }

  private static String formatValue(double value) {
    return Double.isNaN(value) ? "NA" : Messages.format("%.3f", value);
  }

  private static String formatEstimate(Estimate estimate) {
    return Messages.format("%.3f (%.3f to %.3f)", estimate.value(), estimate.low(), estimate.high())
        .replace(" (NaN to NaN)", "")
        .replace("NaN", "NA");
  }
}
