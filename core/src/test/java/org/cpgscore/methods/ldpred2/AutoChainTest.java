package org.cpgscore.methods.ldpred2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.BIN_COUNT;
import static org.cpgscore.methods.ldpred2.SpikeSlabPrior.LANE_COUNT;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoChainTest {
  private static final int PROBE_COUNT = 4000;
  private static final int NONZERO_COUNT = 400;
  private static final int LANE = 3;
  private static final double INITIAL_P = 0.1;

  /** h² / (m p) for the fixture's initial h². */
  private static final double INITIAL_VARIANCE = 0.3 / (PROBE_COUNT * INITIAL_P);

  private static final double SHRINKAGE = 0.9;
  private static final double CROSS_TERM_CHANGE = 0.01;

  private final double[] sds =
      IntStream.range(0, PROBE_COUNT)
          .mapToDouble(j -> LdpredFixture.getBinSd(j % BIN_COUNT))
          .toArray();
  private final SpikeSlabPrior prior = new SpikeSlabPrior(sds);

  private AutoChain createChain(boolean estimatesAlpha, int sweepCount) {
    LdpredProblem problem =
        LdpredFixture.createProblem(
            List.of(), new double[PROBE_COUNT], sds, new double[PROBE_COUNT], 1e9);
    return new AutoChain(
        problem, INITIAL_P, SHRINKAGE, estimatesAlpha, sweepCount, new SplittableRandom(1));
  }

  /** Samples the non-zero effects, which belong to the first probes. */
  private double[] simulateEffects(double alpha, double variance) {
    SplittableRandom random = new SplittableRandom(2);
    return IntStream.range(0, NONZERO_COUNT)
        .mapToDouble(
            j -> Math.sqrt(variance * Math.pow(sds[j] * sds[j], alpha + 1)) * random.nextGaussian())
        .toArray();
  }

  /** Returns the statistics of a sweep whose bootstrap sample contains each effect once. */
  private static SweepStatistics summariseEffects(double[] effects) {
    float[] sums = new float[SweepStatistics.SIZE];
    for (int j = 0; j < effects.length; j++) {
      int bin = j % BIN_COUNT;
      float square = (float) (effects[j] * effects[j]);
      sums[SweepStatistics.NONZERO_COUNT * LANE_COUNT + LANE]++;
      sums[SweepStatistics.SUM_OF_SQUARES * LANE_COUNT + LANE] += square;
      sums[SweepStatistics.BOOTSTRAP_COUNT * LANE_COUNT + LANE]++;
      sums[SweepStatistics.BOOTSTRAP_BIN_SUM * LANE_COUNT + LANE] += bin;
      sums[(SweepStatistics.BOOTSTRAP_SQUARES_BY_BIN + bin) * LANE_COUNT + LANE] += square;
    }
    sums[SweepStatistics.CROSS_TERM_CHANGE * LANE_COUNT + LANE] = (float) CROSS_TERM_CHANGE;
    SweepStatistics statistics = new SweepStatistics();
    statistics.addBandSums(sums);
    return statistics;
  }

  /** Maximises the normal likelihood over a grid of α, with σ² at its constrained optimum. */
  private SpikeSlabPrior.Slab searchGrid(double[] effects) {
    SpikeSlabPrior.Slab best = new SpikeSlabPrior.Slab(Double.NaN, Double.NaN);
    double minDeviance = Double.POSITIVE_INFINITY;
    for (int step = 0; step <= 2000; step++) {
      double alpha = -1.5 + 0.001 * step;
      double sumOfSquares = 0;
      double sumOfLogScales = 0;
      for (int j = 0; j < effects.length; j++) {
        double scale = Math.pow(sds[j] * sds[j], alpha + 1);
        sumOfSquares += effects[j] * effects[j] / scale;
        sumOfLogScales += Math.log(scale);
      }
      double variance =
          Math.clamp(sumOfSquares / effects.length, INITIAL_VARIANCE / 2, INITIAL_VARIANCE * 2);
      double deviance =
          sumOfLogScales + effects.length * Math.log(variance) + sumOfSquares / variance;
      if (deviance < minDeviance) {
        minDeviance = deviance;
        best = new SpikeSlabPrior.Slab(alpha, variance);
      }
    }
    return best;
  }

  /** The cases are an interior optimum and each of the bounds on σ² and α. */
  @ParameterizedTest
  @CsvSource({"-0.5, 1", "-1, 50", "-1, 0.02", "-2, 1", "1, 1"})
  void slabMaximisesConstrainedLikelihood(double alpha, double varianceRatio) {
    double[] effects = simulateEffects(alpha, varianceRatio * INITIAL_VARIANCE);
    AutoChain chain = createChain(true, 1);

    chain.updateHyperparameters(0, summariseEffects(effects), prior, LANE);

    SpikeSlabPrior.Slab expected = searchGrid(effects);
    assertThat(chain.createDiagnostics(1, true).alpha()[0])
        .isCloseTo(expected.alpha(), within(1e-3));
    int bin = BIN_COUNT / 2;
    double expectedSd =
        Math.sqrt(expected.variance() * Math.pow(sds[bin] * sds[bin], expected.alpha() + 1));
    assertThat(prior.slabSds[bin * LANE_COUNT + LANE] / expectedSd).isCloseTo(1, within(3e-3));
  }

  @Test
  void samplesPFromBetaPosteriorAndAccumulatesH2() {
    int sweepCount = 2000;
    double[] effects = simulateEffects(-1, INITIAL_VARIANCE);
    SweepStatistics statistics = summariseEffects(effects);
    AutoChain chain = createChain(false, sweepCount + 1);

    for (int sweep = 0; sweep < sweepCount; sweep++) {
      chain.updateHyperparameters(sweep, statistics, prior, LANE);
    }

    LdpredDiagnostics.Chain diagnostics = chain.createDiagnostics(1, true);
    // The fixture's mean LD score of 2 halves the counts.
    double expectedMean = (1 + NONZERO_COUNT / 2.0) / (2 + PROBE_COUNT / 2.0);
    double expectedVariance = expectedMean * (1 - expectedMean) / (3 + PROBE_COUNT / 2.0);
    double[] p = Arrays.copyOf(diagnostics.p(), sweepCount);
    assertThat(Arrays.stream(p).sum() / sweepCount).isCloseTo(expectedMean, within(5e-4));
    assertThat(Arrays.stream(p).map(x -> Math.pow(x - expectedMean, 2)).sum() / sweepCount)
        .isCloseTo(expectedVariance, within(0.15 * expectedVariance));
    double h2 =
        LdpredFixture.dot(effects, effects) + 2 * SHRINKAGE * sweepCount * CROSS_TERM_CHANGE;
    assertThat(diagnostics.h2()[sweepCount - 1]).isCloseTo(h2, within(1e-5));
    assertThat((double) prior.slabSds[LANE])
        .isCloseTo(Math.sqrt(h2 / (PROBE_COUNT * p[sweepCount - 1])), within(1e-6));
    assertThat(diagnostics.h2()[sweepCount]).isNaN();
  }
}
