package org.cpgscore.report.score;

import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.plot.Microaggregation;
import org.cpgscore.runtime.Messages;

/** Presents the association of scores with a quantitative trait. */
record ContinuousOutcomePresenter(ContinuousOutcome outcome) implements OutcomePresenter {

  @Override
  public void addAssociationFigure(HtmlPage page, ScoreResults scoreResults) {
    page.addFigure(
        Messages.format(
            "%s against %s, with least-squares regression lines. Each point is the mean of at least"
                + " %d participants with similar scores, and its bar extends one SD of the trait to"
                + " each side.",
            SummarySection.formatScoreLabel(scoreResults.getPrimaryPredictor()),
            outcome.trait(),
            Microaggregation.MIN_GROUP_SIZE),
        ScorePlots.createScatterPlot(scoreResults, outcome));
  }

  @Override
  public String describeCoefficient() {
    return "Mean difference in each score per unit of " + outcome.trait();
  }
}
