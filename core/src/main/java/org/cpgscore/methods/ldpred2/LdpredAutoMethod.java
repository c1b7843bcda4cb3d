package org.cpgscore.methods.ldpred2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * LDpred2-auto: averages the best-fitting of several chains, each of which estimates p, h² and α.
 */
public final class LdpredAutoMethod implements ScoringMethod {

  private static final MethodDescriptor DESCRIPTOR =
      LdpredProblem.createDescriptor(
          MethodName.LDPRED2_AUTO,
          4,
          Parameter.CHAINS,
          Parameter.SHRINKAGE,
          Parameter.NO_ALPHA,
          Parameter.BURN_IN,
          Parameter.SWEEPS);

  private static final int DEFAULT_BURN_IN = 500;
  private static final int DEFAULT_SWEEP_COUNT = 200;
  private static final double MIN_INITIAL_P = 1e-4;
  private static final double MAX_INITIAL_P = 0.2;

  /** A chain is retained if its range reaches this fraction of this quantile of all ranges. */
  private static final double RANGE_QUANTILE = 0.95;

  /** Multipliers of the requested shrinkage, tried in order while every chain diverges. */
  private static final double[] SHRINKAGE_MULTIPLIERS = {1, 0.8, 0.5, 0.2};

  /** The final state of a chain. Its {@code range} is NaN if it diverged. */
  private record ChainResult(
      AutoChain chain, double range, float[] posteriorMeans, float[] inclusionProbabilities) {}

  private final LdpredOptions options;
  private final int burnIn;
  private final int sweepCount;

  public LdpredAutoMethod(LdpredOptions options) {
    this.options = options;
    burnIn = options.burnIn().orElse(DEFAULT_BURN_IN);
    sweepCount = options.sweeps().orElse(DEFAULT_SWEEP_COUNT);
  }

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context) {
    LdpredProblem problem = LdpredProblem.prepareProblem(inputs, options, context);
    for (double multiplier : SHRINKAGE_MULTIPLIERS) {
      double shrinkage = multiplier * options.shrinkage();
      List<ChainResult> chains = new ArrayList<>();
      for (int first = 0; first < options.chainCount(); first += SpikeSlabPrior.LANE_COUNT) {
        chains.addAll(runChainBatch(problem, first, shrinkage, inputs.seed(), context));
      }
      if (chains.stream().anyMatch(chain -> !Double.isNaN(chain.range))) {
        if (multiplier < 1) {
          context
              .log()
              .addWarning(
                  "ldpred2-auto: every chain diverged, because the EWAS is inconsistent with the"
                      + " probe correlations. The weights come from a retry with %s.",
                  Parameter.SHRINKAGE.withValue(Messages.format("%.2f", shrinkage)));
        }
        return averageChains(problem, chains, shrinkage, inputs, context);
      }
    }
    throw new MethodNotApplicableException(
        "every chain diverged, even with shrunken correlations; check %s, and that the EWAS and the"
            + " cohort are of the same tissue",
        Parameter.N);
  }

  /** Runs as many chains, from index {@code firstChain}, as the sampler has lanes. */
  private List<ChainResult> runChainBatch(
      LdpredProblem problem,
      int firstChain,
      double shrinkage,
      long seed,
      ExecutionContext context) {
    int laneCount = Math.min(SpikeSlabPrior.LANE_COUNT, options.chainCount() - firstChain);
    int totalSweeps = burnIn + sweepCount;
    try (RunLog.Step step = context.log().startStep("Method ldpred2-auto", totalSweeps)) {
      ChainSampler sampler =
          new ChainSampler(
              problem,
              new ChainSampler.Options(shrinkage, true),
              RandomStreams.deriveSeed(seed, "ldpred2-auto", firstChain),
              context.executor());
      List<AutoChain> chains = new ArrayList<>();
      for (int lane = 0; lane < laneCount; lane++) {
        double initialP =
            Statistics.interpolateGeometric(
                MIN_INITIAL_P, MAX_INITIAL_P, firstChain + lane, options.chainCount());
        chains.add(
            new AutoChain(
                problem,
                initialP,
                shrinkage,
                options.estimatesAlpha(),
                totalSweeps,
                RandomStreams.createStream(seed, "ldpred2 chain", firstChain + lane)));
        chains.getLast().applyPrior(sampler.getPrior(), lane);
      }
      for (int sweep = 0; sweep < totalSweeps && !sampler.haveAllDiverged(laneCount); sweep++) {
        SweepStatistics statistics = sampler.runSweep(sweep >= burnIn);
        for (int lane = 0; lane < laneCount; lane++) {
          if (!sampler.hasDiverged(lane)) {
            chains.get(lane).updateHyperparameters(sweep, statistics, sampler.getPrior(), lane);
          }
        }
        step.advance(1);
      }
      double[] ranges = sampler.computeFittedRanges();
      return context
          .executor()
          .map(
              laneCount,
              lane ->
                  new ChainResult(
                      chains.get(lane),
                      sampler.hasDiverged(lane) ? Double.NaN : ranges[lane],
                      sampler.getPosteriorMeans(lane),
                      sampler.getInclusionProbabilities(lane)));
    }
  }

  private MethodResult averageChains(
      LdpredProblem problem,
      List<ChainResult> chains,
      double shrinkage,
      MethodInputs inputs,
      ExecutionContext context) {
    double[] ranges = chains.stream().mapToDouble(ChainResult::range).toArray();
    double[] finiteRanges = Arrays.stream(ranges).filter(Double::isFinite).toArray();
    double minRange = RANGE_QUANTILE * Statistics.quantile(finiteRanges, RANGE_QUANTILE);
    int[] retainedChains = Indices.filter(ranges.length, c -> ranges[c] >= minRange);
    double[] estimates = new double[problem.r().length];
    double[] probabilities = new double[estimates.length];
    for (int c : retainedChains) {
      VectorKernels.addScaled(1.0 / retainedChains.length, chains.get(c).posteriorMeans, estimates);
      VectorKernels.addScaled(
          1.0 / retainedChains.length, chains.get(c).inclusionProbabilities, probabilities);
    }
    context
        .log()
        .recordCount(
            "LDpred2 chains that diverged", Arrays.stream(ranges).filter(Double::isNaN).count());
    context.log().recordCount("LDpred2 chains retained", retainedChains.length);
    String chainCountText = Messages.formatCount(ranges.length, "chain");
    List<CandidateModel> candidates =
        CandidateModel.fromDenseWeights(
            List.of(retainedChains.length + " of " + chainCountText),
            List.of(problem.convertToWeights(estimates)),
            inputs.study().target(),
            context.executor());
    List<LdpredDiagnostics.Chain> chainDiagnostics =
        IntStream.range(0, ranges.length)
            .mapToObj(c -> chains.get(c).chain.createDiagnostics(ranges[c], ranges[c] >= minRange))
            .toList();
    MethodDescription description =
        LdpredProblem.describeBlocks(inputs)
            .withSentence(
                "Its auto model ran %s for %,d burn-in and %,d further sweeps, with correlations"
                    + " multiplied by %.2f, and averaged the %d that passed its convergence check.",
                chainCountText, burnIn, sweepCount, shrinkage, retainedChains.length);
    return new MethodResult(
        DESCRIPTOR,
        candidates,
        candidates.getFirst(),
        description,
        new LdpredDiagnostics(
            problem.setup(),
            Optional.of(
                new LdpredDiagnostics.Sampling(
                    chainDiagnostics, burnIn, shrinkage, probabilities))));
  }
}
