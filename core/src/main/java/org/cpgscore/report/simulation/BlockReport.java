package org.cpgscore.report.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.study.BlockComparison;
import org.cpgscore.simulation.study.BlockComparison.Row;

/** The report on LDpred2 block definitions, with the two tables of Sandås et al. 2025. */
public final class BlockReport {
  /** The first two rows are pruning and thresholding (P+T): out-of-fold, then in-sample. */
  private static final int BASELINE_ROW_COUNT = 2;

  /** The metric by which the summary ranks the models. */
  private record RankingMetric(String label, ToDoubleFunction<Row> extractor) {
    static RankingMetric forOutcome(Outcome outcome) {
      return switch (outcome) {
        case ContinuousOutcome _ -> new RankingMetric("R²", row -> row.r2().value());
        case BinaryOutcome _ -> new RankingMetric("Nagelkerke R²", Row::nagelkerke);
      };
    }

    String formatValue(Row row) {
      return ReportFormatter.formatFixed(extractor.applyAsDouble(row), 3);
    }
  }

  private BlockReport() {}

  /** Returns the report's page, which starts with the warnings of {@code log}. */
  public static HtmlPage createPage(BlockComparison comparison, boolean isSynthetic, RunLog log) {
    HtmlPage page =
        new HtmlPage("Comparison of LDpred2 block definitions", formatSummary(comparison));
    log.getEntries().stream()
        .filter(RunLog.Entry::warning)
        .map(RunLog.Entry::text)
        .forEach(page::addWarning);
    page.addParagraph(
        Messages.format(
            "The comparison of Sandås et al. (2025, doi:10.1186/s13104-025-07222-2) was repeated in"
                + " %s of %,d participants for the trait %s. LDpred2-auto was fitted without the"
                + " trait. The threshold of pruning and thresholding (P+T) was selected by"
                + " cross-validation; its in-sample estimate is optimistic, because the same"
                + " participants were used for selection and evaluation.",
            isSynthetic ? "a synthetic cohort" : "a cohort",
            comparison.outcome().getSampleCount(),
            ReportFormatter.describeTrait(comparison.outcome())));
    page.addTable(
        "Predictive accuracy. Nagelkerke's R², p and AIC are from logistic regression adjusted for"
            + " any covariates; for a continuous trait, only p is reported. R² is the squared"
            + " correlation, with 95% jackknife confidence intervals. It is set to 0 if the"
            + " correlation is negative, whereas the other metrics do not depend on the direction.",
        createAccuracyTable(comparison));
    return page.addTable(
        "Number of probes per block. Probes that were dropped or lie outside every topologically"
            + " associating domain are not counted as blocks. Clustered is the percentage of all"
            + " probes in blocks of two or more.",
        createBlockSizeTable(comparison));
  }

  /** Returns the main result: the accuracy of P+T and the range of the LDpred2 models. */
  public static String formatSummary(BlockComparison comparison) {
    RankingMetric metric = RankingMetric.forOutcome(comparison.outcome());
    Row baseline = comparison.rows().getFirst();
    String baselineSentence =
        Messages.format(
            "P+T (%s) had an out-of-fold %s of %s.",
            baseline.model(), metric.label(), metric.formatValue(baseline));
    List<Row> rankedRows =
        comparison.rows().stream()
            .skip(BASELINE_ROW_COUNT)
            .filter(row -> !Double.isNaN(metric.extractor().applyAsDouble(row)))
            .sorted(Comparator.comparingDouble(metric.extractor()))
            .toList();
    if (rankedRows.isEmpty()) {
      return baselineSentence + " No LDpred2 model could be evaluated.";
    }
    return Messages.format(
        "%s LDpred2 ranged from %s (%s) to %s (%s). By the 95%% confidence interval of the"
            + " difference in R², %d of %s outperformed P+T and %d underperformed it.",
        baselineSentence,
        metric.formatValue(rankedRows.getFirst()),
        rankedRows.getFirst().model(),
        metric.formatValue(rankedRows.getLast()),
        rankedRows.getLast().model(),
        rankedRows.stream().filter(row -> row.gain().low() > 0).count(),
        Messages.formatCount(rankedRows.size(), "model"),
        rankedRows.stream().filter(row -> row.gain().high() < 0).count());
  }

  private static HtmlTable createAccuracyTable(BlockComparison comparison) {
    HtmlTable table =
        new HtmlTable(1, List.of("Model", "Nagelkerke R²", "p", "AIC", "R²", "R² gain over P+T"));
    for (Row row : comparison.rows()) {
      table.addRow(
          List.of(
              row.model(),
              ReportFormatter.formatFixed(row.nagelkerke(), 4),
              ReportFormatter.formatPValue(Math.exp(row.logP())),
              ReportFormatter.formatFixed(row.aic(), 1),
              ReportFormatter.formatEstimate(row.r2()),
              ReportFormatter.formatEstimate(row.gain())));
    }
    return table;
  }

  private static HtmlTable createBlockSizeTable(BlockComparison comparison) {
    HtmlTable table =
        new HtmlTable(
            1, List.of("Model", "Blocks", "Min", "Q1", "Median", "Mean", "Q3", "Max", "Clustered"));
    for (BlockComparison.Sizes row : comparison.sizes()) {
      List<String> cells =
          new ArrayList<>(List.of(row.model(), ReportFormatter.formatInteger(row.sizes().length)));
      Arrays.stream(row.computeSummary())
          .forEach(size -> cells.add(ReportFormatter.formatFixed(size, 1)));
      cells.add(ReportFormatter.formatFixed(100 * row.computeClusteredFraction(), 0) + "%");
      table.addRow(cells);
    }
    return table;
  }
}
