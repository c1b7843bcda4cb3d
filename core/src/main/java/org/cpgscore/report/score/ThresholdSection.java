package org.cpgscore.report.score;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.methods.thresholding.ThresholdPath.Threshold;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;

/** The report's section on p-value thresholds, after figure 3 and table 1 of Chen et al. 2023. */
final class ThresholdSection {
  private ThresholdSection() {}

  /** Adds the section to {@code page}, unless no threshold curve was evaluated. */
  static void addTo(HtmlPage page, ScoreResults scoreResults) {
    if (scoreResults.curves().isEmpty()
        || scoreResults.evaluation().isEmpty()
        || scoreResults.getPlottedSubsets().isEmpty()) {
      return;
    }
    page.addSection("P-value thresholds");
    page.addFigure(
        "R² at each p-value threshold, with more stringent thresholds to the right. Points mark the"
            + " maximum of each curve, which is an optimistic estimate.",
        ScorePlots.createThresholdPlot(scoreResults));
    page.addTable(
        "Optimal threshold in each group. The same participants were used to select and evaluate"
            + " the threshold, so R² is expected to be lower in an independent sample.",
        createTable(scoreResults));
  }

  private static HtmlTable createTable(ScoreResults scoreResults) {
    boolean hasProbeCounts =
        scoreResults.curves().getFirst().thresholds().getFirst().passedCount() >= 0;
    List<String> header =
        new ArrayList<>(
            List.of("Method", "Group", "Optimal threshold", "In-sample R² (optimistic)"));
    if (hasProbeCounts) {
      header.addAll(List.of("Probes below threshold", "Pruned", "Retained"));
    }
    HtmlTable table = new HtmlTable(2, header);
    List<String> subsetNames =
        scoreResults.getPlottedSubsets().stream().map(SampleSubset::name).toList();
    for (ThresholdCurve curve : scoreResults.curves()) {
      for (ThresholdCurve.Line line : curve.lines()) {
        int[] bestIndices = line.findBestIndices();
        if (subsetNames.contains(line.subset().name()) && bestIndices.length > 0) {
          Threshold best = curve.thresholds().get(bestIndices[0]);
          List<String> cells =
              List.of(
                  curve.method(),
                  ReportFormatter.formatSubsetLabel(line.subset()),
                  curve.formatBestThresholds(
                      line, threshold -> ReportFormatter.formatScientific(threshold.text())),
                  ReportFormatter.formatFixed(line.r2()[bestIndices[0]], 3),
                  ReportFormatter.formatInteger(best.passedCount()),
                  ReportFormatter.formatInteger(best.passedCount() - best.retainedCount()),
                  ReportFormatter.formatInteger(best.retainedCount()));
          table.addRow(cells.subList(0, header.size()));
        }
      }
    }
    return table;
  }
}
