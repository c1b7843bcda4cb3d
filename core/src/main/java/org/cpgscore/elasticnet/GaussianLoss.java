package org.cpgscore.elasticnet;

import java.util.Arrays;

/** Half the sum of squared errors of the continuous response {@code y}. */
record GaussianLoss(double[] y) implements Loss {
  @Override
  public double[] computeResiduals(double[] eta) {
    double[] residuals = new double[y.length];
    Arrays.setAll(residuals, i -> y[i] - eta[i]);
    return residuals;
  }

  @Override
  public double[] computeWeights(double[] eta) {
    double[] weights = new double[y.length];
    Arrays.fill(weights, 1);
    return weights;
  }

  @Override
  public double[] computeDeviances(double[] eta) {
    return Arrays.stream(computeResiduals(eta)).map(residual -> residual * residual).toArray();
  }

  @Override
  public boolean isQuadratic() {
    return true;
  }

  @Override
  public boolean standardisesResponse() {
    return true;
  }
}
