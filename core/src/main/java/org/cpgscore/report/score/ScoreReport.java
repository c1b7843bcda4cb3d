package org.cpgscore.report.score;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.methods.thresholding.ThresholdingMethod;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.Redactor;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;
import org.cpgscore.report.plot.BasicPlots;
import org.cpgscore.report.plot.Microaggregation;
import org.cpgscore.report.qc.QcSection;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The HTML report on a set of scores. Sections whose results are absent are omitted.
 *
 * @param derivation empty for scores that were supplied or trained on individual-level data
 * @param methods describes how the scores were derived; {@link #writeReport} appends how they were
 *     evaluated
 */
public record ScoreReport(
    ScoreResults scoreResults, Optional<ScoreDerivation> derivation, MethodsParagraph methods) {

  private static final Citation FREEDMAN =
      new Citation(
          "Freedman D, Lane D. A nonstochastic interpretation of reported significance levels. J"
              + " Bus Econ Stat 1983;1:292–298.");
  private static final int MIN_SAMPLES_FOR_CORRELATION = 3;

  /**
   * Writes the page and its figures to {@code directory}, including the warnings, notes and counts
   * of {@code log}.
   */
  public void writeReport(Path directory, RunLog log) {
    writeReport(directory, Optional.empty(), log);
  }

  /** As {@link #writeReport(Path, RunLog)}, with a section on {@code sampleQc} if it is present. */
  public void writeReport(Path directory, Optional<SampleQc> sampleQc, RunLog log) {
    Optional<Evaluation> evaluation = scoreResults.evaluation();
    Optional<OverlapResult> overlap = derivation.flatMap(ScoreDerivation::overlap);
    HtmlPage page =
        new HtmlPage(
            "Methylation score"
                + evaluation.map(value -> " for " + value.outcome().trait()).orElse(""),
            SummarySection.formatSummary(scoreResults, overlap));
    Redactor redactor = createRedactor(log);
    addWarnings(page, log, overlap, redactor);
    evaluation.ifPresentOrElse(
        value -> new PredictionSection(scoreResults, value).addTo(page),
        () -> addDistributionSection(page));
    ThresholdSection.addTo(page, scoreResults);
    addModelsSection(page);
    derivation.ifPresent(value -> DerivationSections.addTo(page, value));
    addInterpretationsSection(page, log, redactor);
    addCountsSection(page, log, redactor);
    sampleQc.ifPresent(qc -> QcSection.addTo(page, qc));
    evaluation.ifPresent(this::describeEvaluation);
    page.addSection("Methods").addParagraph(methods.getText());
    page.addReferences(methods.getBibliography());
    page.writeTo(directory);
  }

  private Redactor createRedactor(RunLog log) {
    List<String> safeNames = new ArrayList<>(log.getInterpretations().keySet());
    scoreResults.predictors().forEach(predictor -> safeNames.add(predictor.name()));
    scoreResults
        .evaluation()
        .ifPresent(evaluation -> {
          Outcome outcome = evaluation.outcome();
          safeNames.add(outcome.trait());
          safeNames.addAll(ReportFormatter.listCovariateNames(outcome));
          outcome.getGroup().ifPresent(group -> safeNames.add(group.name()));
          scoreResults.getEvaluatedSubsets().forEach(subset -> safeNames.add(subset.name()));
        });
    return new Redactor(
        safeNames,
        derivation
            .map(value -> value.inputs().study().target().matrix().sampleIds())
            .orElse(List.of()));
  }

  /**
   * Adds the warnings of {@code log}. One about sample overlap is first, as it affects all results.
   */
  private static void addWarnings(
      HtmlPage page, RunLog log, Optional<OverlapResult> overlap, Redactor redactor) {
    String overlapWarning = overlap.map(OverlapResult::describeFinding).orElse("");
    log.getEntries().stream()
        .filter(RunLog.Entry::warning)
        .map(RunLog.Entry::text)
        .sorted(Comparator.comparing(text -> !text.equals(overlapWarning)))
        .map(redactor::redactMessage)
        .distinct()
        .forEach(page::addWarning);
  }

  private void addDistributionSection(HtmlPage page) {
    Predictor primary = scoreResults.getPrimaryPredictor();
    String label = SummarySection.formatScoreLabel(primary);
    page.addSection("Score distribution");
    page.addFigure(
        Messages.format(
            "%s in all participants. Each value is replaced by the mean of at least %d similar"
                + " values.",
            label, Microaggregation.MIN_GROUP_SIZE),
        BasicPlots.createHistogram(
            "scores", new NumericVariable(label, primary.values()), "Participants"));
  }

  private void addModelsSection(HtmlPage page) {
    Predictor primary = scoreResults.getPrimaryPredictor();
    if (primary.probeCount().isEmpty()) {
      return;
    }
    HtmlTable table =
        new HtmlTable(2, List.of("Score", "Model", "Probes", "Correlation with the final score"));
    for (Predictor predictor : scoreResults.predictors()) {
      table.addRow(
          List.of(
              predictor.name(),
              predictor.modelLabel(),
              ReportFormatter.formatInteger(predictor.probeCount().orElse(-1)),
              ReportFormatter.formatFixed(
                  computeCorrelation(predictor.values(), primary.values()), 2)));
    }
    page.addSection("Models");
    page.addTable(
        "Model and number of probes of each score. The first row is the final score, whose weights"
            + " are in weights.tsv.",
        table);
    page.addList(
        derivation.stream()
            .flatMap(value -> value.skipped().entrySet().stream())
            .map(entry -> "Skipped " + entry.getKey().id() + ": " + entry.getValue() + ".")
            .toList());
  }

  /** Returns the correlation of the two scores in the samples in which neither is NaN. */
  private static double computeCorrelation(double[] values, double[] primaryValues) {
    int[] scoredIndices =
        Indices.filter(values.length, i -> !Double.isNaN(values[i] + primaryValues[i]));
    return scoredIndices.length < MIN_SAMPLES_FOR_CORRELATION
        ? Double.NaN
        : Statistics.correlation(
            Indices.gather(values, scoredIndices), Indices.gather(primaryValues, scoredIndices));
  }

  private static void addInterpretationsSection(HtmlPage page, RunLog log, Redactor redactor) {
    HtmlTable table = new HtmlTable(2, List.of("Input", "Interpretation"));
    log.getInterpretations()
        .forEach((subject, text) ->
            table.addRow(
                List.of(
                    redactor.redactInterpretation(subject), redactor.redactInterpretation(text))));
    if (!table.isEmpty()) {
      page.addSection("How your inputs were read").addTable("Interpretation of each input.", table);
    }
  }

  private static void addCountsSection(HtmlPage page, RunLog log, Redactor redactor) {
    HtmlTable table = new HtmlTable(1, List.of("Step", "Count"));
    log.getCounts()
        .forEach((label, count) ->
            table.addRow(
                List.of(redactor.redactMessage(label), ReportFormatter.formatInteger(count))));
    page.addSection("Inclusions and exclusions");
    page.addTable("Numbers of probes and participants at each step of the analysis.", table);
    page.addList(
        log.getEntries().stream()
            .filter(entry -> !entry.warning())
            .map(entry -> redactor.redactMessage(entry.text()))
            .distinct()
            .toList());
  }

  private void describeEvaluation(Evaluation evaluation) {
    Outcome outcome = evaluation.outcome();
    scoreResults
        .getPrimaryPredictor()
        .tuning()
        .ifPresent(tuning -> describeTuning(tuning, evaluation));
    describeAccuracy(evaluation);
    outcome
        .getGroup()
        .ifPresent(group ->
            methods.addSentence(
                "Each score was evaluated within each stratum of %s, in the pooled sample, and in"
                    + " the pooled sample after standardisation within strata %s.",
                group.name(), ThresholdingMethod.CHEN));
    OutcomePresenter.forOutcome(outcome).describeMethods(methods, evaluation);
    methods.addSentence(
        "Each score, divided by its interquartile range, was also regressed on the trait%s.",
        evaluation.isAdjusted()
            ? ", adjusting for " + ReportFormatter.describeCovariates(outcome)
            : "");
  }

  private void describeAccuracy(Evaluation evaluation) {
    Outcome outcome = evaluation.outcome();
    Metrics pooled = evaluation.getPooledMetrics().getFirst();
    methods.addSentence(
        "In the %,d participants with complete data, accuracy for %s was measured as %s%s.",
        pooled.sampleCount(),
        outcome.trait(),
        evaluation.isAdjusted()
            ? "the increase in R² from adding the score to a linear model of "
                + ReportFormatter.describeCovariates(outcome)
                + " (incremental R²)"
            : "the squared Pearson correlation (R²)",
        pooled.predictor().origin() == Predictor.Origin.BUILT
            ? ", set to 0 if a score built in this analysis was negatively associated with the"
                + " trait"
            : "");
    if (pooled.adjusted().r2BeyondComponents().isKnown()) {
      methods.addSentence(
          "The increase in R² was also computed with adjustment for the leading %s of the"
              + " methylation data.",
          Messages.formatCount(evaluation.componentCount(), "principal component"));
    }
    if (!Double.isNaN(pooled.unadjusted().r2().low())) {
      methods.addSentence(
          "95%% confidence intervals for R²%s were derived from the leave-one-%s-out jackknife of"
              + " the Fisher-transformed correlation, with Satterthwaite's degrees of freedom, and"
              + " treat the scores as fixed.",
          evaluation.hasRelatedSamples() ? ", and p-values of untuned scores," : "",
          evaluation.hasRelatedSamples() ? "family" : "participant");
    }
  }

  private void describeTuning(Predictor.Tuning tuning, Evaluation evaluation) {
    methods.addSentence(
        "All model selection that used the trait was performed within %d-fold cross-validation%s,"
            + " and estimates for tuned scores are out-of-fold unless labelled in-sample.",
        Math.min(tuning.foldCount(), evaluation.familyCount()),
        evaluation.hasRelatedSamples() ? ", with relatives assigned to the same fold" : "");
    if (!Double.isNaN(tuning.permutationP())) {
      methods.addSentence(
          "Statistical significance was assessed by permuting the residuals of the trait %s and"
              + " repeating the tuning for each permutation.",
          FREEDMAN);
    }
  }
}
