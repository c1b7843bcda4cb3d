package org.cpgscore.methods.ldpred2;

import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * The settings of the LDpred2 methods.
 *
 * @param burnIn the number of discarded sweeps; by default 500 for auto and 50 for the grid
 * @param sweeps the number of retained sweeps; by default 200 for auto and 100 for the grid
 * @param shrinkage the multiplier of off-diagonal correlations in auto
 * @param estimatesAlpha whether auto lets the variance of an effect depend on that of its probe
 * @param dropSingletons whether single-probe blocks are excluded
 * @param h2 the initial h², which overrides the estimate of LD-score regression
 */
public record LdpredOptions(
    int chainCount,
    OptionalInt burnIn,
    OptionalInt sweeps,
    double shrinkage,
    boolean estimatesAlpha,
    boolean dropSingletons,
    OptionalDouble h2) {

  public static final LdpredOptions DEFAULT =
      new LdpredOptions(
          30, OptionalInt.empty(), OptionalInt.empty(), 0.95, true, false, OptionalDouble.empty());

  public LdpredOptions withDropSingletons(boolean drop) {
    return new LdpredOptions(chainCount, burnIn, sweeps, shrinkage, estimatesAlpha, drop, h2);
  }
}
