package org.cpgscore.methods.ldpred2;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.apache.commons.rng.sampling.distribution.ChengBetaSampler;

/**
 * The hyperparameters of one LDpred2-auto chain, re-estimated from its effects after each sweep.
 */
final class AutoChain {
  private static final double MIN_P = 1e-5;

  private final LdpredProblem problem;
  private final double shrinkage;
  private final boolean estimatesAlpha;
  private final RandomGenerator random;
  private final double initialP;
  private final double[] pTrace;
  private final double[] h2Trace;
  private final double[] alphaTrace;

  /** The prior probability that an effect is non-zero. */
  private double p;

  private SpikeSlabPrior.Slab slab;

  /** β'(R − I)β / 2, accumulated from its change in each sweep. */
  private double crossTerm;

  /**
   * Creates a chain in its initial state.
   *
   * @param shrinkage the factor applied to off-diagonal correlations
   * @param estimatesAlpha whether α is estimated; otherwise it is fixed at −1
   * @param sweepCount the length of the traces, including the burn-in
   */
  AutoChain(
      LdpredProblem problem,
      double initialP,
      double shrinkage,
      boolean estimatesAlpha,
      int sweepCount,
      RandomGenerator random) {
    this.problem = problem;
    this.shrinkage = shrinkage;
    this.estimatesAlpha = estimatesAlpha;
    this.random = random;
    this.initialP = initialP;
    p = initialP;
    slab = createHomoscedasticSlab(problem.setup().startingH2());
    pTrace = new double[sweepCount];
    Arrays.fill(pTrace, Double.NaN);
    h2Trace = pTrace.clone();
    alphaTrace = pTrace.clone();
  }

  /** Returns the slab with α = −1, which gives every non-zero effect the variance h² / (m p). */
  private SpikeSlabPrior.Slab createHomoscedasticSlab(double h2) {
    return new SpikeSlabPrior.Slab(-1, h2 / (problem.probeCount() * p));
  }

  /** Writes the current hyperparameters to {@code lane} of {@code prior}. */
  void applyPrior(SpikeSlabPrior prior, int lane) {
    prior.setLane(lane, p, slab);
  }

  /**
   * Samples p, estimates h² and the slab from the {@code statistics} of a sweep (Privé et al. 2023,
   * algorithm 1), and writes them to the traces and to {@code lane} of {@code prior}.
   */
  void updateHyperparameters(
      int sweepIndex, SweepStatistics statistics, SpikeSlabPrior prior, int lane) {
    double nonzeroCount = statistics.getSum(SweepStatistics.NONZERO_COUNT, lane);
    double meanLdScore = problem.setup().meanLdScore();
    double zeroCount = problem.probeCount() - nonzeroCount;
    p =
        Math.clamp(
            ChengBetaSampler.of(
                    random::nextLong, 1 + nonzeroCount / meanLdScore, 1 + zeroCount / meanLdScore)
                .sample(),
            MIN_P,
            1);
    crossTerm += statistics.getSum(SweepStatistics.CROSS_TERM_CHANGE, lane);
    double sumOfSquares = statistics.getSum(SweepStatistics.SUM_OF_SQUARES, lane);
    double h2 = Math.max(LdpredProblem.MIN_H2, sumOfSquares + 2 * shrinkage * crossTerm);
    slab =
        estimatesAlpha ? prior.estimateSlab(statistics, lane, slab) : createHomoscedasticSlab(h2);
    pTrace[sweepIndex] = p;
    h2Trace[sweepIndex] = h2;
    alphaTrace[sweepIndex] = slab.alpha();
    applyPrior(prior, lane);
  }

  /**
   * Returns the traces and the final state of the chain.
   *
   * @param fittedRange the range of the fitted marginal effects, or NaN if the chain diverged
   * @param retained whether the chain contributes to the weights
   */
  LdpredDiagnostics.Chain createDiagnostics(double fittedRange, boolean retained) {
    return new LdpredDiagnostics.Chain(
        initialP, Double.isNaN(fittedRange), retained, fittedRange, pTrace, h2Trace, alphaTrace);
  }
}
