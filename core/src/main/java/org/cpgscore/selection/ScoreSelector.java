package org.cpgscore.selection;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.Weights;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CandidateCombiner;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.scoring.WeightsPublisher;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Derives one score from the candidates of each method, and the final score from all candidates.
 */
public final class ScoreSelector {

  /** The name of the final score's column. */
  public static final String FINAL_SCORE_NAME = "score";

  /** The name of the column of the score that never used the target's trait. */
  public static final String UNTUNED_SCORE_NAME = "untuned";

  /** A t statistic below this shows that the trait is coded opposite to the EWAS. */
  private static final double REVERSED_CODING_T = -3;

  /**
   * The settings of selection.
   *
   * @param rule the way in which the trait combines several methods
   * @param permutationCount the number of permutations per p-value; 0 for no p-values
   */
  public record Options(SelectionRule rule, int permutationCount) {
    public static final Options DEFAULT = new Options(SelectionRule.STACK, 999);
  }

  /**
   * The scores of a run.
   *
   * @param untunedScore identical whatever the trait, so that ordinary tests of it are valid
   * @param description how the scores were selected
   * @param componentScores the leading principal components of the target; empty without a trait
   */
  public record Selection(
      FittedScore finalScore,
      FittedScore untunedScore,
      List<FittedScore> methodScores,
      MethodDescription description,
      List<double[]> componentScores) {

    /** Returns the final score, the untuned score, and the score of each method. */
    public List<FittedScore> listScores() {
      return Stream.concat(Stream.of(finalScore, untunedScore), methodScores.stream()).toList();
    }
  }

  /**
   * The models from which one score is tuned.
   *
   * @param probes the single-probe models to refit
   * @param isUnitless whether the scale of the score is arbitrary, so that it is standardised
   */
  private record ModelSet(
      String name,
      SelectionRule rule,
      List<CandidateModel> candidates,
      List<CandidateModel> probes,
      CandidateModel fallback,
      boolean isUnitless) {

    static ModelSet of(MethodResult result) {
      MethodName method = result.getMethodName();
      return new ModelSet(
          method.id(),
          SelectionRule.BEST,
          result.candidates(),
          List.of(),
          result.untunedCandidate(),
          method.isGenomeWide());
    }
  }

  private record TunedScore(FittedScore score, CrossValidatedTuner.Fit fit) {}

  private final MethodInputs inputs;
  private final Optional<Outcome> outcome;
  private final Options options;
  private final ExecutionContext context;

  public ScoreSelector(
      MethodInputs inputs, Optional<Outcome> outcome, Options options, ExecutionContext context) {
    this.inputs = inputs;
    this.outcome = outcome;
    this.options = options;
    this.context = context;
  }

  /** Derives all scores. With a trait, each is tuned under a {@link TuningGuard}. */
  public Selection selectScores(List<MethodResult> results) {
    try (RunLog.Step _ = context.log().startStep("Selecting the score", 0)) {
      ModelSet finalModels = collectFinalModels(results);
      FittedScore untuned = createUntunedScore(finalModels).withName(UNTUNED_SCORE_NAME);
      if (outcome.isEmpty()) {
        return new Selection(
            untuned.withName(FINAL_SCORE_NAME),
            untuned,
            results.stream().map(this::fitMethodScore).toList(),
            MethodDescription.of(
                "No trait was used; the final score was %s.", untuned.modelLabel()),
            List.of());
      }
      Outcome trait = outcome.get();
      checkDirection(untuned.values(), trait);
      LeadingComponents components = LeadingComponents.computeForStudy(inputs.study(), context);
      Optional<CrossValidatedTuner.Safeguards> safeguards =
          Optional.of(new CrossValidatedTuner.Safeguards(untuned.values(), components));
      List<TunedScore> methodScores =
          results.stream()
              .map(result -> tuneScore(ModelSet.of(result), trait, safeguards))
              .toList();
      boolean isSingleMethod = results.size() == 1 && finalModels.rule == SelectionRule.BEST;
      TunedScore finalScore =
          isSingleMethod ? methodScores.getFirst() : tuneScore(finalModels, trait, safeguards);
      logGuard(finalScore.fit, trait);
      return new Selection(
          finalScore.score.withName(FINAL_SCORE_NAME),
          untuned,
          methodScores.stream().map(TunedScore::score).toList(),
          describeTuning(finalModels, isSingleMethod, finalScore.fit, trait),
          components.scores());
    }
  }

  /**
   * Returns the final score of {@link #selectScores}, without tuning each method. Requires a trait.
   */
  public FittedScore selectFinalScore(List<MethodResult> results) {
    ModelSet models = collectFinalModels(results);
    LeadingComponents components = LeadingComponents.computeForStudy(inputs.study(), context);
    return tuneScore(
            models,
            outcome.orElseThrow(),
            Optional.of(new CrossValidatedTuner.Safeguards(models.fallback.scores(), components)))
        .score;
  }

  /** Selects the best candidate of one method as Chen et al. (2023) do, without a guard. */
  public FittedScore fitMethodScore(MethodResult result) {
    ModelSet models = ModelSet.of(result);
    return outcome
        .map(trait -> tuneScore(models, trait, Optional.empty()).score)
        .orElseGet(() -> createUntunedScore(models));
  }

  private ModelSet collectFinalModels(List<MethodResult> results) {
    Optional<CandidateModel> combined =
        options.rule != SelectionRule.BEST
            ? UntunedModel.combineMethods(results)
            : Optional.empty();
    if (results.size() == 1 && combined.isEmpty()) {
      return ModelSet.of(results.getFirst());
    }
    CandidateModel fallback = combined.orElseGet(() -> UntunedModel.selectFallback(results));
    List<CandidateModel> candidates =
        results.stream()
            .flatMap(result -> result.candidates().stream().map(result::prefixLabel))
            .toList();
    if (options.rule == SelectionRule.BEST) {
      return new ModelSet("best", SelectionRule.BEST, candidates, List.of(), fallback, false);
    }
    boolean refits =
        options.rule == SelectionRule.REFIT && combined.isPresent() && outcome.isPresent();
    return new ModelSet(
        "stack",
        SelectionRule.STACK,
        candidates,
        refits ? ProbeRefit.selectProbes(inputs.study(), fallback) : List.of(),
        fallback,
        true);
  }

  private FittedScore createUntunedScore(ModelSet models) {
    CandidateModel model = models.fallback;
    double[] scores = models.isUnitless ? Statistics.standardise(model.scores()) : model.scores();
    return new FittedScore(
        models.name,
        model.label(),
        createWeights(models, model, Optional.empty()),
        scores,
        scores,
        Double.NaN);
  }

  private TunedScore tuneScore(
      ModelSet models, Outcome trait, Optional<CrossValidatedTuner.Safeguards> safeguards) {
    CrossValidatedTuner.Columns columns =
        new CrossValidatedTuner.Columns(
            listScores(models.candidates),
            listScores(models.probes),
            models.probes.isEmpty() ? 0 : ProbeRefit.computeRidge(inputs.study()),
            models.fallback.scores(),
            safeguards);
    CrossValidatedTuner tuner =
        new CrossValidatedTuner(
            models.rule, columns, trait, inputs.families(), inputs.seed(), context.executor());
    CrossValidatedTuner.Fit fit = tuner.fitAllSamples();
    CandidateModel selected = combineModels(models, fit);
    double permutationP =
        options.permutationCount == 0
            ? Double.NaN
            : tuner.computePermutationP(options.permutationCount, context.executor());
    return new TunedScore(
        new FittedScore(
            models.name,
            selected.label(),
            createWeights(models, selected, outcome),
            tuner.computeOutOfFoldScores(),
            selected.scores(),
            permutationP),
        fit);
  }

  private static List<double[]> listScores(List<CandidateModel> candidates) {
    return candidates.stream().map(CandidateModel::scores).toList();
  }

  private static CandidateModel combineModels(ModelSet models, CrossValidatedTuner.Fit fit) {
    if (!fit.isTuned()) {
      return models.fallback;
    }
    double[] coefficients = fit.candidateCoefficients();
    if (models.rule == SelectionRule.BEST) {
      return models.candidates.get(
          Indices.filter(coefficients.length, k -> coefficients[k] != 0)[0]);
    }
    double[] stackCoefficients = Arrays.copyOf(coefficients, coefficients.length + 1);
    stackCoefficients[coefficients.length] = fit.fallbackCoefficient();
    CandidateModel stack =
        CandidateCombiner.combineCandidates(
            Stream.concat(
                    models.candidates.stream(),
                    Stream.of(models.fallback.withLabel(UNTUNED_SCORE_NAME)))
                .toList(),
            stackCoefficients);
    if (Arrays.stream(fit.probeCoefficients()).allMatch(correction -> correction == 0)) {
      return stack;
    }
    return CandidateCombiner.combineCandidates(
            List.of(
                stack, CandidateCombiner.combineCandidates(models.probes, fit.probeCoefficients())),
            new double[] {1, 1})
        .withLabel(
            stack.label()
                + "; "
                + Messages.formatCount(models.probes.size(), "probe")
                + " refitted");
  }

  /** Returns the non-zero weights; those of a unitless score give the target mean 0 and SD 1. */
  private Weights createWeights(
      ModelSet models, CandidateModel model, Optional<Outcome> tuningOutcome) {
    Cohort target = inputs.study().target();
    double[] denseWeights = model.toDenseWeights(target.getProbeCount());
    int[] probeIndices = Indices.filter(denseWeights.length, probe -> denseWeights[probe] != 0);
    double[] weights = Indices.gather(denseWeights, probeIndices);
    double[] means = Indices.gather(target.mean(), probeIndices);
    double sd = Statistics.sd(model.appliedScores());
    VectorKernels.scale(weights, models.isUnitless && sd > 0 ? 1 / sd : 1);
    Weights fitted =
        new Weights(
            models.name,
            Indices.gather(target.matrix().probeIds(), probeIndices),
            weights,
            means,
            models.isUnitless ? -VectorKernels.dot(weights, means) : 0,
            target.scale(),
            Weights.Transform.NONE,
            FittedScore.createProvenance(models.name, model.label(), tuningOutcome));
    return WeightsPublisher.createPublishableWeights(fitted, target);
  }

  private void logGuard(CrossValidatedTuner.Fit fit, Outcome trait) {
    if (fit.confoundedCount() > 0) {
      context
          .log()
          .addWarning(
              "Trait %s is correlated with %s of the methylation data more strongly than the EWAS"
                  + " implies, as with a batch effect or cell composition. That part of the trait"
                  + " was not used for tuning. Add known batch and cell-type columns to %s.",
              Messages.quote(trait.trait()),
              Messages.formatCount(fit.confoundedCount(), "principal component"),
              Parameter.COVARIATES);
    }
    if (!fit.isTuned()) {
      context
          .log()
          .addNote(
              "The untuned score is not clearly associated with trait %s in the direction of the"
                  + " EWAS, so the final weights were not tuned.",
              Messages.quote(trait.trait()));
    }
  }

  private static MethodDescription describeTuning(
      ModelSet models, boolean isSingleMethod, CrossValidatedTuner.Fit fit, Outcome trait) {
    MethodDescription description =
        MethodDescription.of("The untuned score was built without the target's trait.")
            .withSentence(
                "Within each method, the candidate with the highest %s with the trait was"
                    + " selected.",
                trait.createNuisanceColumns().size() > 1 ? "partial correlation" : "correlation");
    if (!isSingleMethod) {
      description =
          models.rule == SelectionRule.BEST
              ? description.withSentence("The final score was the best candidate of all methods.")
              : description.withSentence(
                  "The final score combined the candidates of all methods by non-negative least"
                      + " squares, and was shrunk towards the untuned score.");
    }
    if (fit.isTuned() && !models.probes.isEmpty()) {
      description =
          description.withSentence(
              "In the same fit and folds, the weights of %s were corrected by ridge regression on"
                  + " the target's trait.",
              Messages.formatCount(models.probes.size(), "leading probe"));
    }
    if (fit.confoundedCount() > 0) {
      description =
          description.withSentence(
              "Before tuning, the trait's correlation with %s of the target was reduced to the"
                  + " value that the EWAS implied.",
              Messages.formatCount(fit.confoundedCount(), "principal component"));
    }
    return description.withSentence(
        "Tuning was applied only where a score built without the trait was associated with it%s.",
        fit.isTuned() ? "" : "; in the full cohort it was not, so the final weights are untuned");
  }

  /** Warns if {@code untunedScores} have a clearly negative partial correlation with the trait. */
  private void checkDirection(double[] untunedScores, Outcome trait) {
    OrthonormalBasis nuisance =
        OrthonormalBasis.orthonormaliseColumns(trait.createNuisanceColumns());
    double r =
        Statistics.correlation(
            nuisance.computeResidual(Indices.gather(untunedScores, trait.getSampleIndices())),
            nuisance.computeResidual(trait.getWorkingResponse()));
    if (r * Math.sqrt(trait.getSampleCount() / (1 - r * r)) < REVERSED_CODING_T) {
      context
          .log()
          .addWarning(
              "The scores are negatively correlated with trait %s (r = %.2f). If the trait is coded"
                  + " opposite to the EWAS, set %s to the case level, or negate a continuous trait."
                  + " No sign was reversed.",
              Messages.quote(trait.trait()), r, Parameter.CASE);
    }
  }
}
