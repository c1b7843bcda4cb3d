package org.cpgscore.report.score;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ScoreDifference;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;
import org.cpgscore.report.score.MetricsTableFactory.Column;
import org.cpgscore.runtime.Messages;

/** The report's sections on the accuracy of each score, overall and by group. */
final class PredictionSection {
  private final ScoreResults scoreResults;
  private final Evaluation evaluation;
  private final Outcome outcome;
  private final OutcomePresenter presenter;
  private final MetricsTableFactory tableFactory;

  PredictionSection(ScoreResults scoreResults, Evaluation evaluation) {
    this.scoreResults = scoreResults;
    this.evaluation = evaluation;
    outcome = evaluation.outcome();
    presenter = OutcomePresenter.forOutcome(outcome);
    tableFactory = new MetricsTableFactory(scoreResults, evaluation);
  }

  /** Adds the sections to {@code page}, unless no score could be evaluated in any subset. */
  void addTo(HtmlPage page) {
    int subsetCount = scoreResults.getEvaluatedSubsets().size();
    if (subsetCount == 0) {
      return;
    }
    page.addSection("Predictive accuracy");
    int omittedCount = evaluation.subsets().size() - subsetCount;
    if (omittedCount > 0) {
      page.addParagraph(
          Messages.format(
              "Not shown: %s that could not be evaluated or had fewer than %d cases or controls;"
                  + " see metrics.tsv.",
              Messages.formatCount(omittedCount, "group"), ScoreResults.MIN_CLASS_SIZE));
    }
    if (scoreResults.getPlottedSubsets().size() < subsetCount) {
      page.addParagraph("Only the largest groups are shown; metrics.tsv contains all groups.");
    }
    if (scoreResults.predictors().size() > ScorePlots.MAX_SCORE_COUNT) {
      page.addParagraph(
          Messages.format(
              "Only the first %d scores are shown; metrics.tsv contains all scores.",
              ScorePlots.MAX_SCORE_COUNT));
    }
    addR2Figure(page);
    if (evaluation.isAdjusted()) {
      addAdjustedTable(page);
    }
    addR2Table(page);
    if (evaluation.componentCount() > 0) {
      addComponentsTable(page);
    }
    page.addList(collectNotes());
    addDifferencesTable(page);
    presenter.addMetricsSection(page, scoreResults, tableFactory);
    addAssociationSection(page);
  }

  private void addR2Figure(HtmlPage page) {
    String caption =
        evaluation.isAdjusted()
            ? "Incremental R² of each score, adjusted for "
                + ReportFormatter.describeCovariates(outcome)
                + ", with 95% confidence intervals."
            : "R² of each score, with 95% confidence intervals.";
    if (scoreResults.hasTunedScore()) {
      caption += " Estimates for tuned scores are out-of-fold.";
      if (!evaluation.isAdjusted()) {
        caption +=
            " Diamonds are in-sample estimates, which are optimistic because the same participants"
                + " were used for tuning and evaluation.";
      }
    }
    page.addFigure(caption, ScorePlots.createR2Plot(scoreResults));
  }

  private void addR2Table(HtmlPage page) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("n", row -> ReportFormatter.formatInteger(row.sampleCount())));
    columns.add(Column.ofEstimate("R²", row -> row.unadjusted().r2()));
    columns.add(Column.ofFixed("r", 3, row -> row.unadjusted().r()));
    String caption =
        Messages.format(
            "Variance in %s explained by each score, without adjustment. R² is the square of the"
                + " Pearson correlation r%s.",
            ReportFormatter.describeTrait(outcome),
            scoreResults.getPrimaryPredictor().origin() == Predictor.Origin.BUILT
                ? ", set to 0 if r is negative for a score built in this analysis"
                : "");
    if (scoreResults.hasTunedScore()) {
      columns.add(
          Column.ofFixed("In-sample R² (optimistic)", 3, row -> row.unadjusted().inSampleR2())
              .omitMissingValues());
      columns.add(Column.ofPValue("Permutation p", Metrics::getPermutationP).omitMissingValues());
      caption +=
          " Estimates for tuned scores are out-of-fold. The one-sided permutation test uses all"
              + " participants and repeats the tuning for each permutation.";
    }
    page.addTable(caption, tableFactory.createTable(columns));
  }

  private void addAdjustedTable(HtmlPage page) {
    List<Column> columns = new ArrayList<>();
    columns.add(Column.ofEstimate("Incremental R²", evaluation::getHeadlineR2));
    if (!outcome.getCovariates().isEmpty()) {
      columns.add(Column.ofFixed("Covariate R²", 3, row -> row.adjusted().covariateR2()));
      columns.add(Column.ofEstimate("Partial R²", row -> row.adjusted().partialR2()));
      columns.addAll(presenter.getAdjustedColumns());
    }
    page.addTable(
        Messages.format(
            "Accuracy adjusted for %s. Incremental R² is the increase over the covariate-only"
                + " model%s.",
            ReportFormatter.describeCovariates(outcome),
            outcome.getCovariates().isEmpty()
                ? ""
                : "; partial R² is the proportion of that model's residual variance explained by"
                    + " the score"),
        tableFactory.createUnstandardisedTable(columns));
  }

  private void addComponentsTable(HtmlPage page) {
    page.addTable(
        Messages.format(
            "Accuracy beyond the leading %s of the methylation data%s. Components capture batch,"
                + " cell composition and ancestry, but can also capture widespread effects of the"
                + " trait.",
            Messages.formatCount(evaluation.componentCount(), "principal component"),
            evaluation.isAdjusted() ? " and the covariates" : ""),
        tableFactory.createUnstandardisedTable(
            List.of(
                Column.ofEstimate(
                    evaluation.isAdjusted() ? "Incremental R²" : "R²", evaluation::getHeadlineR2),
                Column.ofEstimate(
                    "R² beyond components", row -> row.adjusted().r2BeyondComponents()))));
  }

  private void addDifferencesTable(HtmlPage page) {
    List<String> scoreNames = scoreResults.getScoreNames(ScorePlots.MAX_SCORE_COUNT);
    String metricName = evaluation.isAdjusted() ? "incremental R²" : "R²";
    HtmlTable table =
        new HtmlTable(1, List.of("Comparator", "Difference in " + metricName + " (95% CI)"));
    for (ScoreDifference difference : evaluation.differences()) {
      if (difference.subset().kind() == SampleSubset.Kind.POOLED
          && difference.firstName().equals(scoreNames.getFirst())
          && scoreNames.contains(difference.secondName())) {
        table.addRow(
            List.of(
                difference.secondName(),
                ReportFormatter.formatEstimate(
                    evaluation.isAdjusted() ? difference.incrementalR2() : difference.r2())));
      }
    }
    page.addTable(
        SummarySection.formatScoreLabel(scoreResults.getPrimaryPredictor())
            + " compared with each other score in all participants: its "
            + metricName
            + " minus the comparator's,"
            + " with paired confidence intervals. An interval that includes 0 is"
            + " compatible with equal accuracy. Group-specific results are in differences.tsv.",
        table);
  }

  private void addAssociationSection(HtmlPage page) {
    page.addSection("Association with the trait");
    if (evaluation.getPooledMetrics().getFirst().isKnown()) {
      presenter.addAssociationFigure(page, scoreResults);
    }
    List<Column> columns =
        List.of(
            Column.ofSignificant("Coefficient", row -> row.adjusted().beta()),
            Column.ofSignificant("SE", row -> row.adjusted().se()),
            Column.ofPValue("p", row -> row.adjusted().getP()));
    page.addTable(
        Messages.format(
            "%s, in interquartile ranges of the score, from linear regression%s.%s",
            presenter.describeCoefficient(),
            evaluation.isAdjusted()
                ? " adjusted for " + ReportFormatter.describeCovariates(outcome)
                : "",
            tableFactory.getPValueCaveat()),
        tableFactory.createUnstandardisedTable(columns));
  }

  /** Removes the list of covariates from {@code note}: their levels can be sample or family IDs. */
  private static String omitCovariateNames(String note) {
    return note.startsWith(Metrics.COLLINEARITY_NOTE)
        ? "some covariates, listed in metrics.tsv, were " + Metrics.COLLINEARITY_NOTE
        : note;
  }

  /** Returns each distinct note once, preceded by the subsets and scores to which it applies. */
  private List<String> collectNotes() {
    Map<String, List<String>> subsetLabelsByNote = new LinkedHashMap<>();
    for (SampleSubset subset : scoreResults.getEvaluatedSubsets()) {
      List<Metrics> rows = scoreResults.getMetrics(subset, ScorePlots.MAX_SCORE_COUNT);
      for (String note : rows.stream().flatMap(row -> row.notes().stream()).distinct().toList()) {
        List<String> scoreNames =
            rows.stream()
                .filter(row -> row.notes().contains(note))
                .map(row -> row.predictor().name())
                .toList();
        String scoreClause =
            scoreNames.size() == rows.size()
                ? ""
                : ", for " + ReportFormatter.joinWithAnd(scoreNames);
        subsetLabelsByNote
            .computeIfAbsent(scoreClause + ": " + omitCovariateNames(note), _ -> new ArrayList<>())
            .add(ReportFormatter.formatSubsetLabel(subset));
      }
    }
    List<String> notes = new ArrayList<>();
    subsetLabelsByNote.forEach((note, labels) -> {
      String subsetClause =
          labels.size() > MetricsTableFactory.MAX_LISTED_SUBSETS
              ? labels.size() + " groups"
              : String.join("; ", labels);
      notes.add(subsetClause + note + ".");
    });
    return notes;
  }
}
