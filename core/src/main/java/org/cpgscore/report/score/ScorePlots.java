package org.cpgscore.report.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.plot.BasicPlots;
import org.cpgscore.report.plot.Chart;
import org.cpgscore.report.plot.ChartLayer;
import org.cpgscore.report.plot.Figure;
import org.cpgscore.report.plot.Microaggregation;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/** The figures that relate scores to an outcome. Each score has the same colour in all of them. */
final class ScorePlots {
  /** The maximum number of curves in a panel; more would be indistinguishable. */
  static final int MAX_CURVE_COUNT = 9;

  /** The maximum number of scores in the R² figure and in tables. */
  static final int MAX_SCORE_COUNT = 40;

  private static final int MAX_VERTEX_COUNT = 400;
  private static final int ROC_SEGMENT_COUNT = 80;
  private static final int MAX_BIN_COUNT = 20;

  /** The threshold axis is logarithmic if its −log₁₀ p exceeds this. */
  private static final double MAX_LINEAR_AXIS_VALUE = 50;

  private static final List<Double> LOG_AXIS_TICKS = List.of(3.0, 10.0, 30.0, 100.0, 300.0, 3000.0);
  private static final List<String> LINE_TYPES = List.of("solid", "longdash", "dotted");
  private static final int HOLLOW_DIAMOND_SHAPE = 5;

  private ScorePlots() {}

  private static String formatPanelTitle(SampleSubset subset) {
    return subset.kind() == SampleSubset.Kind.STANDARDISED
        ? "Standardised"
        : Messages.format(
            "%s (n = %,d)", ReportFormatter.formatSubsetLabel(subset), subset.getSampleCount());
  }

  private static List<SampleSubset> getUnstandardisedSubsets(ScoreResults scoreResults) {
    return scoreResults.getPlottedSubsets().stream()
        .filter(subset -> subset.kind() != SampleSubset.Kind.STANDARDISED)
        .toList();
  }

  /** Plots each score's headline R² with its interval and, if unadjusted, the in-sample R². */
  static Figure createR2Plot(ScoreResults scoreResults) {
    Evaluation evaluation = scoreResults.evaluation().orElseThrow();
    List<String> scoreNames = scoreResults.getScoreNames(MAX_SCORE_COUNT);
    int scoreCount = scoreNames.size();
    ChartLayer intervals =
        new ChartLayer("segment", ChartLayer.PANEL, "y", "yend", "x", "xend")
            .setOption("color", Chart.BLUE)
            .setOption("size", 0.9);
    ChartLayer points =
        new ChartLayer("point", ChartLayer.PANEL, "y", "x")
            .setOption("color", Chart.BLUE)
            .setOption("size", 4);
    ChartLayer inSamplePoints =
        new ChartLayer("point", ChartLayer.PANEL, "y", "x")
            .setOption("color", Chart.VERMILION)
            .setOption("shape", HOLLOW_DIAMOND_SHAPE)
            .setOption("size", 5.5);
    for (SampleSubset subset : getUnstandardisedSubsets(scoreResults)) {
      String panel = formatPanelTitle(subset);
      for (Metrics row : scoreResults.getMetrics(subset, MAX_SCORE_COUNT)) {
        int y = scoreCount - scoreNames.indexOf(row.predictor().name());
        Estimate r2 = evaluation.getHeadlineR2(row);
        points.addRow(panel, y, r2.value());
        intervals.addRow(panel, y, y, r2.low(), r2.high());
        if (!evaluation.isAdjusted()) {
          inSamplePoints.addRow(panel, y, row.unadjusted().inSampleR2());
        }
      }
    }
    return new Chart(
            (evaluation.isAdjusted() ? "Incremental R² for " : "R² for ")
                + evaluation.outcome().trait(),
            "Score")
        .addLayer(inSamplePoints)
        .addLayer(points)
        .addLayer(intervals)
        .setTicks(
            "y",
            IntStream.range(0, scoreCount).mapToObj(i -> (double) scoreCount - i).toList(),
            scoreNames)
        .setScaleOption("y", "limits", List.of(0.5, scoreCount + 0.5))
        .addZeroLine("x")
        .renderPanels("r2", "fixed", 60 + 24 * scoreCount);
  }

  static Figure createRocPlot(ScoreResults scoreResults) {
    List<String> scoreNames = scoreResults.getScoreNames(MAX_CURVE_COUNT);
    List<ChartLayer> layers =
        scoreNames.stream()
            .map(_ ->
                new ChartLayer("path", ChartLayer.PANEL, "x", "y", "color").setOption("size", 0.6))
            .toList();
    for (SampleSubset subset : getUnstandardisedSubsets(scoreResults)) {
      String panel = formatPanelTitle(subset);
      for (Metrics row : scoreResults.getMetrics(subset, MAX_CURVE_COUNT)) {
        String name = row.predictor().name();
        ChartLayer layer = layers.get(scoreNames.indexOf(name));
        if (row.isKnown() && !ScoreResults.hasSmallClass(row)) {
          BinormalCurve curve = BinormalCurve.fitCurve(row.getBinaryMetrics().roc());
          for (int i = 0; i <= ROC_SEGMENT_COUNT; i++) {
            // The vertices are densest at the ends, where the curve bends most.
            double x = (1 - Math.cos(Math.PI * i / ROC_SEGMENT_COUNT)) / 2;
            layer.addRow(panel, x, curve.computeSensitivity(x), name);
          }
        }
      }
    }
    Chart chart =
        new Chart("1 − specificity", "Sensitivity")
            .addLayer(
                ChartLayer.createReferenceLine("abline")
                    .setOption("slope", 1)
                    .setOption("intercept", 0));
    // The primary score is added last, so that it is drawn on top.
    layers.getFirst().setOption("size", 0.9);
    layers.reversed().forEach(chart::addLayer);
    return chart.setColourScale("color", "", scoreNames).renderPanels("roc", "fixed", 290);
  }

  /** Plots R² against the p-value threshold, as in figure 3 of Chen et al. 2023. */
  static Figure createThresholdPlot(ScoreResults scoreResults) {
    List<String> subsetNames =
        scoreResults.getPlottedSubsets().stream().map(SampleSubset::name).toList();
    List<String> methods = scoreResults.curves().stream().map(ThresholdCurve::method).toList();
    Chart chart = new Chart("Threshold (−log₁₀ p)", "R²");
    DoubleSummaryStatistics xRange = new DoubleSummaryStatistics();
    for (ThresholdCurve curve : scoreResults.curves()) {
      // Curves often coincide, so later ones have broken lines and smaller points.
      int styleIndex = Math.min(LINE_TYPES.size() - 1, methods.indexOf(curve.method()));
      ChartLayer lines =
          new ChartLayer("path", ChartLayer.PANEL, "x", "y", "color")
              .setOption("size", 0.9)
              .setOption("linetype", LINE_TYPES.get(styleIndex));
      ChartLayer maxima =
          new ChartLayer("point", ChartLayer.PANEL, "x", "y", "color")
              .setOption("size", 5.5 - 1.4 * styleIndex)
              .setOption("show_legend", false);
      double[] x =
          curve.thresholds().stream()
              .mapToDouble(threshold -> -threshold.logP() / NormalTails.LN10)
              .toArray();
      Arrays.stream(x).forEach(xRange);
      for (ThresholdCurve.Line line : curve.lines()) {
        if (subsetNames.contains(line.subset().name())) {
          String panel = formatPanelTitle(line.subset());
          BasicPlots.subsampleIndices(x.length, MAX_VERTEX_COUNT)
              .forEach(i -> lines.addRow(panel, x[i], line.r2()[i], curve.method()));
          Arrays.stream(line.findBestIndices())
              .limit(1)
              .forEach(i -> maxima.addRow(panel, x[i], line.r2()[i], curve.method()));
        }
      }
      chart.addLayer(lines).addLayer(maxima);
    }
    if (xRange.getMin() > 0 && xRange.getMax() > MAX_LINEAR_AXIS_VALUE) {
      List<Double> ticks = LOG_AXIS_TICKS.stream().filter(tick -> tick <= xRange.getMax()).toList();
      chart
          .setScaleOption("x", "trans", "log10")
          .setTicks(
              "x",
              ticks,
              ticks.stream().map(tick -> ReportFormatter.formatFixed(tick, 0)).toList());
    }
    return chart
        .addZeroLine("y")
        .setColourScale("color", "", methods, scoreResults.getScoreNames(MAX_CURVE_COUNT))
        .renderPanels("thresholds", "fixed", 230);
  }

  /** Returns box plots of the primary score in the controls and the cases of each group. */
  static Figure createCaseControlPlot(ScoreResults scoreResults, BinaryOutcome outcome) {
    Predictor primary = scoreResults.getPrimaryPredictor();
    List<BasicPlots.Box> boxes = new ArrayList<>();
    for (SampleSubset subset : getUnstandardisedSubsets(scoreResults)) {
      double[] scores = subset.extractValues(primary.values(), outcome);
      double[] caseIndicator =
          Indices.gather(outcome.caseIndicator(), subset.completeCaseIndices());
      for (int status : new int[] {0, 1}) {
        int[] indices = Indices.filter(caseIndicator.length, i -> caseIndicator[i] == status);
        boxes.add(
            new BasicPlots.Box(
                "",
                ReportFormatter.formatSubsetLabel(subset),
                status == 0 ? "controls" : "cases",
                Microaggregation.aggregateValues(Indices.gather(scores, indices))));
      }
    }
    return BasicPlots.createBoxPlot(
        "scores",
        outcome.getGroup().map(CategoricalVariable::name).orElse("Cohort"),
        SummarySection.formatScoreLabel(primary),
        outcome.trait(),
        boxes);
  }

  /**
   * Plots the mean and SD of {@code outcome} in bins of the primary score, with the fitted line.
   */
  static Figure createScatterPlot(ScoreResults scoreResults, ContinuousOutcome outcome) {
    Predictor primary = scoreResults.getPrimaryPredictor();
    List<SampleSubset> groups =
        scoreResults.getPlottedSubsets().stream()
            .filter(subset -> subset.kind() == SampleSubset.Kind.GROUP)
            .toList();
    List<SampleSubset> subsets = groups.isEmpty() ? getUnstandardisedSubsets(scoreResults) : groups;
    ChartLayer points =
        new ChartLayer("point", ChartLayer.PANEL, "x", "y")
            .setOption("color", Chart.BLUE)
            .setOption("size", 3.5);
    ChartLayer ranges =
        new ChartLayer("linerange", ChartLayer.PANEL, "x", "ymin", "ymax")
            .setOption("color", Chart.BLUE)
            .setOption("alpha", 0.4);
    ChartLayer lines =
        new ChartLayer("path", ChartLayer.PANEL, "x", "y")
            .setOption("color", Chart.VERMILION)
            .setOption("size", 0.9);
    for (SampleSubset subset : subsets) {
      String panel = formatPanelTitle(subset);
      double[] scores = subset.extractValues(primary.values(), outcome);
      int[] scoredIndices = Indices.filter(scores.length, i -> !Double.isNaN(scores[i]));
      double[] x = Indices.gather(scores, scoredIndices);
      double[] y =
          Indices.gather(
              outcome.values(), Indices.gather(subset.completeCaseIndices(), scoredIndices));
      double slope = Statistics.correlation(x, y) * Statistics.sd(y) / Statistics.sd(x);
      for (int[] bin : Microaggregation.groupByRank(x, MAX_BIN_COUNT)) {
        double meanX = Statistics.mean(Indices.gather(x, bin));
        double meanY = Statistics.mean(Indices.gather(y, bin));
        double sdY = Statistics.sd(Indices.gather(y, bin));
        points.addRow(panel, meanX, meanY);
        ranges.addRow(panel, meanX, meanY - sdY, meanY + sdY);
        lines.addRow(panel, meanX, Statistics.mean(y) + slope * (meanX - Statistics.mean(x)));
      }
    }
    return new Chart(SummarySection.formatScoreLabel(primary), outcome.trait())
        .addLayer(ranges)
        .addLayer(points)
        .addLayer(lines)
        .renderPanels("scores", "fixed", 270);
  }
}
