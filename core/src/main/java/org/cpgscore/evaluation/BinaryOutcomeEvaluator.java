package org.cpgscore.evaluation;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.regression.LogisticRegression;

/** Computes the ROC curve and the logistic models of a case-control outcome. */
final class BinaryOutcomeEvaluator implements OutcomeEvaluator {

  @Override
  public String describeConstantResponse(double value) {
    return value == 1 ? "there are no controls" : "there are no cases";
  }

  @Override
  public Metrics.Binary createUnknownMetrics(ScoreOutcomePairs pairs) {
    return Metrics.Binary.createUnknown(countCases(pairs));
  }

  @Override
  public Metrics.Binary computeMetrics(
      ScoreOutcomePairs pairs,
      int[] familyIndices,
      Optional<OrthonormalBasis> covariates,
      List<String> notes) {
    RocCurve roc = RocCurve.computeCurve(pairs.scores(), pairs.responses(), familyIndices);
    OrthonormalBasis intercept =
        OrthonormalBasis.orthonormaliseColumns(
            List.of(OrthonormalBasis.createInterceptColumn(pairs.size())));
    Optional<LogisticRegression> unadjusted =
        LogisticRegression.fitScoreModel(pairs.scores(), pairs.responses(), intercept);
    if (unadjusted.isEmpty()) {
      notes.add("no logistic model, because the score completely separates cases from controls");
    } else if (Double.isNaN(roc.auc().low())) {
      notes.add("too few cases or controls for a confidence interval of the AUC");
    }
    Optional<LogisticRegression> adjusted = Optional.empty();
    if (unadjusted.isPresent() && covariates.isPresent()) {
      adjusted =
          LogisticRegression.fitScoreModel(pairs.scores(), pairs.responses(), covariates.get());
      if (adjusted.isEmpty()) {
        notes.add(
            "no adjusted logistic model, because the score and the covariates completely separate"
                + " cases from controls");
      }
    }
    return new Metrics.Binary(
        countCases(pairs),
        roc,
        unadjusted.orElse(LogisticRegression.UNKNOWN),
        adjusted.orElse(LogisticRegression.UNKNOWN));
  }

  private static int countCases(ScoreOutcomePairs pairs) {
    return (int) Arrays.stream(pairs.responses()).sum();
  }
}
