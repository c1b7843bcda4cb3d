package org.cpgscore.regression;

/** The binomial GLM family with the logit link, as used by iteratively reweighted least squares. */
public final class BinomialFamily {
  private BinomialFamily() {}

  /** Returns the probability of a case at the linear predictor {@code eta}. */
  public static double computeMean(double eta) {
    return 1 / (1 + Math.exp(-eta));
  }

  /** Returns the variance at probability {@code mean}, which for this link is the IRLS weight. */
  public static double computeVariance(double mean) {
    return mean * (1 - mean);
  }
}
