package org.cpgscore.simulation.study;

import org.cpgscore.runtime.Messages;

/**
 * One parameter combination of a simulation study.
 *
 * @param ancestry whether the group means of the trait differ by more than methylation explains
 * @param variance the fraction of trait variance that the causal probes and ancestry explain
 * @param fractionInRegions the fraction of causal probes that are in co-methylated regions
 * @param trainingSize the sample size of the EWAS
 */
public record Scenario(
    boolean ancestry, double variance, double fractionInRegions, int trainingSize) {

  /** The fraction of causal probes in regions in the main scenario of Chen et al. 2023. */
  public static final double DEFAULT_FRACTION_IN_REGIONS = 0.7;

  /** Returns a label that lists the causes of the trait. */
  public String getTraitLabel() {
    return ancestry ? "methylation+ancestry" : "methylation";
  }

  /** Returns the unique name of this scenario in output tables. */
  public String getName() {
    return Messages.format(
        "%s, variance %s, in regions %s, EWAS of %d",
        getTraitLabel(), variance, fractionInRegions, trainingSize);
  }
}
