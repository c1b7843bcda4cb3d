package org.cpgscore.report.score;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.report.HeadlineCaveats;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.selection.ScoreSelector;

/** The opening paragraph of a report: the primary score, its accuracy and the participants. */
final class SummarySection {
  private static final double SIGNIFICANCE_LEVEL = 0.05;

  /** With more groups than this, the summary states only the range of their estimates. */
  private static final int MAX_LISTED_GROUPS = 6;

  private SummarySection() {}

  static String formatSummary(ScoreResults scoreResults, Optional<OverlapResult> overlap) {
    Predictor primary = scoreResults.getPrimaryPredictor();
    String subject = formatScoreLabel(primary);
    if (primary.probeCount().isPresent()) {
      subject += " (" + Messages.formatCount(primary.probeCount().getAsInt(), "probe") + ")";
    }
    if (scoreResults.evaluation().isEmpty()) {
      return Messages.format(
          "%s was computed for %s. No trait was specified, so its accuracy was not evaluated; set"
              + " %s and %s to evaluate it.",
          subject,
          Messages.formatCount(primary.values().length, "participant"),
          Parameter.PHENO,
          Parameter.TRAIT);
    }
    List<String> sentences = describeAccuracy(subject, scoreResults.evaluation().get());
    overlap
        .flatMap(HeadlineCaveats::describeOverlap)
        .or(() -> HeadlineCaveats.describeOrigin(primary))
        .ifPresent(caveat -> sentences.add(1, caveat));
    describeGroups(scoreResults).ifPresent(sentences::add);
    return String.join(" ", sentences);
  }

  /** Returns the label of {@code predictor} on an axis or at the start of a sentence. */
  static String formatScoreLabel(Predictor predictor) {
    if (!predictor.name().equals(ScoreSelector.FINAL_SCORE_NAME)) {
      return "The score " + predictor.name();
    }
    return predictor.probeCount().isPresent() ? "The final score" : "The score";
  }

  /** Returns a mutable list of sentences on the primary score, which {@code subject} names. */
  private static List<String> describeAccuracy(String subject, Evaluation evaluation) {
    Metrics pooled = evaluation.getPooledMetrics().getFirst();
    String trait = ReportFormatter.describeTrait(evaluation.outcome());
    List<String> sentences = new ArrayList<>();
    if (!pooled.isKnown()) {
      sentences.add(
          Messages.format(
              "%s could not be evaluated against %s: %s.",
              subject, trait, pooled.notes().getFirst()));
      return sentences;
    }
    sentences.add(describeHeadline(subject, pooled, evaluation));
    describeSignificance(pooled, evaluation).ifPresent(sentences::add);
    if (evaluation.isAdjusted()) {
      sentences.add(
          "Without adjustment, R² was "
              + ReportFormatter.formatEstimate(pooled.unadjusted().r2())
              + ".");
    }
    Optional<Metrics> untuned = evaluation.findUntunedMetrics();
    untuned.ifPresent(row ->
        sentences.add(
            Messages.format(
                "For the untuned score, which was built without the trait, %s%s.",
                ReportFormatter.formatNamedEstimate(
                    getMetricName(evaluation), evaluation.getHeadlineR2(row)),
                Double.isNaN(row.adjusted().logP())
                    ? ""
                    : ", "
                        + ReportFormatter.formatNamedPValue(row.adjusted().getP())
                        + (row.adjusted().beta() < 0 ? " (inverse association)" : ""))));
    if (pooled.adjusted().r2BeyondComponents().isKnown()) {
      sentences.add(
          Messages.format(
              "Beyond the leading %s, the score added an R² of %s%s.",
              Messages.formatCount(evaluation.componentCount(), "principal component"),
              ReportFormatter.formatEstimate(pooled.adjusted().r2BeyondComponents()),
              untuned
                  .map(row ->
                      " and the untuned score "
                          + ReportFormatter.formatEstimate(row.adjusted().r2BeyondComponents()))
                  .orElse("")));
    }
    sentences.addAll(OutcomePresenter.forOutcome(evaluation.outcome()).summariseMetrics(pooled));
    return sentences;
  }

  private static String getMetricName(Evaluation evaluation) {
    return evaluation.isAdjusted() ? "incremental R²" : "R²";
  }

  private static String describeHeadline(String subject, Metrics pooled, Evaluation evaluation) {
    Outcome outcome = evaluation.outcome();
    Estimate r2 = evaluation.getHeadlineR2(pooled);
    String covariates =
        ReportFormatter.joinWithAnd(
            Stream.concat(
                    ReportFormatter.listCovariateNames(outcome).stream(),
                    outcome.getGroup().map(CategoricalVariable::name).stream())
                .distinct()
                .toList());
    if (!r2.isKnown()) {
      return Messages.format(
          "%s could not be evaluated against %s with adjustment for %s; the notes below give the"
              + " reason.",
          subject, ReportFormatter.describeTrait(outcome), covariates);
    }
    return Messages.format(
        "%s explained %.1f%% of the variance in %s%s among %,d participants (%s)%s.",
        subject,
        100 * r2.value(),
        ReportFormatter.describeTrait(outcome),
        evaluation.isAdjusted() ? " beyond " + covariates : "",
        pooled.sampleCount(),
        ReportFormatter.formatNamedEstimate(
            (pooled.predictor().tuning().isPresent() ? "out-of-fold " : "")
                + getMetricName(evaluation),
            r2),
        pooled.adjusted().beta() < 0 && r2.value() > 0
            ? ", with higher scores at lower values of the trait"
            : "");
  }

  /** Returns the result of the test of association, or empty if no valid test is available. */
  private static Optional<String> describeSignificance(Metrics pooled, Evaluation evaluation) {
    boolean isPermutationTest = !Double.isNaN(pooled.getPermutationP());
    // The only valid test of a tuned score is the permutation test, which repeats the tuning.
    double p =
        pooled.predictor().tuning().isPresent()
            ? pooled.getPermutationP()
            : pooled.adjusted().getP();
    if (Double.isNaN(p)) {
      return Optional.empty();
    }
    String subject =
        !evaluation.outcome().getCovariates().isEmpty()
            ? "After adjustment for the covariates, the association"
            : evaluation.isAdjusted() ? "Within groups, the association" : "The association";
    String conclusion =
        p >= SIGNIFICANCE_LEVEL
            ? "not statistically significant"
            : pooled.adjusted().beta() < 0 && pooled.predictor().origin() == Predictor.Origin.BUILT
                ? "opposite to the expected direction"
                : "statistically significant";
    String pText = ReportFormatter.formatNamedPValue(p);
    return Optional.of(
        Messages.format(
            "%s was %s (%s).",
            subject,
            conclusion,
            isPermutationTest ? "permutation " + pText + ", accounting for tuning" : pText));
  }

  /** Compares groups by AUC if the trait is binary, because its R² depends on the prevalence. */
  private static Optional<String> describeGroups(ScoreResults scoreResults) {
    Evaluation evaluation = scoreResults.evaluation().orElseThrow();
    List<Metrics> groupRows =
        scoreResults.getEvaluatedSubsets().stream()
            .filter(subset -> subset.kind() == SampleSubset.Kind.GROUP)
            .flatMap(subset -> scoreResults.getMetrics(subset, 1).stream())
            .filter(row -> evaluation.getGroupAccuracy(row).isKnown())
            .toList();
    if (groupRows.isEmpty()) {
      return Optional.empty();
    }
    String metricName = ReportFormatter.getGroupMetricName(evaluation.outcome());
    String groupName = evaluation.outcome().getGroup().orElseThrow().name();
    if (groupRows.size() > MAX_LISTED_GROUPS) {
      double[] values =
          groupRows.stream()
              .mapToDouble(row -> evaluation.getGroupAccuracy(row).value())
              .sorted()
              .toArray();
      return Optional.of(
          Messages.format(
              "Stratified by %s, %s ranged from %.3f to %.3f across %d groups.",
              groupName, metricName, values[0], values[values.length - 1], values.length));
    }
    List<String> estimates =
        groupRows.stream()
            .map(row ->
                ReportFormatter.formatEstimate(evaluation.getGroupAccuracy(row))
                    + " in "
                    + ReportFormatter.formatSubsetLabel(row.subset()))
            .toList();
    return Optional.of(
        Messages.format(
            "Stratified by %s, %s was %s.",
            groupName, metricName, ReportFormatter.joinWithAnd(estimates)));
  }
}
