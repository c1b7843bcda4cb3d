package org.cpgscore.ewas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.RegularizedBeta;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.junit.jupiter.api.Test;

class StudyPairTest {
  private static final int PROBE_COUNT = 1000;

  private final Random random = new Random(1);
  private final double[] sd = createValues(_ -> random.nextDouble(0.02, 0.1));
  private final double[] loadings = createValues(_ -> 0.55 * random.nextGaussian());
  private final double[] correlations =
      createValues(i -> i < 60 ? 0.15 * random.nextGaussian() : 0);

  private static double[] createValues(IntToDoubleFunction value) {
    return IntStream.range(0, PROBE_COUNT).mapToDouble(value).toArray();
  }

  private static SummaryStatistics createStudy(double[] effect, double[] se, double n) {
    double[] z = createValues(i -> effect[i] / se[i]);
    return new SummaryStatistics(
        "study",
        IntStream.range(0, PROBE_COUNT).mapToObj(i -> "cg" + (10_000_000 + i)).toList(),
        effect,
        se,
        z,
        createValues(i -> NormalTails.computeLogP(z[i])),
        createValues(_ -> n),
        Optional.empty(),
        Map.of());
  }

  /** Draws a study whose errors share a genome-wide factor, with true effects × {@code signal}. */
  private SummaryStatistics drawStudy(int n, double signal) {
    double factor = random.nextGaussian();
    double[] se = createValues(i -> sd[i] / Math.sqrt(n));
    return createStudy(
        createValues(i ->
            signal * correlations[i] * sd[i]
                + se[i] * (factor * loadings[i] + 0.83 * random.nextGaussian())),
        se,
        n);
  }

  private static SummaryStatistics transformValues(
      SummaryStatistics study, DoubleUnaryOperator transform) {
    return createStudy(
        Arrays.stream(study.effect()).map(transform).toArray(),
        Arrays.stream(study.se()).map(transform).map(Math::abs).toArray(),
        study.n()[0]);
  }

  private static SummaryStatistics removeSizes(SummaryStatistics study) {
    return study.withSampleSizes(createValues(_ -> Double.NaN));
  }

  private static SummaryStatistics selectTopHits(SummaryStatistics study, int count) {
    return study.selectProbes(Arrays.copyOf(Indices.argsort(study.logP()), count));
  }

  private static StudyPair createPair(SummaryStatistics first, SummaryStatistics second) {
    return new StudyPair(
        StudyPair.Study.describeStudy(first, first.getProbeCount() < PROBE_COUNT),
        StudyPair.Study.describeStudy(second, second.getProbeCount() < PROBE_COUNT));
  }

  private static boolean hasConflict(SummaryStatistics first, SummaryStatistics second) {
    StudyPair pair = createPair(first, second);
    return pair.isDuplicate() || pair.hasOppositeSigns() || pair.hasDifferentUnits();
  }

  @Test
  void acceptsNullHeterogeneousAndUnequalStudies() {
    for (int replicate = 0; replicate < 40; replicate++) {
      assertThat(hasConflict(drawStudy(500, 0), drawStudy(500, 0))).isFalse();
      assertThat(hasConflict(drawStudy(1000, 1), drawStudy(1000, 0.3))).isFalse();
      assertThat(hasConflict(drawStudy(1000, 1), drawStudy(1000, 0))).isFalse();
      assertThat(hasConflict(removeSizes(drawStudy(100, 1)), removeSizes(drawStudy(10_000, 1))))
          .isFalse();
      assertThat(
              hasConflict(
                  selectTopHits(drawStudy(1000, 1), 40), selectTopHits(drawStudy(1000, 1), 40)))
          .isFalse();
    }
  }

  @Test
  void detectsOppositeCoding() {
    assertThat(createPair(drawStudy(300, -1), drawStudy(2000, 1)).hasOppositeSigns()).isTrue();
    assertThat(
            createPair(
                    selectTopHits(drawStudy(1000, -1), 30), selectTopHits(drawStudy(1000, 1), 30))
                .hasOppositeSigns())
        .isTrue();
  }

  @Test
  void detectsUnitsWithOrWithoutSampleSizes() {
    for (double multiplier : new double[] {0.1, 0.25, 4, 100}) {
      SummaryStatistics first = drawStudy(1000, 1);
      SummaryStatistics second = transformValues(drawStudy(1000, 1), value -> multiplier * value);
      assertThat(createPair(first, second).hasDifferentUnits()).isTrue();
      assertThat(createPair(removeSizes(first), removeSizes(second)).hasDifferentUnits()).isTrue();
    }
  }

  @Test
  void detectsRoundedReorderedOrNegatedSubset() {
    SummaryStatistics study = drawStudy(1000, 1);
    for (double multiplier : new double[] {1e3, 1e4}) {
      SummaryStatistics rounded =
          transformValues(study, value -> Math.ceil(value * multiplier - 0.5) / multiplier);
      assertThat(createPair(study, rounded).isDuplicate()).isTrue();
      assertThat(createPair(selectTopHits(study, 50), selectTopHits(rounded, 30)).isDuplicate())
          .isTrue();
    }
    assertThat(
            createPair(study, selectTopHits(transformValues(study, value -> -value), 5))
                .isDuplicate())
        .isTrue();
  }

  @Test
  void infersSampleSizeOnlyFromPValuesOfTTests() {
    for (int n : new int[] {30, 2000}) {
      SummaryStatistics study = drawStudy(n, 1);
      assertThat(DegreesOfFreedom.inferSampleSize(study)).isNaN();
      double degrees = n - 2;
      Arrays.setAll(
          study.logP(),
          i ->
              Math.log(
                  RegularizedBeta.value(
                      degrees / (degrees + study.z()[i] * study.z()[i]), degrees / 2, 0.5)));
      assertThat(DegreesOfFreedom.inferSampleSize(study)).isCloseTo(n, withinPercentage(4));
    }
  }
}
