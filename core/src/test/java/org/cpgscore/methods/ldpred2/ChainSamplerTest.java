package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.LANE_COUNT;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.runtime.ParallelExecutor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChainSamplerTest {
  private static final int PROBE_COUNT = 21;
  private static final double SAMPLE_SIZE = 1000;
  private static final double SLAB_VARIANCE = 0.002;
  private static final SpikeSlabPrior.Slab SLAB = new SpikeSlabPrior.Slab(-1, SLAB_VARIANCE);
  private static final LdpredFixture FIXTURE = new LdpredFixture(PROBE_COUNT);
  private static final List<int[]> BLOCKS = LdpredFixture.createBlocks(9, 1, 6, 5);
  private static final double[] R =
      new SplittableRandom(1).doubles(PROBE_COUNT, -0.2, 0.2).toArray();

  @AutoClose private final ParallelExecutor executor = new ParallelExecutor(1);

  /** Creates a sampler with one band per block, in reverse probe order. */
  private static ChainSampler createSampler(
      List<int[]> blocks, double shrinkage, double maxSumOfSquares, ParallelExecutor executor) {
    List<CorrelationBand> bands =
        blocks.reversed().stream().map(block -> FIXTURE.computeBand(List.of(block))).toList();
    double[] sds = new SplittableRandom(2).doubles(PROBE_COUNT, 0.01, 0.1).toArray();
    double[] sampleSizes = new double[PROBE_COUNT];
    Arrays.fill(sampleSizes, SAMPLE_SIZE);
    return new ChainSampler(
        LdpredFixture.createProblem(bands, R, sds, sampleSizes, maxSumOfSquares),
        new ChainSampler.Options(shrinkage, false),
        1,
        executor);
  }

  private static void runSweeps(ChainSampler sampler, int burnIn, int retainedCount) {
    for (int sweep = 0; sweep < burnIn + retainedCount; sweep++) {
      sampler.runSweep(sweep >= burnIn);
    }
  }

  private static double computeNormalDensity(double x, double variance) {
    return Math.exp(-x * x / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.1, 0.9})
  void matchesClosedFormPosteriorForIndependentProbes(double p) {
    List<int[]> singletons = IntStream.range(0, PROBE_COUNT).mapToObj(j -> new int[] {j}).toList();
    ChainSampler sampler = createSampler(singletons, 1, 1e9, executor);
    int lane = LANE_COUNT - 1;
    sampler.getPrior().setLane(lane, p, SLAB);

    runSweeps(sampler, 2, 3);

    double marginalVariance = SLAB_VARIANCE + 1 / SAMPLE_SIZE;
    double[] means = new double[PROBE_COUNT];
    for (int j = 0; j < PROBE_COUNT; j++) {
      double slabDensity = p * computeNormalDensity(R[j], marginalVariance);
      double spikeDensity = (1 - p) * computeNormalDensity(R[j], 1 / SAMPLE_SIZE);
      double probability = slabDensity / (slabDensity + spikeDensity);
      means[j] = probability * R[j] * SLAB_VARIANCE / marginalVariance;
      assertThat((double) sampler.getInclusionProbabilities(lane)[j])
          .isCloseTo(probability, within(1e-4));
      assertThat((double) sampler.getPosteriorMeans(lane)[j]).isCloseTo(means[j], within(1e-5));
    }
    Arrays.sort(means);
    assertThat(sampler.computeFittedRanges()[lane])
        .isCloseTo(means[PROBE_COUNT - 1] - means[0], within(1e-5));
    assertThat(sampler.getPosteriorMeans(0))
        .as("disabled lane")
        .containsOnly(new float[] {0}, within(0f));
  }

  /** With p = 1 the posterior mean solves (cR + (1 − c) I + I / (N v)) β = r. */
  @ParameterizedTest
  @ValueSource(doubles = {1, 0.5})
  void convergesToRidgeSolutionWhenAllProbesAreCausal(double shrinkage) {
    ChainSampler sampler = createSampler(BLOCKS, shrinkage, 1e9, executor);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
      sampler.getPrior().setLane(lane, 1, SLAB);
    }

    runSweeps(sampler, 20, 200);

    double[][] correlations = FIXTURE.computeDenseCorrelations(BLOCKS);
    double[] expected = new double[PROBE_COUNT];
    for (int iteration = 0; iteration < 200; iteration++) {
      for (int j = 0; j < PROBE_COUNT; j++) {
        double neighbourSum = LdpredFixture.dot(correlations[j], expected) - expected[j];
        expected[j] = (R[j] - shrinkage * neighbourSum) / (1 + 1 / (SAMPLE_SIZE * SLAB_VARIANCE));
      }
    }
    double[] actual = new double[PROBE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
      float[] means = sampler.getPosteriorMeans(lane);
      Arrays.setAll(actual, j -> actual[j] + means[j] / LANE_COUNT);
    }
    assertThat(actual).containsExactly(expected, within(0.002));
  }

  @Test
  void resultsDoNotDependOnThreadCount() {
    try (ParallelExecutor parallel = new ParallelExecutor(3)) {
      List<ChainSampler> samplers =
          List.of(createSampler(BLOCKS, 1, 1e9, executor), createSampler(BLOCKS, 1, 1e9, parallel));
      for (ChainSampler sampler : samplers) {
        sampler.getPrior().setLane(0, 0.2, SLAB);
        runSweeps(sampler, 2, 5);
      }
      assertThat(samplers.getLast().getPosteriorMeans(0))
          .containsExactly(samplers.getFirst().getPosteriorMeans(0));
    }
  }

  @Test
  void disablesChainWhoseSumOfSquaresExceedsLimit() {
    ChainSampler sampler = createSampler(BLOCKS, 1, 0.01, executor);
    sampler.getPrior().setLane(0, 1, SLAB);
    sampler.getPrior().setLane(1, 1, new SpikeSlabPrior.Slab(-1, 1e-6));

    sampler.runSweep(false);
    SweepStatistics statistics = sampler.runSweep(false);

    assertThat(sampler.hasDiverged(0)).isTrue();
    assertThat(sampler.hasDiverged(1)).isFalse();
    assertThat(sampler.haveAllDiverged(1)).isTrue();
    assertThat(sampler.haveAllDiverged(2)).isFalse();
    assertThat(statistics.getSum(SweepStatistics.NONZERO_COUNT, 0)).isZero();
    assertThat(statistics.getSum(SweepStatistics.NONZERO_COUNT, 1)).isEqualTo(PROBE_COUNT);
  }
}
