package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.Folds;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Weights;
import org.cpgscore.elasticnet.ElasticNet;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.RepeatDetector;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.ScoreResults;
import org.cpgscore.report.qc.QcSection;
import org.cpgscore.report.qc.QcTableWriter;
import org.cpgscore.report.score.ScoreReport;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.runtime.Version;
import org.cpgscore.scoring.Scorer;
import org.cpgscore.scoring.WeightsPublisher;
import org.cpgscore.selection.FittedScore;
import org.cpgscore.selection.LeadingComponents;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.DirectoryJob;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.LoadedPhenotypes;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;

/**
 * The {@code train} command: fits a lasso or an elastic net to a cohort's individual-level data.
 */
public record TrainJob(
    MatrixOptions methylation, PhenotypeOptions phenotypes, ElasticNet.Options options, long seed)
    implements DirectoryJob<TrainJob.Result> {

  private static final Citation FRIEDMAN =
      new Citation(
          "Friedman J, Hastie T, Tibshirani R. Regularization paths for generalized linear models"
              + " via coordinate descent. J Stat Softw 2010;33:1–22.");
  private static final int MIN_FAMILY_COUNT = 12;
  private static final int MIN_CLASS_SIZE = 6;

  /**
   * A trained score.
   *
   * @param scores the final score, followed by the same score under its method's name
   * @param foldCount the number of folds that was used, which the number of families limits
   */
  public record Result(
      SampleQc sampleQc,
      ElasticNet.Model model,
      int foldCount,
      List<FittedScore> scores,
      ScoreResults scoreResults) {}

  public TrainJob {
    if (phenotypes.trait().isEmpty()) {
      throw InputException.of(
          "Training a score requires %s and %s.", Parameter.PHENO, Parameter.TRAIT);
    }
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.concat(methylation.files().stream(), phenotypes.files().stream()).toList();
  }

  @Override
  public Optional<RunDescriptor> getRunDescriptor() {
    return Optional.of(new RunDescriptor("train", seed));
  }

  @Override
  public Result computeResult(Path stagingDirectory, ExecutionContext context) {
    Cohort allSamples = CohortLoader.loadStudyCohort(methylation, phenotypes, _ -> true, context);
    SampleQc screening = SampleQc.screenCohort(allSamples, context);
    screening.logFailedArrays(allSamples.matrix().name(), context.log());
    Cohort cohort = screening.selectRetained(allSamples, context.executor());
    MethylationMatrix matrix = cohort.matrix();
    LoadedPhenotypes loaded =
        PhenotypeLoader.loadPhenotypes(phenotypes, matrix.sampleIds(), context.log());
    Outcome outcome = loaded.outcome().orElseThrow();
    SampleQc sampleQc = screening.withRepeats(RepeatDetector.findRepeats(cohort, context));
    Families allFamilies = sampleQc.mergeFamilies(loaded.families(), context.log());
    Families families = allFamilies.selectSamples(outcome.getSampleIndices());
    requireEnoughSamples(outcome, families);
    Cohort trainingCohort =
        CohortLoader.dropConstantProbes(cohort, outcome.getSampleIndices(), context);
    Folds folds = Folds.assignFamilies(families, options.folds(), seed);
    ElasticNet.Model model =
        new ElasticNet(trainingCohort, outcome, folds, options, context).train();
    checkModel(model, outcome, context.log());

    Weights weights = createWeights(model, trainingCohort, outcome);
    Scorer.Options scoringOptions =
        new Scorer.Options(Optional.of(trainingCohort.scale()), Map.of(), Scorer.Fill.MEAN, 0);
    double[] inSampleValues =
        Scorer.computeScores(weights, matrix, scoringOptions, context.withSilentLog()).scores();
    Weights publishedWeights = WeightsPublisher.createPublishableWeights(weights, trainingCohort);
    double[] values = inSampleValues.clone();
    Indices.scatter(model.outOfFoldScores(), outcome.getSampleIndices(), values);
    List<FittedScore> scores =
        Stream.of(ScoreSelector.FINAL_SCORE_NAME, getMethodName())
            .map(name ->
                new FittedScore(
                    name,
                    formatModelLabel(model),
                    publishedWeights,
                    values,
                    inSampleValues,
                    Double.NaN))
            .toList();
    List<Predictor> predictors =
        scores.stream().map(score -> Predictor.ofCrossValidated(score, folds.count())).toList();
    Evaluation evaluation =
        Evaluation.evaluateScores(
            predictors,
            outcome,
            allFamilies,
            LeadingComponents.computeScores(cohort, context),
            context);
    return new Result(
        sampleQc,
        model,
        folds.count(),
        scores,
        new ScoreResults(predictors, Optional.of(evaluation), List.of()));
  }

  @Override
  public void writeResult(Result result, Path stagingDirectory, ExecutionContext context) {
    ScoreReport report =
        new ScoreReport(result.scoreResults, Optional.empty(), createMethodsParagraph(result));
    List<Runnable> extraTasks =
        List.of(
            () -> writeRegularisationPath(result.model, stagingDirectory.resolve("path.tsv")),
            () ->
                QcTableWriter.writeTable(
                    result.sampleQc, List.of(), stagingDirectory.resolve(QcTableWriter.FILE_NAME)));
    ScoreResultWriter.writeResults(
        result.sampleQc, result.scores, report, extraTasks, stagingDirectory, context);
  }

  @Override
  public Map<String, Object> createRunMetadata(Result result) {
    return Map.of("lambda", result.model.lambda());
  }

  private String getMethodName() {
    return options.alpha() == 1 ? "lasso" : "elastic-net";
  }

  private String formatModelLabel(ElasticNet.Model model) {
    return Messages.format("alpha = %s, lambda = %.3g", options.alpha(), model.lambda());
  }

  private static void requireEnoughSamples(Outcome outcome, Families families) {
    if (families.members().size() < MIN_FAMILY_COUNT) {
      throw InputException.of(
          "Cross-validation requires at least %d unrelated samples with complete phenotypes; found"
              + " %d.",
          MIN_FAMILY_COUNT, families.members().size());
    }
    if (outcome instanceof BinaryOutcome) {
      long caseCount = Math.round(Arrays.stream(outcome.getWorkingResponse()).sum());
      long controlCount = outcome.getSampleCount() - caseCount;
      if (Math.min(caseCount, controlCount) < MIN_CLASS_SIZE) {
        throw InputException.of(
            "Cross-validation requires at least %d cases and %d controls with complete phenotypes;"
                + " trait %s has %s and %s.",
            MIN_CLASS_SIZE,
            MIN_CLASS_SIZE,
            Messages.quote(outcome.trait()),
            Messages.formatCount(caseCount, "case"),
            Messages.formatCount(controlCount, "control"));
      }
    }
  }

  /** Rejects an empty model, and warns of one that does not improve on the null model. */
  private static void checkModel(ElasticNet.Model model, Outcome outcome, RunLog log) {
    if (model.probeIndices().length == 0) {
      throw InputException.of(
          "No probe has a non-zero coefficient at lambda = %.3g. Specify a smaller %s.",
          model.lambda(), Parameter.LAMBDA);
    }
    if (!model.betterThanNull()) {
      log.addWarning(
          "In cross-validation, the probes predict trait %s no better than the null model.",
          Messages.quote(outcome.trait()));
    }
  }

  private Weights createWeights(ElasticNet.Model model, Cohort cohort, Outcome outcome) {
    Map<String, String> metadata =
        FittedScore.createProvenance(
            getMethodName(), formatModelLabel(model), Optional.of(outcome));
    metadata.put("lambda", Double.toString(model.lambda()));
    return new Weights(
        getMethodName(),
        Indices.gather(cohort.matrix().probeIds(), model.probeIndices()),
        model.weights(),
        Indices.gather(cohort.mean(), model.probeIndices()),
        model.intercept(),
        cohort.scale(),
        Weights.Transform.NONE,
        metadata);
  }

  private MethodsParagraph createMethodsParagraph(Result result) {
    Outcome outcome = result.scoreResults.evaluation().orElseThrow().outcome();
    MethodsParagraph paragraph = new MethodsParagraph();
    paragraph.addSentence(
        "A methylation score was trained with cpgscore %s (seed %d) by penalised %s regression (%s,"
            + " mixing parameter %s) %s on standardised probes%s.",
        Version.getCurrent(),
        seed,
        outcome instanceof BinaryOutcome ? "logistic" : "linear",
        getMethodName().replace('-', ' '),
        options.alpha(),
        FRIEDMAN,
        outcome.createNuisanceColumns().size() > 1
            ? ", with covariates and groups unpenalised"
            : "");
    paragraph.addSentence(
        "The penalty (lambda = %.3g) was %s and retained %s.",
        result.model.lambda(),
        options.lambda().isPresent()
            ? "prespecified"
            : Messages.format(
                "selected by %d-fold cross-validation, nested within the folds of the out-of-fold"
                    + " scores,",
                result.foldCount),
        Messages.formatCount(result.model.probeIndices().length, "probe"));
    QcSection.describeMethods(paragraph, result.sampleQc);
    return paragraph;
  }

  private static void writeRegularisationPath(ElasticNet.Model model, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("lambda", "n_probes", "deviance", "se", "chosen");
      for (ElasticNet.Step step : model.path()) {
        writer
            .writeNumber(step.lambda())
            .writeInteger(step.probeCount())
            .writeNumber(step.deviance())
            .writeNumber(step.se());
        writer.writeText(step.lambda() == model.lambda() ? "TRUE" : "FALSE").endRow();
      }
    }
  }
}
