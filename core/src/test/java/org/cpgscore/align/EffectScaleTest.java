package org.cpgscore.align;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas.EffectUsage;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.junit.jupiter.api.Test;

class EffectScaleTest {
  private static final int PROBE_COUNT = 400;
  private static final List<String> PROBE_IDS =
      IntStream.range(0, PROBE_COUNT).mapToObj(i -> "cg" + (10_000_000 + i)).toList();

  private final Random random = new Random(1);
  private final double[] meanM = createValues(_ -> 2 * random.nextGaussian());
  private final double[] sdM = createValues(_ -> random.nextDouble(0.2, 0.7));
  private final double[] meanBeta = createValues(i -> 1 / (1 + Math.pow(2, -meanM[i])));
  private final double[] sdBeta =
      createValues(i -> sdM[i] * Math.log(2) * meanBeta[i] * (1 - meanBeta[i]));
  private final RunLog log = RunLog.createSilent();

  private static double[] createValues(IntToDoubleFunction value) {
    return IntStream.range(0, PROBE_COUNT).mapToDouble(value).toArray();
  }

  /** Aligns an EWAS of 2,500 samples that states no size, and whose se √N is {@code scaledSe}. */
  private AlignedEwas alignEwas(
      IntToDoubleFunction scaledSe, Scale scale, double sdError, EffectUsage usage) {
    double[] se = createValues(i -> scaledSe.applyAsDouble(i) / 50);
    double[] z = createValues(_ -> random.nextGaussian());
    SummaryStatistics stats =
        new SummaryStatistics(
            "ewas",
            PROBE_IDS,
            createValues(i -> z[i] * se[i]),
            se,
            z,
            Arrays.stream(z).map(NormalTails::computeLogP).toArray(),
            createValues(_ -> Double.NaN),
            Optional.empty(),
            Map.of());
    double[] sd = scale == Scale.M ? sdM : sdBeta;
    Cohort target =
        new Cohort(
            MethylationMatrix.of("target", PROBE_IDS, List.of("a"), new float[PROBE_COUNT][1]),
            scale,
            scale == Scale.M ? meanM : meanBeta,
            createValues(i -> sd[i] * Math.exp(sdError * random.nextGaussian())),
            new int[PROBE_COUNT]);
    return AlignedEwas.alignToTarget(
        new EwasInput(stats, new AlignedEwas.Options(OptionalDouble.empty(), usage)),
        Indices.range(PROBE_COUNT),
        target,
        log);
  }

  @Test
  void keepsEffectsWhenDifferencesBetweenCohortsAttenuateSlope() {
    AlignedEwas ewas = alignEwas(i -> sdBeta[i], Scale.BETA, 0.6, EffectUsage.AUTO);
    assertThat(ewas.scaleSlope()).isLessThan(0.6);
    assertThat(ewas.effectsUsable()).isTrue();
    assertThat(ewas.hasMethylationDifferences()).isTrue();
  }

  @Test
  void detectsOtherScales() {
    assertThat(alignEwas(i -> sdM[i], Scale.BETA, 0.2, EffectUsage.AUTO).effectsUsable()).isFalse();
    assertThat(alignEwas(i -> 1 / sdM[i], Scale.BETA, 0.2, EffectUsage.AUTO).effectsUsable())
        .isFalse();
    assertThat(alignEwas(i -> sdBeta[i], Scale.M, 0.2, EffectUsage.AUTO).effectsUsable()).isFalse();
    assertThat(
            alignEwas(_ -> random.nextDouble(0.9, 1), Scale.M, 0.2, EffectUsage.AUTO)
                .effectsUsable())
        .isFalse();
    assertThat(alignEwas(i -> sdM[i], Scale.M, 0.2, EffectUsage.AUTO).effectsUsable()).isTrue();
  }

  @Test
  void effectsOnTraitAreUsableButAreNotMethylationDifferences() {
    AlignedEwas ewas = alignEwas(i -> 1 / sdBeta[i], Scale.BETA, 0.2, EffectUsage.AUTO);
    assertThat(ewas.effectsUsable()).isTrue();
    assertThat(ewas.hasMethylationDifferences()).isFalse();
  }

  @Test
  void specifiedUsageOverridesCheck() {
    assertThat(
            alignEwas(i -> sdM[i], Scale.BETA, 0.2, EffectUsage.GIVEN).hasMethylationDifferences())
        .isTrue();
    assertThat(
            alignEwas(i -> sdBeta[i], Scale.BETA, 0.2, EffectUsage.STANDARDISED)
                .hasMethylationDifferences())
        .isFalse();
  }

  @Test
  void estimatesSampleSizeFromStandardErrorsOnEitherScale() {
    for (double[] sd : List.of(sdBeta, sdM)) {
      AlignedEwas ewas = alignEwas(i -> sd[i], Scale.BETA, 0.2, EffectUsage.AUTO);
      assertThat(ewas.sampleSizeEstimated()).isTrue();
      assertThat(ewas.getMedianSampleSize()).isCloseTo(2500, withinPercentage(10));
      assertThat(Arrays.stream(ewas.r())).allMatch(Double::isFinite);
    }
    assertThat(log.getInterpretations().get("Sample size of ewas")).contains("estimated");
  }
}
