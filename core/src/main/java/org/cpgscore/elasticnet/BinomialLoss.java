package org.cpgscore.elasticnet;

import java.util.Arrays;
import org.cpgscore.regression.BinomialFamily;

/**
 * The negative log-likelihood of logistic regression.
 *
 * @param y 1 for a case and 0 for a control
 */
record BinomialLoss(double[] y) implements Loss {
  /** Fitted probabilities are clamped, so that weights stay positive and deviances finite. */
  private static final double MIN_PROBABILITY = 1e-5;

  @Override
  public double[] computeResiduals(double[] eta) {
    double[] residuals = new double[y.length];
    Arrays.setAll(residuals, i -> y[i] - computeProbability(eta[i]));
    return residuals;
  }

  @Override
  public double[] computeWeights(double[] eta) {
    double[] weights = new double[y.length];
    Arrays.setAll(weights, i -> BinomialFamily.computeVariance(computeProbability(eta[i])));
    return weights;
  }

  @Override
  public double[] computeDeviances(double[] eta) {
    double[] deviances = new double[y.length];
    for (int i = 0; i < y.length; i++) {
      double probability = computeProbability(eta[i]);
      deviances[i] = -2 * Math.log(y[i] == 1 ? probability : 1 - probability);
    }
    return deviances;
  }

  @Override
  public boolean isQuadratic() {
    return false;
  }

  @Override
  public boolean standardisesResponse() {
    return false;
  }

  private static double computeProbability(double eta) {
    return Math.clamp(BinomialFamily.computeMean(eta), MIN_PROBABILITY, 1 - MIN_PROBABILITY);
  }
}
