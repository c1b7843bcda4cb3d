package org.cpgscore.evaluation;

import java.util.Optional;
import java.util.OptionalInt;
import org.cpgscore.selection.CrossValidatedTuner;
import org.cpgscore.selection.FittedScore;
import org.cpgscore.selection.ScoreSelector;

/**
 * A score to evaluate, either fitted by this program or supplied by the user.
 *
 * @param name identifies the score; unique within an evaluation
 * @param modelLabel a label that describes the model; empty if the model is unknown
 * @param values one per sample of the cohort, NaN if missing; out-of-fold if the score was tuned
 * @param tuning empty unless this analysis tuned the score on the outcome
 */
public record Predictor(
    String name,
    String modelLabel,
    OptionalInt probeCount,
    double[] values,
    Optional<Tuning> tuning,
    Origin origin) {

  /** The name of the built score that never saw the trait. */
  public static final String UNTUNED_NAME = ScoreSelector.UNTUNED_SCORE_NAME;

  /** The source of a score, which determines the valid statistics. */
  public enum Origin {
    /**
     * Built by this analysis to increase with the trait, so a negative correlation gives R² = 0.
     */
    BUILT,
    /** Supplied by the user, with no expected direction. */
    SUPPLIED,
    /** Supplied by the user, after an earlier analysis tuned it on a trait of the same samples. */
    PREVIOUSLY_TUNED
  }

  /** Creates a built score if {@code tuning} is present, and a supplied score otherwise. */
  public Predictor(
      String name,
      String modelLabel,
      OptionalInt probeCount,
      double[] values,
      Optional<Tuning> tuning) {
    this(
        name,
        modelLabel,
        probeCount,
        values,
        tuning,
        tuning.isPresent() ? Origin.BUILT : Origin.SUPPLIED);
  }

  /**
   * The settings and results of tuning a score on the outcome.
   *
   * @param inSampleValues the values of the model tuned on all samples, which are optimistic
   * @param permutationP the p-value of a permutation test that repeats the tuning; NaN if not run
   * @param foldCount the requested number of cross-validation folds
   */
  public record Tuning(double[] inSampleValues, double permutationP, int foldCount) {}

  /** Returns the predictor of a score that {@link CrossValidatedTuner} cross-validated. */
  public static Predictor of(FittedScore score) {
    return ofCrossValidated(score, CrossValidatedTuner.FOLD_COUNT);
  }

  /**
   * Returns the predictor of a score that was cross-validated in {@code foldCount} folds. The
   * untuned score has no tuning.
   */
  public static Predictor ofCrossValidated(FittedScore score, int foldCount) {
    return new Predictor(
        score.name(),
        score.modelLabel(),
        OptionalInt.of(score.weights().size()),
        score.values(),
        score.name().equals(UNTUNED_NAME)
            ? Optional.empty()
            : Optional.of(new Tuning(score.inSampleValues(), score.permutationP(), foldCount)),
        Origin.BUILT);
  }

  /** Returns a supplied score whose model and probe count are unknown. */
  public static Predictor ofValues(String name, double[] values) {
    return ofValues(name, values, Origin.SUPPLIED);
  }

  /** Returns a score whose model, probe count and tuning are unknown. */
  public static Predictor ofValues(String name, double[] values, Origin origin) {
    return new Predictor(name, "", OptionalInt.empty(), values, Optional.empty(), origin);
  }

  /**
   * Returns whether the values depend on a trait of the samples. Out-of-fold values then depend on
   * the other folds' traits, which makes model-based p-values too small.
   */
  public boolean isTuned() {
    return tuning.isPresent() || origin == Origin.PREVIOUSLY_TUNED;
  }

  /** Returns the variance that this score explains if its correlation is {@code r}. */
  double toR2(double r) {
    return origin == Origin.BUILT ? ScoreOutcomePairs.toR2(r) : r * r;
  }
}
