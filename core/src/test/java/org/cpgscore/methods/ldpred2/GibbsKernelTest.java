package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.BIN_COUNT;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.LANE_COUNT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares every vector loop with a scalar Gibbs sampler that reads the same random variates. */
class GibbsKernelTest {
  private static final int PROBE_COUNT = 140;
  private static final long SEED = 7;
  private static final LdpredFixture FIXTURE = new LdpredFixture(PROBE_COUNT);
  private static final RandomVariateTable VARIATES = RandomVariateTable.generate(SEED);
  private static final double[] R =
      new SplittableRandom(1).doubles(PROBE_COUNT, -0.15, 0.15).toArray();
  private static final double[] SAMPLE_SIZES =
      new SplittableRandom(2).doubles(PROBE_COUNT, 500, 1500).toArray();
  private static final double[] SDS =
      IntStream.range(0, PROBE_COUNT).mapToDouble(j -> LdpredFixture.getBinSd(getBin(j))).toArray();

  private static int getBin(int probe) {
    return 37 * probe % BIN_COUNT;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130})
  void matchesScalarSampler(int rowCount) {
    assertMatchesScalarSampler(
        LdpredFixture.createBlocks(rowCount), new ChainSampler.Options(1, false));
    assertMatchesScalarSampler(
        LdpredFixture.createBlocks(1, rowCount, 2, 3), new ChainSampler.Options(0.9, true));
  }

  private static void assertMatchesScalarSampler(List<int[]> blocks, ChainSampler.Options options) {
    CorrelationBand band = FIXTURE.computeBand(blocks);
    double[][] correlations = FIXTURE.computeDenseCorrelations(blocks);
    SpikeSlabPrior prior = new SpikeSlabPrior(SDS);
    List<ScalarChain> chains = new ArrayList<>();
    for (int lane = 0; lane < LANE_COUNT; lane++) {
      ScalarChain chain = new ScalarChain(lane, band.getRowCount(), correlations, options);
      prior.setLane(lane, chain.p, chain.slab);
      prior.sparsityThresholds[lane] = (float) chain.sparsityThreshold;
      chains.add(chain);
    }
    LdpredProblem problem = LdpredFixture.createProblem(List.of(band), R, SDS, SAMPLE_SIZES, 1e9);
    GibbsKernel kernel =
        new GibbsKernel(band, problem, prior, VARIATES, options, new SplittableRandom(SEED));

    for (boolean retained : new boolean[] {false, true, true}) {
      kernel.runSweep(retained);
      chains.forEach(chain -> chain.runSweep(retained));
    }

    chains.removeIf(chain -> chain.hasNearTie);
    assertThat(chains).hasSizeGreaterThan(LANE_COUNT / 2);
    GibbsKernel.Extrema extrema = kernel.computeFittedExtrema();
    for (ScalarChain chain : chains) {
      assertThat(extractLane(kernel.posteriorMeanSums, chain.lane))
          .containsExactly(chain.meanSums, within(5e-5));
      assertThat(extractLane(kernel.probabilitySums, chain.lane))
          .containsExactly(chain.probabilitySums, within(2e-4));
      assertThat(extractLane(kernel.sweepSums, chain.lane))
          .containsExactly(chain.sweepSums, within(5e-5));
      double[] fitted = chain.computeFitted();
      assertThat((double) extrema.minima()[chain.lane])
          .isCloseTo(Arrays.stream(fitted).min().orElseThrow(), within(1e-4));
      assertThat((double) extrema.maxima()[chain.lane])
          .isCloseTo(Arrays.stream(fitted).max().orElseThrow(), within(1e-4));
    }
  }

  private static double[] extractLane(float[] values, int lane) {
    return IntStream.range(0, values.length / LANE_COUNT)
        .mapToDouble(row -> values[row * LANE_COUNT + lane])
        .toArray();
  }

  /** The sampler of Privé et al. 2020 in double precision, with a different prior in each lane. */
  private static final class ScalarChain {
    final int lane;
    final double p;
    final SpikeSlabPrior.Slab slab;
    final double sparsityThreshold;
    final double[] meanSums;
    final double[] probabilitySums;
    final double[] sweepSums = new double[SweepStatistics.SIZE / LANE_COUNT];

    /** Whether a decision was within the error of the kernel's approximate logarithm. */
    boolean hasNearTie;

    private final double[] effects;
    private final double[][] correlations;
    private final ChainSampler.Options options;
    private final SplittableRandom random = new SplittableRandom(SEED);

    ScalarChain(int lane, int rowCount, double[][] correlations, ChainSampler.Options options) {
      this.lane = lane;
      this.correlations = correlations;
      this.options = options;
      p = 0.02 + 0.025 * lane;
      double alpha = -1.25 + 0.25 * (lane % 5);
      slab = new SpikeSlabPrior.Slab(alpha, 0.002 / Math.pow(0.05 * 0.05, alpha + 1));
      sparsityThreshold = lane % 3 == 0 ? p : 0;
      effects = new double[rowCount];
      meanSums = new double[rowCount];
      probabilitySums = new double[rowCount];
    }

    void runSweep(boolean retained) {
      Arrays.fill(sweepSums, 0);
      double previousCrossTerm = computeCrossTerm();
      for (int j = 0; j < effects.length; j++) {
        sampleEffect(j, retained);
      }
      sweepSums[SweepStatistics.CROSS_TERM_CHANGE] = computeCrossTerm() - previousCrossTerm;
    }

    private void sampleEffect(int j, boolean retained) {
      long bits = random.nextLong();
      double uniform =
          readVariate(VARIATES.uniform(), bits, 0)
              + (bits >>> 40) * 0x1p-24 / RandomVariateTable.SIZE;
      double priorVariance = slab.variance() * Math.pow(SDS[j] * SDS[j], slab.alpha() + 1);
      double signalToNoise = SAMPLE_SIZES[j] * priorVariance;
      double residual = R[j] - options.shrinkage() * sumNeighbours(effects, j);
      double mean = residual * signalToNoise / (1 + signalToNoise);
      double variance = priorVariance / (1 + signalToNoise);
      double probability =
          1
              / (1
                  + (1 - p)
                      / p
                      * Math.sqrt(1 + signalToNoise)
                      * Math.exp(-mean * mean / (2 * variance)));
      hasNearTie |= isNearTie(probability, uniform) || isNearTie(probability, sparsityThreshold);
      probability = probability < sparsityThreshold ? 0 : probability;
      double proposal = mean + Math.sqrt(variance) * readVariate(VARIATES.normal(), bits, 1);
      boolean rejected = options.forbidsSignChange() && proposal * effects[j] < 0;
      effects[j] = uniform < probability && !rejected ? proposal : 0;
      if (effects[j] != 0) {
        double multiplicity = readVariate(VARIATES.poisson(), bits, 2);
        double square = effects[j] * effects[j];
        sweepSums[SweepStatistics.NONZERO_COUNT]++;
        sweepSums[SweepStatistics.SUM_OF_SQUARES] += square;
        sweepSums[SweepStatistics.BOOTSTRAP_COUNT] += multiplicity;
        sweepSums[SweepStatistics.BOOTSTRAP_BIN_SUM] += multiplicity * getBin(j);
        sweepSums[SweepStatistics.BOOTSTRAP_SQUARES_BY_BIN + getBin(j)] += multiplicity * square;
      }
      if (retained) {
        meanSums[j] += probability * mean;
        probabilitySums[j] += probability;
      }
    }

    private double readVariate(float[] table, long bits, int tableIndex) {
      long shifted = bits >>> (tableIndex * RandomVariateTable.OFFSET_BITS);
      return table[Math.floorMod(shifted, RandomVariateTable.SIZE) + lane];
    }

    private static boolean isNearTie(double first, double second) {
      return Math.abs(Math.log(first / (1 - first) * (1 - second) / second)) < 3e-4;
    }

    /** Returns (Rx)ⱼ − xⱼ. */
    private double sumNeighbours(double[] x, int j) {
      return LdpredFixture.dot(x, correlations[j]) - x[j];
    }

    private double computeCrossTerm() {
      return IntStream.range(0, effects.length)
          .mapToDouble(j -> effects[j] * sumNeighbours(effects, j) / 2)
          .sum();
    }

    double[] computeFitted() {
      return IntStream.range(0, meanSums.length)
          .mapToDouble(j -> meanSums[j] + options.shrinkage() * sumNeighbours(meanSums, j))
          .toArray();
    }
  }
}
