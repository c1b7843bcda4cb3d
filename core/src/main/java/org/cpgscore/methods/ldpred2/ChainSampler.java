package org.cpgscore.methods.ldpred2;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RandomStreams;

/**
 * Runs up to {@link SpikeSlabPrior#LANE_COUNT} Gibbs chains over all bands. Within a sweep the
 * bands are independent and are sampled in parallel. Each has a separate random stream and their
 * sums are added in band order, so results do not depend on the thread count.
 */
final class ChainSampler {
  /**
   * The options of the conditional distribution of an effect.
   *
   * @param shrinkage the factor applied to off-diagonal correlations
   * @param forbidsSignChange whether a draw that would change an effect's sign is replaced by 0
   */
  record Options(double shrinkage, boolean forbidsSignChange) {}

  private final LdpredProblem problem;
  private final SpikeSlabPrior prior;
  private final ParallelExecutor executor;
  private final List<GibbsKernel> kernels;
  private final boolean[] diverged = new boolean[SpikeSlabPrior.LANE_COUNT];
  private int retainedSweepCount;

  ChainSampler(LdpredProblem problem, Options options, long seed, ParallelExecutor executor) {
    this.problem = problem;
    this.executor = executor;
    prior = new SpikeSlabPrior(problem.sd());
    RandomVariateTable variates = RandomVariateTable.generate(seed);
    kernels =
        executor.map(
            problem.bands().size(),
            b ->
                new GibbsKernel(
                    problem.bands().get(b),
                    problem,
                    prior,
                    variates,
                    options,
                    RandomStreams.createStream(seed, "ldpred2 band", b)));
  }

  /** Returns the mutable prior, whose lanes the caller sets before a sweep. */
  SpikeSlabPrior getPrior() {
    return prior;
  }

  /**
   * Samples every effect once in each chain. The lane of a chain that diverges is disabled, and the
   * caller must not set it again.
   *
   * @param retained whether the sweep contributes to the posterior means; false during the burn-in
   */
  SweepStatistics runSweep(boolean retained) {
    executor.forEach(kernels.size(), b -> kernels.get(b).runSweep(retained));
    retainedSweepCount += retained ? 1 : 0;
    SweepStatistics statistics = new SweepStatistics();
    kernels.forEach(kernel -> statistics.addBandSums(kernel.sweepSums));
    for (int lane = 0; lane < SpikeSlabPrior.LANE_COUNT; lane++) {
      if (!(statistics.getSum(SweepStatistics.SUM_OF_SQUARES, lane) <= problem.maxSumOfSquares())) {
        diverged[lane] = true;
        prior.disableLane(lane);
      }
    }
    return statistics;
  }

  boolean hasDiverged(int lane) {
    return diverged[lane];
  }

  /** Returns whether the chains in the first {@code laneCount} lanes have all diverged. */
  boolean haveAllDiverged(int laneCount) {
    return IntStream.range(0, laneCount).allMatch(this::hasDiverged);
  }

  /** Returns a chain's posterior mean effects on the standardised scale, by probe index. */
  float[] getPosteriorMeans(int lane) {
    return averageOverSweeps(kernel -> kernel.posteriorMeanSums, lane);
  }

  /** Returns a chain's posterior probabilities of a non-zero effect, by probe index. */
  float[] getInclusionProbabilities(int lane) {
    return averageOverSweeps(kernel -> kernel.probabilitySums, lane);
  }

  private float[] averageOverSweeps(Function<GibbsKernel, float[]> sumsGetter, int lane) {
    float[] means = new float[problem.r().length];
    for (GibbsKernel kernel : kernels) {
      float[] sums = sumsGetter.apply(kernel);
      for (int row = 0; row < kernel.band.getRowCount(); row++) {
        means[kernel.band.probeIndices[row]] =
            sums[row * SpikeSlabPrior.LANE_COUNT + lane] / retainedSweepCount;
      }
    }
    return means;
  }

  /** Returns, by lane, the range of the marginal effects that the posterior means imply. */
  double[] computeFittedRanges() {
    List<GibbsKernel.Extrema> extrema =
        executor.map(kernels.size(), b -> kernels.get(b).computeFittedExtrema());
    double[] ranges = new double[SpikeSlabPrior.LANE_COUNT];
    Arrays.setAll(
        ranges,
        lane -> {
          double max =
              extrema.stream().mapToDouble(band -> band.maxima()[lane]).max().orElseThrow();
          double min =
              extrema.stream().mapToDouble(band -> band.minima()[lane]).min().orElseThrow();
          return (max - min) / retainedSweepCount;
        });
    return ranges;
  }
}
