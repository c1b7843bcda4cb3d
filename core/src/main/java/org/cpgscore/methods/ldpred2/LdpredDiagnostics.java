package org.cpgscore.methods.ldpred2;

import java.util.List;
import java.util.Optional;
import org.cpgscore.methods.MethodResult;

/**
 * The diagnostics of an LDpred2 model. Its h² is a model parameter, not a heritability.
 *
 * @param sampling present for the auto model only
 */
public record LdpredDiagnostics(Setup setup, Optional<Sampling> sampling)
    implements MethodResult.Diagnostics {

  /**
   * The blocks and initial values of a model.
   *
   * @param blockSizes the number of probes in each block, including single-probe blocks
   * @param ldscIntercept the intercept of LD-score regression
   * @param ldscSlope the slope of LD-score regression
   */
  public record Setup(
      int[] blockSizes,
      double meanLdScore,
      double ldscIntercept,
      double ldscSlope,
      double startingH2) {}

  /**
   * The sampler run that produced the weights.
   *
   * @param shrinkage the value used, which is below the requested one if every chain diverged
   * @param inclusionProbabilities for each probe of the EWAS, the posterior probability of an
   *     effect
   */
  public record Sampling(
      List<Chain> chains, int burnIn, double shrinkage, double[] inclusionProbabilities) {}

  /**
   * One chain. The traces {@code p}, {@code h2} and {@code alpha} have a value per sweep, and are
   * NaN after divergence.
   *
   * @param retained whether the chain contributes to the weights
   * @param range the range of its fitted marginal effects, which determines {@code kept}
   */
  public record Chain(
      double startingP,
      boolean diverged,
      boolean retained,
      double range,
      double[] p,
      double[] h2,
      double[] alpha) {}
}
