package org.cpgscore.qc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.align.EwasInput;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.simulation.synthetic.SyntheticStudy.Architecture;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OverlapCheckTest {
  private static final int TARGET_SIZE = 250;
  private final ExecutionContext context = ExecutionContext.create();

  @AfterEach
  void closeContext() {
    context.close();
  }

  static List<Architecture> listArchitectures() {
    return List.of(
        new Architecture.Causal(20, 0.4),
        new Architecture.Exposure(0.3, 0.05),
        new Architecture.Exposure(1, 0.03));
  }

  private OverlapResult checkOverlap(
      SummaryStatistics ewas, SyntheticStudy.SimulatedCohort cohort, int sign) {
    int[] sampleIndices = Indices.range(TARGET_SIZE);
    Cohort target =
        Cohort.computeMoments(
            cohort.betas().selectSamples(sampleIndices), Scale.BETA, context.executor());
    AlignedStudy study =
        AlignedStudy.align(
            List.of(new EwasInput(ewas, AlignedEwas.Options.DEFAULT)),
            target,
            Optional.empty(),
            Optional.empty(),
            RunLog.createSilent());
    return OverlapCheck.checkOverlap(
        study,
        ContinuousOutcome.of(
            "y", Arrays.stream(cohort.trait(), 0, TARGET_SIZE).map(y -> sign * y).toArray()),
        context);
  }

  @ParameterizedTest
  @MethodSource("listArchitectures")
  void detectsEwasSamplesButNotIndependentSamples(Architecture architecture) {
    SyntheticStudy study = new SyntheticStudy(ProbeLayout.generate(2000, 1), architecture, 1);
    SyntheticStudy.SimulatedCohort discovery = study.simulateCohort("D", 800);
    SummaryStatistics ewas = SyntheticStudy.runEwas(discovery, context.executor());
    assertThat(checkOverlap(ewas, study.simulateCohort("S", TARGET_SIZE), 1).classify())
        .isIn(OverlapResult.Finding.NOT_FOUND, OverlapResult.Finding.INCONCLUSIVE);

    assertThat(checkOverlap(ewas, discovery, 1).classify())
        .isEqualTo(OverlapResult.Finding.SUSPECTED);
    assertThat(checkOverlap(ewas, discovery, -1).classify())
        .isEqualTo(OverlapResult.Finding.SUSPECTED);
  }

  @Test
  void skipsEwasOfTopHits() {
    SyntheticStudy.SimulatedCohort cohort =
        new SyntheticStudy(ProbeLayout.generate(600, 1), new Architecture.Exposure(1, 0.3), 1)
            .simulateCohort("D", TARGET_SIZE);
    SummaryStatistics ewas = SyntheticStudy.runEwas(cohort, context.executor());
    SummaryStatistics hits =
        ewas.selectProbes(
            IntStream.range(0, ewas.getProbeCount())
                .filter(i -> Math.abs(ewas.z()[i]) > 2)
                .toArray());
    assertThat(checkOverlap(hits, cohort, 1).describeFinding()).contains("not checked", "top hits");
  }
}
