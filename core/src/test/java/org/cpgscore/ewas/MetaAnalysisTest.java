package org.cpgscore.ewas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.stats.NormalTails;
import org.junit.jupiter.api.Test;

class MetaAnalysisTest {
  /** Probe cg1 has effects 1, 3 and 8 with weights 1, 1 and 1/4; cg2 occurs in one study. */
  private static final List<SummaryStatistics> STUDIES =
      List.of(
          createStudy(List.of("cg1"), new double[] {1}, 1, 100),
          createStudy(List.of("cg2", "cg1"), new double[] {-2, 3}, 1, 400),
          createStudy(List.of("cg1"), new double[] {8}, 2, 400));

  private static SummaryStatistics createStudy(
      List<String> probeIds, double[] effects, double se, double sampleSize) {
    double[] z = Arrays.stream(effects).map(effect -> effect / se).toArray();
    return new SummaryStatistics(
        "study",
        probeIds,
        effects,
        Arrays.stream(effects).map(_ -> se).toArray(),
        z,
        Arrays.stream(z).map(NormalTails::computeLogP).toArray(),
        Arrays.stream(effects).map(_ -> sampleSize).toArray(),
        Optional.empty(),
        Map.of());
  }

  @Test
  void fixedModelUsesInverseVarianceWeights() {
    MetaAnalysis meta = MetaAnalysis.combineStudies(STUDIES, MetaAnalysis.Model.FIXED, 1);
    assertThat(meta.stats().probeIds()).containsExactly("cg1", "cg2");
    assertThat(meta.studyCounts()).containsExactly(3, 1);
    assertThat(meta.stats().n()).containsExactly(900, 400);
    assertThat(meta.stats().effect()).containsExactly(new double[] {8.0 / 3, -2}, within(1e-12));
    assertThat(meta.stats().se()).containsExactly(new double[] {2.0 / 3, 1}, within(1e-12));
    assertThat(meta.stats().z()).containsExactly(new double[] {4, -2}, within(1e-12));
    assertThat(Math.exp(meta.stats().logP()[1])).isCloseTo(0.0455002639, within(1e-9));
  }

  @Test
  void reportsHeterogeneityOnlyForSeveralStudies() {
    MetaAnalysis meta = MetaAnalysis.combineStudies(STUDIES, MetaAnalysis.Model.FIXED, 1);
    // Q = Σwy² − (Σwy)² / Σw = 26 − 16; its upper tail with 2 degrees of freedom is exp(−Q / 2).
    assertThat(meta.q()[0]).isCloseTo(10, within(1e-12));
    assertThat(meta.computeI2(0)).isCloseTo(80, within(1e-10));
    assertThat(meta.computeHeterogeneityP(0)).isCloseTo(Math.exp(-5), within(1e-12));
    assertThat(meta.q()[1]).isNaN();
    assertThat(meta.tau2()[1]).isNaN();
    assertThat(meta.computeI2(1)).isNaN();
    assertThat(meta.computeHeterogeneityP(1)).isNaN();
  }

  @Test
  void randomModelAddsDerSimonianLairdVariance() {
    MetaAnalysis meta = MetaAnalysis.combineStudies(STUDIES, MetaAnalysis.Model.RANDOM, 1);
    // τ² = (Q − 2) / (Σw − Σw² / Σw) = 8 / (4 / 3), so the weights become 1/7, 1/7 and 1/10.
    double totalWeight = 2 / 7.0 + 1 / 10.0;
    assertThat(meta.tau2()[0]).isCloseTo(6, within(1e-12));
    assertThat(meta.stats().effect()[0])
        .isCloseTo((4 / 7.0 + 8 / 10.0) / totalWeight, within(1e-12));
    assertThat(meta.stats().se()[0]).isCloseTo(1 / Math.sqrt(totalWeight), within(1e-12));
  }

  @Test
  void randomModelTruncatesBetweenStudyVarianceAtZero() {
    List<SummaryStatistics> studies =
        List.of(STUDIES.getFirst(), createStudy(List.of("cg1"), new double[] {2}, 1, 100));
    MetaAnalysis meta = MetaAnalysis.combineStudies(studies, MetaAnalysis.Model.RANDOM, 1);
    assertThat(meta.tau2()[0]).isZero();
    assertThat(meta.computeI2(0)).isZero();
    assertThat(meta.stats().se()[0]).isCloseTo(Math.sqrt(0.5), within(1e-12));
  }

  @Test
  void stoufferModelWeightsBySquareRootOfSampleSize() {
    MetaAnalysis meta = MetaAnalysis.combineStudies(STUDIES, MetaAnalysis.Model.Z, 1);
    assertThat(meta.stats().z())
        .containsExactly(new double[] {(10 * 1 + 20 * 3 + 20 * 4) / 30.0, -2}, within(1e-8));
    assertThat(meta.stats().effect()[0]).isNaN();
    assertThat(meta.tau2()[0]).isNaN();
  }

  @Test
  void dropsProbesBelowMinStudyCount() {
    assertThat(MetaAnalysis.combineStudies(STUDIES, MetaAnalysis.Model.FIXED, 2).stats().probeIds())
        .containsExactly("cg1");
  }
}
