package org.cpgscore.methods.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.StudyFixture.CONTEXT;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.methods.StudyFixture;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MethodRunnerTest {

  private static final StudyFixture FIXTURE = new StudyFixture(400, 120, 1);
  private static final MethodRunner RUNNER = new MethodRunner(MethodSettings.DEFAULT);

  private static SummaryStatistics selectEveryNthProbe(int step) {
    return FIXTURE.ewas.selectProbes(Indices.filter(400, probe -> probe % step == 0));
  }

  /** Returns inputs that satisfy every requirement, with regions and blocks of four probes. */
  private static MethodInputs createCompleteInputs() {
    MethodInputs inputs = FIXTURE.createInputs();
    AlignedStudy study = inputs.study();
    var positions = FIXTURE.population.getLayout().manifest().lookUpPositions(study.getProbeIds());
    var groups =
        Optional.of(
            new MethodInputs.ProbeGrouping(
                new Regions(
                    IntStream.range(0, study.getProbeCount()).map(probe -> probe / 4).toArray()),
                "test blocks"));
    return new MethodInputs(
        new AlignedStudy(
            study.target(), study.ewasList(), Optional.empty(), Optional.of(positions)),
        inputs.families(),
        groups,
        groups,
        1);
  }

  @Test
  void registryReturnsMatchingDescriptorsWithDistinctRanks() {
    List<MethodDescriptor> descriptors =
        Arrays.stream(MethodName.values()).map(MethodRegistry::getDescriptor).toList();
    assertThat(descriptors).extracting(MethodDescriptor::name).containsExactly(MethodName.values());
    assertThat(descriptors).extracting(MethodDescriptor::fallbackRank).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource(MethodName.class)
  void methodIsReusableAndItsScoresEqualItsWeightsApplied(MethodName name) {
    MethodInputs inputs = createCompleteInputs();
    ScoringMethod method = MethodRegistry.createMethod(name, MethodSettings.DEFAULT);
    MethodResult first = method.fitCandidates(inputs, CONTEXT);
    MethodResult second = method.fitCandidates(inputs, CONTEXT);
    assertThat(second.candidates()).hasSameSizeAs(first.candidates());
    assertThat(second.untunedCandidate().scores())
        .containsExactly(first.untunedCandidate().scores());
    assertThat(first.description().sentences()).isNotEmpty();

    Cohort target = inputs.study().target();
    double[] weights = first.untunedCandidate().toDenseWeights(target.getProbeCount());
    double[] expected = new double[target.getSampleCount()];
    for (int probe = 0; probe < weights.length; probe++) {
      float[] row = target.matrix().copyRow(probe);
      for (int sample = 0; sample < row.length; sample++) {
        expected[sample] += weights[probe] * row[sample];
      }
    }
    assertThat(Statistics.standardise(first.untunedCandidate().appliedScores()))
        .containsExactly(Statistics.standardise(expected), within(1e-3));
  }

  @Test
  void skipsOptionalMethodAndRejectsRequiredMethodWithUnmetRequirement() {
    List<MethodName> names = List.of(MethodName.T, MethodName.PT);
    MethodRunner.Results results =
        RUNNER.runApplicableMethods(names, FIXTURE.createInputs(), CONTEXT);
    assertThat(results.completed())
        .extracting(MethodResult::getMethodName)
        .containsExactly(MethodName.T);
    assertThat(results.skipped().get(MethodName.PT)).contains(Parameter.MANIFEST.toString());
    assertThatThrownBy(() -> RUNNER.runRequiredMethods(names, FIXTURE.createInputs(), CONTEXT))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(Parameter.MANIFEST.toString());
  }

  @Test
  void targetIndexIsUnionOfEwasProbes() {
    AlignedStudy study =
        FIXTURE
            .createInputs(List.of(selectEveryNthProbe(2), selectEveryNthProbe(5)), Optional.empty())
            .study();
    assertThat(study.getProbeCount()).isEqualTo(200 + 80 - 40);
    for (AlignedEwas ewas : study.ewasList()) {
      assertThat(Indices.gather(study.getProbeIds(), ewas.probeIndices()))
          .isEqualTo(ewas.stats().probeIds());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"T", "LASSO", "FACTOR"})
  void weightsOfOneEwasDoNotDependOnAnother(MethodName name) {
    MethodInputs joint =
        FIXTURE.createInputs(
            List.of(selectEveryNthProbe(5), selectEveryNthProbe(2)), Optional.empty());
    MethodInputs single = FIXTURE.createInputs(List.of(selectEveryNthProbe(2)), Optional.empty());
    double[] expected = new double[joint.study().getProbeCount()];
    Indices.scatter(
        RUNNER.runMethod(name, single, 0, CONTEXT).untunedCandidate().toDenseWeights(200),
        ProbeIds.matchIds(single.study().getProbeIds(), joint.study().getProbeIds()),
        expected);
    assertThat(
            RUNNER
                .runMethod(name, joint, 1, CONTEXT)
                .untunedCandidate()
                .toDenseWeights(expected.length))
        .containsExactly(expected);
  }
}
