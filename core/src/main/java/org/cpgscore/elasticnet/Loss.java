package org.cpgscore.elasticnet;

import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.stats.Indices;

/**
 * The negative log-likelihood of one type of outcome in a fixed set of samples, as a function of
 * the linear predictor {@code eta}. Every array has one element per sample of that set. Methods
 * take whole vectors, so the loss need not be a sum of independent per-sample terms.
 */
interface Loss {
  /** Returns the loss of {@code outcome} in the complete cases at {@code sampleIndices}. */
  static Loss of(Outcome outcome, int[] sampleIndices) {
    return switch (outcome) {
      case ContinuousOutcome continuous ->
          new GaussianLoss(Indices.gather(continuous.values(), sampleIndices));
      case BinaryOutcome binary ->
          new BinomialLoss(Indices.gather(binary.caseIndicator(), sampleIndices));
    };
  }

  /** Returns the negative gradient of the loss with respect to {@code eta}. */
  double[] computeResiduals(double[] eta);

  /**
   * Returns the IRLS weights: the diagonal of the Hessian at {@code eta}, which must be positive.
   */
  double[] computeWeights(double[] eta);

  /** Returns the contribution of each sample to the deviance at {@code eta}. */
  double[] computeDeviances(double[] eta);

  /** Returns whether the loss is quadratic, so that one weighted least-squares fit minimises it. */
  boolean isQuadratic();

  /**
   * Returns whether λ is defined for the response scaled to SD 1, as in glmnet's Gaussian family.
   * The ridge penalty is then divided by the SD of the response.
   */
  boolean standardisesResponse();
}
