package org.cpgscore.evaluation;

import java.util.List;
import java.util.Optional;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;

/**
 * Computes the metrics that are specific to one type of outcome. {@link ScoreEvaluator} computes
 * those of the linear models, which apply to every type.
 */
interface OutcomeEvaluator {

  /** Returns the evaluator for the type of {@code outcome}. */
  static OutcomeEvaluator forOutcome(Outcome outcome) {
    return switch (outcome) {
      case ContinuousOutcome _ -> new ContinuousOutcomeEvaluator();
      case BinaryOutcome _ -> new BinaryOutcomeEvaluator();
    };
  }

  /** Returns the note for a subset in which the working response always equals {@code value}. */
  String describeConstantResponse(double value);

  /** Returns the metrics of {@code pairs} that cannot be evaluated: counts only, all else NaN. */
  Metrics.OutcomeMetrics createUnknownMetrics(ScoreOutcomePairs pairs);

  /**
   * Computes the metrics of {@code pairs} in which both the score and the outcome vary.
   *
   * @param familyIndices the family of each pair
   * @param covariates the basis of the adjusted model; empty if there is no such model to fit
   * @param notes receives the reason for each metric that cannot be computed
   */
  Metrics.OutcomeMetrics computeMetrics(
      ScoreOutcomePairs pairs,
      int[] familyIndices,
      Optional<OrthonormalBasis> covariates,
      List<String> notes);

  /** The evaluator of a continuous outcome, which adds nothing to the linear models. */
  final class ContinuousOutcomeEvaluator implements OutcomeEvaluator {
    @Override
    public String describeConstantResponse(double value) {
      return "the trait does not vary";
    }

    @Override
    public Metrics.Continuous createUnknownMetrics(ScoreOutcomePairs pairs) {
      return new Metrics.Continuous();
    }

    @Override
    public Metrics.Continuous computeMetrics(
        ScoreOutcomePairs pairs,
        int[] familyIndices,
        Optional<OrthonormalBasis> covariates,
        List<String> notes) {
      return new Metrics.Continuous();
    }
  }
}
