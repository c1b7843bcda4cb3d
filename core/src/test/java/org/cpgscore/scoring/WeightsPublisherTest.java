package org.cpgscore.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightsPublisherTest {
  private final Random random = new Random(1);

  private static double getTrueSd(int probe) {
    return 0.2 + 0.1 * (probe % 7);
  }

  private static Cohort computeMoments(MethylationMatrix matrix) {
    try (ParallelExecutor executor = new ParallelExecutor(1)) {
      return Cohort.computeMoments(matrix, Scale.M, executor);
    }
  }

  /** Draws independent M-values with mean 0. */
  private Cohort drawCohort(int probeCount, int sampleCount) {
    float[][] rows = new float[probeCount][sampleCount];
    for (int probe = 0; probe < probeCount; probe++) {
      for (int sample = 0; sample < sampleCount; sample++) {
        rows[probe][sample] = (float) (getTrueSd(probe) * random.nextGaussian());
      }
    }
    return computeMoments(
        MethylationMatrix.of(
            "cohort",
            IntStream.range(0, probeCount).mapToObj(i -> "cg" + (10_000_000 + i)).toList(),
            IntStream.range(0, sampleCount).mapToObj(i -> "s" + i).toList(),
            rows));
  }

  private static Weights fitWeights(Cohort cohort, IntToDoubleFunction getWeight) {
    double[] weights = IntStream.range(0, cohort.getProbeCount()).mapToDouble(getWeight).toArray();
    return new Weights(
        "score",
        cohort.matrix().probeIds(),
        weights,
        cohort.mean(),
        -VectorKernels.dot(weights, cohort.mean()),
        Scale.M,
        Weights.Transform.NONE,
        Map.of());
  }

  private static Weights publishWeights(Cohort cohort, IntToDoubleFunction getWeight) {
    return WeightsPublisher.createPublishableWeights(fitWeights(cohort, getWeight), cohort);
  }

  /** Returns Homer's statistic of each sample, for the means and for the SDs of {@code weights}. */
  private static double[][] computeMembershipStatistics(Weights weights, Cohort cohort) {
    double[][] statistics = new double[2][cohort.getSampleCount()];
    for (int probe = 0; probe < weights.size(); probe++) {
      float[] row = cohort.matrix().copyRow(probe);
      double sd = getTrueSd(probe);
      for (int sample = 0; sample < row.length; sample++) {
        double z = row[sample] / sd;
        statistics[0][sample] += z * weights.mean()[probe] / sd;
        statistics[1][sample] += (z * z - 1) * Math.log(weights.sd()[probe] / sd);
      }
    }
    return statistics;
  }

  private static double computeAuc(double[] members, double[] others) {
    return Arrays.stream(members)
            .map(member -> Arrays.stream(others).filter(other -> other < member).count())
            .sum()
        / members.length
        / others.length;
  }

  @ParameterizedTest
  @CsvSource({"5000, 200, 4", "1000, 10, 60"})
  void momentsDoNotRevealMembership(int probeCount, int sampleCount, int replicateCount) {
    double[] exactAucs = new double[2];
    double[] protectedAucs = new double[2];
    for (int replicate = 0; replicate < replicateCount; replicate++) {
      Cohort members = drawCohort(probeCount, sampleCount);
      Cohort others = drawCohort(probeCount, sampleCount);
      Weights published = publishWeights(members, probe -> 1 / getTrueSd(probe) + probe % 3);
      Weights exact = published.withMoments(members.mean(), members.sd());
      for (Weights weights : List.of(exact, published)) {
        double[][] inside = computeMembershipStatistics(weights, members);
        double[][] outside = computeMembershipStatistics(weights, others);
        double[] aucs = weights.equals(exact) ? exactAucs : protectedAucs;
        Arrays.setAll(aucs, k -> aucs[k] + computeAuc(inside[k], outside[k]) / replicateCount);
      }
    }
    assertThat(Arrays.stream(exactAucs)).allMatch(auc -> auc > 0.95);
    assertThat(Arrays.stream(protectedAucs)).allMatch(auc -> auc < 0.64);
  }

  @Test
  void retainsLeadingMomentsMeanScoreAndTotalVariance() {
    Cohort cohort = drawCohort(3000, 300);
    Weights weights = publishWeights(cohort, probe -> probe < 3 ? 1 : 0.002 * (probe % 5 - 2.5));
    assertThat(weights.mean()).startsWith(Arrays.copyOf(cohort.mean(), 3));
    assertThat(Arrays.copyOf(weights.sd(), 3))
        .containsExactly(Arrays.copyOf(cohort.sd(), 3), within(0.03));
    assertThat(weights.intercept() + VectorKernels.dot(weights.weight(), cohort.mean())).isZero();
    assertThat(weights.intercept() + VectorKernels.dot(weights.weight(), weights.mean()))
        .isCloseTo(0, within(1e-12));
    Weights exact = weights.withMoments(cohort.mean(), cohort.sd());
    assertThat(sumVariance(weights) / sumVariance(exact)).isCloseTo(1, within(0.1));
  }

  private static double sumVariance(Weights weights) {
    return Arrays.stream(CoverageMeasure.VARIANCE.computeContributions(weights)).sum();
  }

  @Test
  void noiseDependsOnTheValuesAndNotOnTheirOrder() {
    Cohort cohort = drawCohort(1000, 30);
    Weights fitted = fitWeights(cohort, probe -> 1 + probe % 3);
    Weights expected = WeightsPublisher.createPublishableWeights(fitted, cohort);
    Cohort shuffled =
        computeMoments(
            cohort
                .matrix()
                .selectProbes(Indices.createPermutation(1000, random))
                .selectSamples(Indices.createPermutation(30, random)));
    Weights actual = WeightsPublisher.createPublishableWeights(fitted, shuffled);
    assertThat(actual.mean()).containsExactly(expected.mean(), within(1e-5));
    assertThat(actual.sd()).containsExactly(expected.sd(), within(1e-5));

    Weights other = publishWeights(drawCohort(1000, 30), probe -> 1 + probe % 3);
    assertThat(Statistics.correlation(expected.mean(), other.mean())).isCloseTo(0, within(0.15));
  }

  /** The covariance of Brownian motion at two times is the smaller time. */
  @Test
  void noisierFileAddsNoInformationToAnother() {
    PrivateNoise noise = new PrivateNoise(drawCohort(10, 10));
    double[] small = new double[20_000];
    double[] large = new double[small.length];
    Arrays.setAll(small, i -> noise.drawNoise("p" + i, 0, 1 / 4.0));
    Arrays.setAll(large, i -> noise.drawNoise("p" + i, 0, 1 / 16.0));
    assertThat(VectorKernels.dot(small, small) / small.length).isCloseTo(3, within(0.15));
    assertThat(VectorKernels.dot(large, large) / small.length).isCloseTo(15, within(0.75));
    assertThat(VectorKernels.dot(small, large) / small.length).isCloseTo(3, within(0.25));
  }
}
