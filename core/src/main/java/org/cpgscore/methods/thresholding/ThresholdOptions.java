package org.cpgscore.methods.thresholding;

import java.util.List;

/**
 * The settings of {@code t}, {@code pt} and {@code pt-comeback}.
 *
 * @param thresholds the p-value thresholds; empty for the series 5 × 10⁻ᵏ
 * @param pruneDistance the maximum distance, in base pairs, at which {@code pt} prunes
 * @param pruneR2 the squared correlation above which {@code pt} prunes
 */
public record ThresholdOptions(
    Weight weight, List<Double> thresholds, int pruneDistance, double pruneR2) {

  public static final ThresholdOptions DEFAULT =
      new ThresholdOptions(Weight.EFFECT, List.of(), 2000, 0.3);

  /** The threshold used without a trait: about the Bonferroni threshold of the 450K array. */
  public static final double UNTUNED_THRESHOLD = 1e-7;

  /** The statistic that becomes the weight of a selected probe. */
  public enum Weight {
    /** The EWAS effect, or r / SD where the effect is absent or on another scale. */
    EFFECT,
    /** The effect divided by its standard error. */
    Z
  }

  public double getMaxThreshold() {
    return thresholds.stream().max(Double::compare).orElse(0.05);
  }
}
