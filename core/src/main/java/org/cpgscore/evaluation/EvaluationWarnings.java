package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.RegularizedGamma;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.evaluation.FamilyJackknife.CorrelationEstimate;
import org.cpgscore.evaluation.RocCurve.AucEstimator;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.regression.LinearAssociation;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/** Logs the conditions under which a pooled R² is missing or misleading. */
final class EvaluationWarnings {
  private static final double SIGNIFICANCE_LEVEL = 0.005;

  /** Two R² values disagree if their difference exceeds both this and the relative minimum. */
  private static final double MIN_ABSOLUTE_DIFFERENCE = 0.02;

  /** The minimum difference as a fraction of the larger R². */
  private static final double MIN_RELATIVE_DIFFERENCE = 0.2;

  /** A tuned score has no p-value, so it is reversed if its t statistic is below minus this. */
  private static final double MIN_REVERSED_T = 5;

  private static final double MIN_AUC_DIFFERENCE = 0.03;

  private static final int MAX_LISTED_NAMES = 5;

  private EvaluationWarnings() {}

  static void logWarnings(Evaluation evaluation, RunLog log) {
    checkMissingMetrics(evaluation.getPrimaryMetrics(), log);
    checkDirections(evaluation, log);
    Outcome outcome = evaluation.outcome();
    Metrics pooled = evaluation.getPooledMetrics().getFirst();
    if (pooled.isKnown() && outcome.getGroup().isPresent()) {
      checkConfoundingByGroup(evaluation, outcome.getGroup().get(), log);
      checkHeterogeneity(evaluation.getPrimaryMetrics(), outcome.getGroup().get(), log);
    }
  }

  private static void checkMissingMetrics(List<Metrics> rows, RunLog log) {
    Map<String, List<String>> subsetNamesByReason = new LinkedHashMap<>();
    for (Metrics row : rows) {
      if (!row.isKnown()) {
        subsetNamesByReason
            .computeIfAbsent(row.notes().getFirst(), _ -> new ArrayList<>())
            .add(row.subset().name());
      }
    }
    subsetNamesByReason.forEach((reason, names) ->
        log.addWarning(
            "The metrics are NA in %s: %s.", Messages.formatList(names, MAX_LISTED_NAMES), reason));
  }

  /** Warns of built scores that have a significant negative association with the trait. */
  private static void checkDirections(Evaluation evaluation, RunLog log) {
    List<String> scoreNames =
        evaluation.getPooledMetrics().stream()
            .filter(row ->
                row.predictor().origin() == Predictor.Origin.BUILT
                    && row.adjusted().beta() < 0
                    && (row.adjusted().getP() < SIGNIFICANCE_LEVEL
                        || (evaluation.findUntunedMetrics().isEmpty()
                            && row.adjusted().beta() < -MIN_REVERSED_T * row.adjusted().se())))
            .map(row -> row.predictor().name())
            .toList();
    if (!scoreNames.isEmpty()) {
      log.addWarning(
          "These scores are negatively associated with trait %s, so their R2 is set to 0: %s. Their"
              + " signs were not changed. If the trait's coding is reversed, set %s to the level"
              + " that identifies cases, or negate a continuous trait.",
          Messages.quote(evaluation.outcome().trait()),
          Messages.formatList(scoreNames, MAX_LISTED_NAMES),
          Parameter.CASE);
    }
  }

  /**
   * Compares the pooled accuracy with that within groups: by AUC for a binary trait, else by R².
   */
  private static void checkConfoundingByGroup(
      Evaluation evaluation, CategoricalVariable group, RunLog log) {
    Outcome outcome = evaluation.outcome();
    Metrics pooled = evaluation.getPooledMetrics().getFirst();
    ScoreOutcomePairs pairs =
        ScoreOutcomePairs.selectPairs(pooled.predictor().values(), pooled.subset(), outcome);
    int[][] indicesByGroup = group.selectSamples(pairs.subsetIndices()).getSampleIndicesByLevel();
    double[] centredScores = centreWithinGroups(pairs.scores(), indicesByGroup);
    double[] centredResponses = centreWithinGroups(pairs.responses(), indicesByGroup);
    boolean isBinary = pooled.outcomeMetrics() instanceof Metrics.Binary;
    double withinValue =
        isBinary
            ? computeWithinGroupAuc(evaluation.getPrimaryMetrics())
            : pooled.predictor().toR2(Statistics.correlation(centredScores, centredResponses));
    double pooledValue = getAccuracy(pooled).value();
    boolean traitDiffers =
        hasGroupEffect(pairs.responses(), centredResponses, indicesByGroup.length);
    boolean scoreDiffers = hasGroupEffect(pairs.scores(), centredScores, indicesByGroup.length);
    double minDifference =
        isBinary
            ? MIN_AUC_DIFFERENCE
            : Math.max(
                MIN_ABSOLUTE_DIFFERENCE,
                MIN_RELATIVE_DIFFERENCE * Math.max(pooledValue, withinValue));
    if ((scoreDiffers || (traitDiffers && !isBinary))
        && Math.abs(pooledValue - withinValue) > minDifference) {
      log.addWarning(
          "Pooled and within-group results disagree (%s %.3f pooled, %.3f within groups), because"
              + " %s by group (%s). Report the incremental R2 or the group-specific estimates.",
          isBinary ? "AUC" : "R2",
          pooledValue,
          withinValue,
          traitDiffers && scoreDiffers
              ? "both the trait and the score differ"
              : traitDiffers ? "the trait differs" : "the score differs",
          Messages.quote(group.name()));
    }
  }

  /** Returns the AUC of a binary trait, which unlike R² is independent of prevalence; else R². */
  private static Estimate getAccuracy(Metrics row) {
    return row.outcomeMetrics() instanceof Metrics.Binary binary
        ? binary.roc().auc()
        : row.unadjusted().r2();
  }

  /** Returns the mean of the groups' AUCs, weighted by their approximate precision. */
  private static double computeWithinGroupAuc(List<Metrics> rows) {
    double sum = 0;
    double totalWeight = 0;
    for (Metrics row : rows) {
      if (row.subset().kind() == SampleSubset.Kind.GROUP && row.isKnown()) {
        double caseCount = row.getBinaryMetrics().caseCount();
        double weight = caseCount * (1 - caseCount / row.sampleCount());
        sum += weight * getAccuracy(row).value();
        totalWeight += weight;
      }
    }
    return sum / totalWeight;
  }

  /** Returns the AUC or else the correlation of {@code row}, on a variance-stabilising scale. */
  private static Estimate stabiliseVariance(Metrics row) {
    boolean isBinary = row.outcomeMetrics() instanceof Metrics.Binary;
    Estimate estimate = isBinary ? getAccuracy(row) : row.unadjusted().correlation();
    DoubleUnaryOperator transform =
        isBinary ? auc -> Math.asin(Math.sqrt(auc)) : CorrelationEstimate::toFisherZ;
    return new Estimate(
        transform.applyAsDouble(estimate.value()),
        transform.applyAsDouble(estimate.low()),
        transform.applyAsDouble(estimate.high()));
  }

  private static double[] centreWithinGroups(double[] values, int[][] indicesByGroup) {
    double[] centred = values.clone();
    for (int[] members : indicesByGroup) {
      double mean = Statistics.mean(Indices.gather(values, members));
      for (int sample : members) {
        centred[sample] -= mean;
      }
    }
    return centred;
  }

  /** Returns whether the F test of a one-way analysis of variance is significant. */
  private static boolean hasGroupEffect(double[] values, double[] centredValues, int groupCount) {
    double residualFraction =
        Math.min(1, Math.pow(Statistics.sd(centredValues) / Statistics.sd(values), 2));
    return LinearAssociation.computeFTestP(residualFraction, values.length, groupCount)
        < SIGNIFICANCE_LEVEL;
  }

  /** Applies Cochran's Q test to the AUCs or else the correlations of the groups. */
  private static void checkHeterogeneity(
      List<Metrics> rows, CategoricalVariable group, RunLog log) {
    List<Metrics> groupRows =
        rows.stream()
            .filter(row ->
                row.subset().kind() == SampleSubset.Kind.GROUP
                    && stabiliseVariance(row).high() > stabiliseVariance(row).low())
            .sorted(Comparator.comparingDouble(row -> stabiliseVariance(row).value()))
            .toList();
    double totalWeight = 0;
    double sum = 0;
    double sumOfSquares = 0;
    for (Metrics row : groupRows) {
      Estimate estimate = stabiliseVariance(row);
      double z = estimate.value();
      double weight = Math.pow(2 * AucEstimator.Z_975 / (estimate.high() - estimate.low()), 2);
      totalWeight += weight;
      sum += weight * z;
      sumOfSquares += weight * z * z;
    }
    double q = Math.max(0, sumOfSquares - sum * sum / totalWeight);
    if (groupRows.size() > 1
        && RegularizedGamma.Q.value((groupRows.size() - 1) / 2.0, q / 2) < SIGNIFICANCE_LEVEL) {
      boolean isBinary = groupRows.getFirst().outcomeMetrics() instanceof Metrics.Binary;
      ToDoubleFunction<Metrics> extractor =
          row -> isBinary ? getAccuracy(row).value() : row.unadjusted().r();
      log.addWarning(
          "The score's accuracy differs between the groups of %s: %s is %.3f in %s and %.3f in %s."
              + " Report the group-specific estimates.",
          Messages.quote(group.name()),
          isBinary ? "AUC" : "r",
          extractor.applyAsDouble(groupRows.getLast()),
          Messages.quote(groupRows.getLast().subset().name()),
          extractor.applyAsDouble(groupRows.getFirst()),
          Messages.quote(groupRows.getFirst().subset().name()));
    }
  }
}
