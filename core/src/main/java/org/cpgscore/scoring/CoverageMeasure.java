package org.cpgscore.scoring;

import java.util.Arrays;
import org.cpgscore.data.Weights;

/** The quantity of which coverage is a fraction. */
public enum CoverageMeasure {
  /** Σ (weight × SD)²: the score's variance, apart from the correlations between probes. */
  VARIANCE("variance"),
  ABSOLUTE_WEIGHT("absolute weight");

  private final String label;

  CoverageMeasure(String label) {
    this.label = label;
  }

  /** Returns {@link #VARIANCE} if every probe with a non-zero weight has an SD. */
  public static CoverageMeasure of(Weights weights) {
    double variance = Arrays.stream(VARIANCE.computeContributions(weights)).sum();
    return variance > 0 && Double.isFinite(variance) ? VARIANCE : ABSOLUTE_WEIGHT;
  }

  /** Returns the noun used in messages. */
  public String getLabel() {
    return label;
  }

  /** Returns each probe's part of the quantity. */
  double[] computeContributions(Weights weights) {
    double[] contributions = new double[weights.size()];
    Arrays.setAll(
        contributions,
        i -> {
          double weight = weights.weight()[i];
          return this == ABSOLUTE_WEIGHT || weight == 0
              ? Math.abs(weight)
              : Math.pow(weight * weights.sd()[i], 2);
        });
    return contributions;
  }
}
