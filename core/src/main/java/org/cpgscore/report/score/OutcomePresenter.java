package org.cpgscore.report.score;

import java.util.List;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;

/** Supplies the parts of a score report that depend on the type of outcome. */
interface OutcomePresenter {

  /** Returns the presenter for the type of {@code outcome}. */
  static OutcomePresenter forOutcome(Outcome outcome) {
    return switch (outcome) {
      case ContinuousOutcome continuous -> new ContinuousOutcomePresenter(continuous);
      case BinaryOutcome binary -> new BinaryOutcomePresenter(binary);
    };
  }

  /** Returns the summary's sentences on the type-specific metrics in {@code pooled}. */
  default List<String> summariseMetrics(Metrics pooled) {
    return List.of();
  }

  /** Returns the type-specific columns of the table of covariate-adjusted metrics. */
  default List<MetricsTableFactory.Column> getAdjustedColumns() {
    return List.of();
  }

  /** Adds the section on the type-specific metrics, if there are any. */
  default void addMetricsSection(
      HtmlPage page, ScoreResults scoreResults, MetricsTableFactory tableFactory) {}

  /** Appends to {@code methods} how the type-specific metrics were computed. */
  default void describeMethods(MethodsParagraph methods, Evaluation evaluation) {}

  /** Adds the figure of the primary score against the outcome. */
  void addAssociationFigure(HtmlPage page, ScoreResults scoreResults);

  /** Returns the interpretation of {@link Metrics.Adjusted#beta}, to begin a caption. */
  String describeCoefficient();
}
