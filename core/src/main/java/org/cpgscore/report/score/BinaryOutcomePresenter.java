package org.cpgscore.report.score;

import java.util.List;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.plot.BasicPlots;
import org.cpgscore.report.plot.Microaggregation;
import org.cpgscore.report.score.MetricsTableFactory.Column;
import org.cpgscore.runtime.Messages;

/** Presents the ROC curves and logistic models of a case-control trait. */
record BinaryOutcomePresenter(BinaryOutcome outcome) implements OutcomePresenter {

  private static final Citation DELONG =
      new Citation(
          "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more"
              + " correlated receiver operating characteristic curves: a nonparametric approach."
              + " Biometrics 1988;44:837–845.");
  private static final Citation NAGELKERKE =
      new Citation(
          "Nagelkerke NJD. A note on a general definition of the coefficient of determination."
              + " Biometrika 1991;78:691–692.");
  private static final Citation OBUCHOWSKI =
      new Citation(
          "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics"
              + " 1997;53:567–578.");

  @Override
  public List<String> summariseMetrics(Metrics pooled) {
    Estimate auc = pooled.getBinaryMetrics().roc().auc();
    return auc.isKnown()
        ? List.of(
            "For discrimination of cases from controls, "
                + ReportFormatter.formatNamedEstimate(
                    outcome.getCovariates().isEmpty() && outcome.getGroup().isEmpty()
                        ? "AUC"
                        : "unadjusted AUC",
                    auc)
                + (auc.value() < 0.5 ? "; cases have the lower scores." : "."))
        : List.of();
  }

  @Override
  public List<Column> getAdjustedColumns() {
    return List.of(
        Column.ofFixed(
            "Incremental Nagelkerke R²", 3, row -> row.getBinaryMetrics().adjusted().nagelkerke()),
        Column.ofPValue("Logistic p", row -> row.getBinaryMetrics().adjusted().getP()));
  }

  @Override
  public void addMetricsSection(
      HtmlPage page, ScoreResults scoreResults, MetricsTableFactory tableFactory) {
    page.addSection("Discrimination");
    if (!ScoreResults.hasSmallClass(
        scoreResults.evaluation().orElseThrow().getPooledMetrics().getFirst())) {
      page.addFigure(
          Messages.format(
              "Binormal receiver operating characteristic (ROC) curves%s, whose areas are the"
                  + " empirical AUCs; the empirical curves are in roc.tsv. The dashed line"
                  + " indicates no discrimination.",
              scoreResults.predictors().size() > ScorePlots.MAX_CURVE_COUNT
                  ? " of the first " + ScorePlots.MAX_CURVE_COUNT + " scores"
                  : ""),
          ScorePlots.createRocPlot(scoreResults));
    }
    List<Column> columns =
        List.of(
            new Column(
                "Cases", row -> ReportFormatter.formatInteger(row.getBinaryMetrics().caseCount())),
            Column.ofEstimate("AUC", row -> row.getBinaryMetrics().roc().auc()),
            Column.ofSignificant(
                "Odds ratio per SD", row -> row.getBinaryMetrics().unadjusted().oddsRatio()),
            Column.ofFixed(
                "Nagelkerke R²", 3, row -> row.getBinaryMetrics().unadjusted().nagelkerke()),
            Column.ofPValue("p", row -> row.getBinaryMetrics().unadjusted().getP()),
            Column.ofFixed("AIC", 1, row -> row.getBinaryMetrics().unadjusted().aic()));
    page.addTable(
        Messages.format(
            "Area under the ROC curve (AUC) and unadjusted logistic regression of %s on each score."
                + " An AUC below 0.5 or an odds ratio below 1 means that cases have the lower"
                + " scores.%s",
            ReportFormatter.describeTrait(outcome), tableFactory.getPValueCaveat()),
        tableFactory.createUnstandardisedTable(columns));
  }

  @Override
  public void describeMethods(MethodsParagraph methods, Evaluation evaluation) {
    boolean isClustered = evaluation.hasRelatedSamples();
    methods.addSentence(
        "Nagelkerke's R² %s and the AIC were obtained from logistic regression. Confidence"
            + " intervals for the area under the ROC curve are score intervals with Newcombe's"
            + " variance function, scaled towards DeLong's variance%s %s.",
        NAGELKERKE,
        isClustered ? ", as extended to clustered data" : "",
        isClustered ? OBUCHOWSKI : DELONG);
  }

  @Override
  public void addAssociationFigure(HtmlPage page, ScoreResults scoreResults) {
    if (ScoreResults.hasSmallClass(
        scoreResults.evaluation().orElseThrow().getPooledMetrics().getFirst())) {
      return;
    }
    page.addFigure(
        Messages.format(
            "%s in controls and cases. Boxes show the median and quartiles; whiskers extend up to"
                + " %s times the interquartile range. To protect participants, each value is"
                + " replaced by the mean of at least %d similar values, and smaller groups are"
                + " omitted.",
            SummarySection.formatScoreLabel(scoreResults.getPrimaryPredictor()),
            BasicPlots.WHISKER_IQR_RATIO,
            Microaggregation.MIN_GROUP_SIZE),
        ScorePlots.createCaseControlPlot(scoreResults, outcome));
  }

  @Override
  public String describeCoefficient() {
    return "Mean difference in each score between cases and controls";
  }
}
