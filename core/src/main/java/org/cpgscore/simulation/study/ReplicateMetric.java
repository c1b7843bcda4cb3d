package org.cpgscore.simulation.study;

import java.util.Locale;

/**
 * A metric that a replicate records for one method in one subset of its test samples. The null
 * trait is the trait permuted within each group. A method that produced no score has R² 0 and NaN
 * p-values.
 */
public enum ReplicateMetric {
  /** The R² of the out-of-fold score, or 0 if its correlation with the trait is negative. */
  R2,
  /** The p-value of the permutation test that repeats the tuning. */
  P,
  /** {@link #P} for the null trait. */
  P_NULL,
  /**
   * The R² of the candidate that performs best in the same test samples, as in Chen et al. 2023.
   */
  R2_IN_SAMPLE,
  /** The p-value from regressing the trait on that candidate, ignoring its selection. */
  P_IN_SAMPLE,
  /** {@link #P_IN_SAMPLE} for the null trait, with the candidate selected again. */
  P_NULL_IN_SAMPLE,
  /** The null p-value of Chen et al.: the candidate is selected on the trait and then permuted. */
  P_PERMUTED_SCORE,
  /** The R² of the true weighted sum of the causal probes. */
  R2_TRUE;

  /** Returns the column name. */
  public String getId() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the index of this metric among the values of one subset. */
  @SuppressWarnings("EnumOrdinal")
  int getIndex() {
    return ordinal();
  }

  void setValue(double[] metricValues, double value) {
    metricValues[getIndex()] = value;
  }
}
