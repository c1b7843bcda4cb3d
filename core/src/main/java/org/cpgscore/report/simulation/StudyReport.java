package org.cpgscore.report.simulation;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;
import org.cpgscore.report.plot.BasicPlots;
import org.cpgscore.report.plot.Figure;
import org.cpgscore.runtime.Messages;
import org.cpgscore.simulation.study.ReplicateMetric;
import org.cpgscore.simulation.study.SampleSplitter;
import org.cpgscore.simulation.study.Scenario;
import org.cpgscore.simulation.study.StudyPlan;
import org.cpgscore.simulation.study.StudyResults;
import org.cpgscore.simulation.study.StudyResults.Cell;
import org.cpgscore.simulation.study.TraitSimulator;

/** The report of a simulation study, with the figures and tables of Chen et al. 2023. */
public final class StudyReport {
  private static final double TARGET_POWER = 0.8;

  private static final String OUT_OF_FOLD_LABEL = "Out-of-fold";
  private static final String IN_SAMPLE_LABEL = "In-sample (optimistic)";

  private final StudyResults results;
  private final StudyPlan plan;

  /** The scenario from which each figure varies one parameter. */
  private final Scenario referenceScenario;

  private StudyReport(StudyResults results) {
    this.results = results;
    plan = results.getPlan();
    referenceScenario = findStrongestScenario(false).orElseThrow();
  }

  /**
   * Returns the report's page.
   *
   * @param matrixName the name of the methylation matrix from which the samples were drawn
   * @param adjustments the covariates of each EWAS, to follow "adjusted for"
   */
  public static HtmlPage createPage(StudyResults results, String matrixName, String adjustments) {
    StudyReport report = new StudyReport(results);
    HtmlPage page = new HtmlPage("Simulation study", String.join(" ", report.createSummary()));
    report.addFailureWarnings(page);
    report.addAccuracySection(page);
    report.addPowerSection(page);
    report.addDesignSection(page, matrixName, adjustments);
    return page;
  }

  /** Returns the main results, one sentence per element. */
  public static List<String> formatSummary(StudyResults results) {
    return new StudyReport(results).createSummary();
  }

  /**
   * Returns the scenario with the most variance explained. Ties are broken by the largest EWAS, and
   * then by the fraction of causal probes in regions that is nearest to the default.
   */
  private Optional<Scenario> findStrongestScenario(boolean hasAncestryEffects) {
    return plan.scenarios().stream()
        .filter(scenario -> scenario.ancestry() == hasAncestryEffects)
        .max(
            Comparator.comparingDouble(Scenario::variance)
                .thenComparingInt(Scenario::trainingSize)
                .thenComparingDouble(scenario ->
                    -Math.abs(
                        scenario.fractionInRegions() - Scenario.DEFAULT_FRACTION_IN_REGIONS)));
  }

  private List<String> createSummary() {
    Cell best =
        selectTrainingGroupCells(referenceScenario::equals).stream()
            .max(Comparator.comparingDouble(cell -> cell.computeMean(ReplicateMetric.R2).value()))
            .orElseThrow();
    List<String> sentences = new ArrayList<>();
    sentences.add(
        Messages.format(
            "With methylation explaining %s of the trait variance and an EWAS of %,d participants,"
                + " %s achieved a mean R² of %s in %,d independent participants from the same"
                + " group, with power %s and type 1 error %s over %s.",
            formatPercentage(referenceScenario.variance()),
            referenceScenario.trainingSize(),
            best.getScoreName(),
            ReportFormatter.formatFixed(best.computeMean(ReplicateMetric.R2).value(), 3),
            best.getSubset().getSampleCount(),
            formatRejectionRate(best, ReplicateMetric.P),
            formatRejectionRate(best, ReplicateMetric.P_NULL),
            Messages.formatCount(plan.replicateCount(), "replicate")));
    sentences.add(
        Messages.format(
            "Tuning and evaluating in the same participants gave an R² of %s, with type 1 error"
                + " %s.",
            ReportFormatter.formatFixed(best.computeMean(ReplicateMetric.R2_IN_SAMPLE).value(), 3),
            formatRejectionRate(best, ReplicateMetric.P_NULL_IN_SAMPLE)));
    List<Cell> cellsBySize =
        selectTrainingGroupCells(this::variesOnlyTrainingSize).stream()
            .filter(cell -> cell.getScoreName().equals(best.getScoreName()))
            .toList();
    if (cellsBySize.size() > 1) {
      String targetPower = formatPercentage(TARGET_POWER);
      sentences.add(
          cellsBySize.stream()
              .filter(cell -> cell.computeRejectionRate(ReplicateMetric.P) >= TARGET_POWER)
              .findFirst()
              .map(cell ->
                  Messages.format(
                      "The smallest simulated EWAS that achieved %s power had %,d participants.",
                      targetPower, cell.getScenario().trainingSize()))
              .orElse("No simulated EWAS size achieved " + targetPower + " power."));
    }
    return sentences;
  }

  private List<Cell> selectTrainingGroupCells(Predicate<Scenario> filter) {
    return results.getTrainingGroupCells().stream()
        .filter(cell -> filter.test(cell.getScenario()))
        .toList();
  }

  private boolean variesOnlyTrainingSize(Scenario scenario) {
    return scenario.equals(
        new Scenario(
            false,
            referenceScenario.variance(),
            referenceScenario.fractionInRegions(),
            scenario.trainingSize()));
  }

  private boolean variesOnlyVariance(Scenario scenario) {
    return scenario.equals(
        new Scenario(
            false,
            scenario.variance(),
            referenceScenario.fractionInRegions(),
            referenceScenario.trainingSize()));
  }

  private boolean variesOnlyFractionInRegions(Scenario scenario) {
    return scenario.equals(
        new Scenario(
            false,
            referenceScenario.variance(),
            scenario.fractionInRegions(),
            referenceScenario.trainingSize()));
  }

  private void addFailureWarnings(HtmlPage page) {
    long traitCount = (long) plan.replicateCount() * plan.scenarios().size();
    results.getTrainingGroupCells().stream()
        .filter(cell -> cell.countFailures() > 0)
        .collect(
            Collectors.groupingBy(
                Cell::getScoreName,
                LinkedHashMap::new,
                Collectors.summingLong(Cell::countFailures)))
        .forEach((scoreName, failureCount) ->
            page.addWarning(
                Messages.format(
                    "%s gave no score for %,d of the %,d simulated traits. These replicates are"
                        + " counted as non-significant, with R² = 0.",
                    scoreName, failureCount, traitCount)));
  }

  private void addAccuracySection(HtmlPage page) {
    page.addSection("Predictive accuracy");
    page.addParagraph(
        "Boxes show the median and interquartile range across replicates. For out-of-fold"
            + " estimates, each participant's score was tuned on other participants of the test"
            + " set. For in-sample estimates, as in Chen et al., the best candidate was selected"
            + " and evaluated in the same test set.");
    addParameterFigure(
        page,
        "in-regions",
        "Causal probes in regions",
        this::variesOnlyFractionInRegions,
        Scenario::fractionInRegions);
    addParameterFigure(
        page,
        "variance",
        "Variance explained by methylation",
        this::variesOnlyVariance,
        Scenario::variance);
    if (plan.scenarios().stream().filter(this::variesOnlyTrainingSize).count() > 1) {
      addParameterFigure(
          page,
          "ewas-size",
          "EWAS sample size",
          this::variesOnlyTrainingSize,
          Scenario::trainingSize);
    }
    if (results.getSubsets().size() > 1) {
      addGroupFigure(page, "groups", referenceScenario);
      findStrongestScenario(true)
          .ifPresent(scenario -> addGroupFigure(page, "groups-ancestry", scenario));
    }
    addAccuracyTable(page);
  }

  /**
   * Plots R² against {@code parameter} in the scenarios that match {@code filter}, as in figure 1
   * of Chen et al. A value above 1 is labelled as a count, and any other as a percentage.
   */
  private void addParameterFigure(
      HtmlPage page,
      String name,
      String label,
      Predicate<Scenario> filter,
      ToDoubleFunction<Scenario> parameter) {
    List<Cell> cells =
        selectTrainingGroupCells(filter).stream()
            .sorted(Comparator.comparingDouble(cell -> parameter.applyAsDouble(cell.getScenario())))
            .toList();
    Function<Cell, String> categoryFormatter =
        cell -> {
          double value = parameter.applyAsDouble(cell.getScenario());
          return value > 1 ? ReportFormatter.formatInteger((long) value) : formatPercentage(value);
        };
    page.addFigure(
        Messages.format(
            "%s and R² in the group from which the EWAS was drawn. Other parameters are those of"
                + " the reference scenario (%s).",
            label, referenceScenario.getName()),
        createR2BoxPlot(name, label, cells, categoryFormatter));
  }

  /** Plots R² in each subset for {@code scenario}, as in figure 2 of Chen et al. */
  private void addGroupFigure(HtmlPage page, String name, Scenario scenario) {
    List<Cell> cells =
        results.getCells().stream().filter(cell -> cell.getScenario().equals(scenario)).toList();
    Function<Cell, String> categoryFormatter =
        cell ->
            switch (cell.getSubset().kind()) {
              case GROUP -> cell.getSubset().name();
              case POOLED -> "(pooled)";
              case STANDARDISED -> "(standardised)";
            };
    page.addFigure(
        Messages.format(
            "R² within each group, in the pooled sample, and in the pooled sample after"
                + " standardisation within groups (%s).",
            scenario.getName()),
        createR2BoxPlot(name, "Test set", cells, categoryFormatter));
  }

  private static Figure createR2BoxPlot(
      String name, String xLabel, List<Cell> cells, Function<Cell, String> categoryFormatter) {
    List<BasicPlots.Box> boxes = new ArrayList<>();
    for (Cell cell : cells) {
      String category = categoryFormatter.apply(cell);
      boxes.add(
          new BasicPlots.Box(
              OUT_OF_FOLD_LABEL,
              category,
              cell.getScoreName(),
              cell.getValues(ReplicateMetric.R2)));
      boxes.add(
          new BasicPlots.Box(
              IN_SAMPLE_LABEL,
              category,
              cell.getScoreName(),
              cell.getValues(ReplicateMetric.R2_IN_SAMPLE)));
    }
    return BasicPlots.createBoxPlot(name, xLabel, "R²", "Method", boxes);
  }

  private void addAccuracyTable(HtmlPage page) {
    String baselineName = plan.analysis().getScoreNames().getFirst();
    page.addTable(
        "Mean R² ± Monte Carlo standard error. Gains are paired within replicates. The true score"
            + " is the sum of the causal probes weighted by their simulated effects.",
        createScenarioTable(
            List.of(
                OUT_OF_FOLD_LABEL,
                "Gain over " + baselineName,
                "In-sample",
                "In-sample gain over " + baselineName,
                "True score"),
            cell ->
                Stream.of(
                        cell.computeMean(ReplicateMetric.R2),
                        cell.computeGain(ReplicateMetric.R2),
                        cell.computeMean(ReplicateMetric.R2_IN_SAMPLE),
                        cell.computeGain(ReplicateMetric.R2_IN_SAMPLE),
                        cell.computeMean(ReplicateMetric.R2_TRUE))
                    .map(mean ->
                        ReportFormatter.formatFixed(mean.value(), 3)
                            + " ± "
                            + ReportFormatter.formatFixed(mean.se(), 3))));
  }

  private void addPowerSection(HtmlPage page) {
    double alpha = plan.analysis().alpha();
    page.addSection("Power and type 1 error");
    page.addParagraph(
        Messages.format(
            "The permutation test repeated the tuning for each of %,d within-group permutations of"
                + " the trait. The in-sample test of Chen et al. regresses the trait on the best"
                + " candidate. They estimated its type 1 error by permuting that candidate after"
                + " selection, which ignores the selection; its actual type 1 error was estimated"
                + " by permuting the trait and repeating the selection.",
            plan.analysis().permutationCount()));
    page.addTable(
        Messages.format(
            "Percentage of replicates with p ≤ %s. The first two rates are for the permutation"
                + " test. A rate near the nominal level has a Monte Carlo standard error of %s"
                + " percentage points.",
            alpha,
            ReportFormatter.formatFixed(
                100 * Math.sqrt(alpha * (1 - alpha) / plan.replicateCount()), 1)),
        createScenarioTable(
            List.of(
                "Power",
                "Type 1 error",
                "In-sample power",
                "In-sample error (Chen et al.)",
                "In-sample error (actual)"),
            cell ->
                Stream.of(
                        ReplicateMetric.P,
                        ReplicateMetric.P_NULL,
                        ReplicateMetric.P_IN_SAMPLE,
                        ReplicateMetric.P_PERMUTED_SCORE,
                        ReplicateMetric.P_NULL_IN_SAMPLE)
                    .map(metric -> formatRejectionRate(cell, metric))));
  }

  /** Returns a table with one row per method and subset, and one row group per scenario. */
  private HtmlTable createScenarioTable(
      List<String> valueHeadings, Function<Cell, Stream<String>> valueFormatter) {
    HtmlTable table =
        new HtmlTable(
            2, Stream.concat(Stream.of("Method", "Test set"), valueHeadings.stream()).toList());
    results.getCells().stream()
        .collect(Collectors.groupingBy(Cell::getScenario, LinkedHashMap::new, Collectors.toList()))
        .forEach((scenario, cells) -> {
          table.startRowGroup(scenario.getName());
          for (Cell cell : cells) {
            Stream<String> labels =
                Stream.of(cell.getScoreName(), ReportFormatter.formatSubsetLabel(cell.getSubset()));
            table.addRow(Stream.concat(labels, valueFormatter.apply(cell)).toList());
          }
        });
    return table;
  }

  private void addDesignSection(HtmlPage page, String matrixName, String adjustments) {
    TraitSimulator.Options traitOptions = plan.traitOptions();
    boolean isRobust = plan.analysis().estimator() == EwasKernel.Estimator.HUBER;
    page.addSection("Study design");
    page.addParagraph(
        Messages.format(
            "Following Chen et al. (2023, doi:10.1080/15592294.2023.2187172), traits were simulated"
                + " from the methylation data in %s, with %s per scenario. In each replicate, we"
                + " sampled %s (at most one per region) with effects uniformly distributed within"
                + " ±%s, and randomly split the participants between the EWAS and the test set. The"
                + " EWAS used %s with moderated t statistics, adjusted for %s.",
            matrixName,
            Messages.formatCount(plan.replicateCount(), "replicate"),
            Messages.formatCount(traitOptions.causalCount(), "causal probe"),
            traitOptions.maxEffect(),
            isRobust ? "Huber robust regression" : "ordinary least squares",
            adjustments));
    SampleSplitter splitter = plan.splitter();
    int[][] indicesByGroup = splitter.groups().getSampleIndicesByLevel();
    boolean hasAncestryEffects = findStrongestScenario(true).isPresent();
    HtmlTable table =
        new HtmlTable(2, List.of("Group", "In the EWAS", "Participants", "Test set", "Effect"));
    for (int group = 0; group < indicesByGroup.length; group++) {
      table.addRow(
          List.of(
              splitter.groups().levels().get(group),
              group == splitter.trainingGroup() ? "yes" : "no",
              ReportFormatter.formatInteger(indicesByGroup[group].length),
              ReportFormatter.formatInteger(splitter.testSizes()[group]),
              hasAncestryEffects
                  ? ReportFormatter.formatSignificant(traitOptions.ancestryEffects().get(group))
                  : "none"));
    }
    page.addTable(
        "Group sizes, and the effect of each group on the ancestry-dependent trait.", table);
  }

  private static String formatRejectionRate(Cell cell, ReplicateMetric pValueMetric) {
    return ReportFormatter.formatFixed(100 * cell.computeRejectionRate(pValueMetric), 1) + "%";
  }

  private static String formatPercentage(double fraction) {
    return BigDecimal.valueOf(fraction).movePointRight(2).toPlainString() + "%";
  }
}
