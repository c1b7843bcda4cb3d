package org.cpgscore.api;

import java.util.List;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.report.ScoreResults;

/**
 * The predictive accuracy of one score in one group: the main columns of {@code metrics.tsv}. Each
 * estimate has a 95% confidence interval, and is NaN if it is not estimable.
 *
 * @param group the group's name, or {@code all} for the pooled samples
 * @param r2 the variance explained by the score alone; 0 if a score built by the job is negatively
 *     correlated with the trait
 * @param incrementalR2 the increase in R² over the covariates and the group, which is the estimate
 *     to report if there are any
 * @param auc the area under the ROC curve, for a binary trait
 */
public record Accuracy(
    String score, String group, int n, Estimate r2, Estimate incrementalR2, Estimate auc) {

  static List<Accuracy> fromResults(ScoreResults scoreResults) {
    return scoreResults.evaluation().stream()
        .flatMap(evaluation -> evaluation.metrics().stream())
        .map(row ->
            new Accuracy(
                row.predictor().name(),
                row.subset().name(),
                row.sampleCount(),
                row.unadjusted().r2(),
                row.adjusted().incrementalR2(),
                row.getBinaryMetrics().roc().auc()))
        .toList();
  }
}
