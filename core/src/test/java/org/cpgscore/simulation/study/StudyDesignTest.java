package org.cpgscore.simulation.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.ewas.ProbeFits;
import org.cpgscore.ewas.VariancePrior;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.regions.Regions;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;

class StudyDesignTest {
  private static final ProbeLayout LAYOUT = ProbeLayout.generate(700, 5);
  private static final SyntheticStudy.SimulatedCohort SAMPLES =
      new SyntheticStudy(LAYOUT, new SyntheticStudy.Architecture.Causal(5, 0.5), 5)
          .simulateCohort("P", 150, 30, 8);
  private static final ParallelExecutor EXECUTOR = new ParallelExecutor(2);
  private static final Cohort COHORT = materialiseCohort(SAMPLES.betas());

  private static Cohort materialiseCohort(MethylationMatrix matrix) {
    float[][] rows =
        IntStream.range(0, matrix.getProbeCount())
            .mapToObj(matrix::copyRow)
            .toArray(float[][]::new);
    return Cohort.computeMoments(
        MethylationMatrix.of("m", matrix.probeIds(), matrix.sampleIds(), rows),
        Scale.BETA,
        EXECUTOR);
  }

  private static TraitSimulator createSimulator(Scenario scenario) {
    Population population =
        new Population(
            COHORT,
            SAMPLES.ancestry(),
            List.of(),
            Optional.empty(),
            Optional.of(
                new MethodInputs.ProbeGrouping(new Regions(LAYOUT.regionLabels()), "regions")),
            Optional.empty());
    return new TraitSimulator(
        population, new TraitSimulator.Options(10, 0.5, List.of(0.1, 0.2, 0.0)), List.of(scenario));
  }

  @Test
  void batchFitsMatchSeparateEwasFits() {
    SplittableRandom random = new SplittableRandom(1);
    int n = COHORT.getSampleCount();
    double[] age = random.doubles(n, 20, 80).toArray();
    double[] noiseTrait = random.doubles(n).toArray();
    List<EwasBatch.SampleSet> sampleSets =
        List.of(
            new EwasBatch.SampleSet(
                Indices.filter(n, i -> i % 3 > 0), List.of(SAMPLES.trait(), noiseTrait)),
            new EwasBatch.SampleSet(Indices.filter(n, i -> i < 41), List.of(SAMPLES.trait())));
    // The second covariate is redundant, like the indicator of a batch without training samples.
    EwasBatch batch = new EwasBatch(COHORT, List.of(age, new double[n]), sampleSets, EXECUTOR);
    int ewasIndex = 0;
    for (EwasBatch.SampleSet sampleSet : sampleSets) {
      for (double[] trait : sampleSet.traits()) {
        DesignMatrix design =
            DesignMatrix.createWithTestedTerm(
                new NumericVariable("y", Indices.gather(trait, sampleSet.sampleIndices())),
                List.of(
                    new NumericVariable("age", Indices.gather(age, sampleSet.sampleIndices()))));
        SummaryStatistics expected =
            EwasAnalysis.runLeastSquares(
                COHORT.matrix().selectSamples(sampleSet.sampleIndices()), design, EXECUTOR);
        ProbeFits fits = ProbeFits.allocate(COHORT.getProbeCount());
        batch.copyFits(ewasIndex++, fits);
        SummaryStatistics actual =
            EwasAnalysis.computeModeratedStatistics(
                "", COHORT.matrix().probeIds(), fits, VariancePrior.estimatePrior(fits), EXECUTOR);
        assertThat(actual.z()).containsExactly(expected.z(), within(1e-4));
        assertThat(actual.effect()).containsExactly(expected.effect(), within(1e-6));
        assertThat(actual.logP()).containsExactly(expected.logP(), within(1e-3));
      }
    }
  }

  @Test
  void skipsProbeThatIsConstantInTrainingSamples() {
    float[][] rows = {{.2f, .2f, .2f, .2f, .2f, .9f}, {.1f, .3f, .2f, .5f, .4f, .9f}};
    MethylationMatrix matrix =
        MethylationMatrix.of("m", List.of("a", "b"), List.of("1", "2", "3", "4", "5", "6"), rows);
    EwasBatch.SampleSet firstFiveSamples =
        new EwasBatch.SampleSet(Indices.range(5), List.of(new double[] {1, 2, 3, 4, 5, 6}));
    ProbeFits fits = ProbeFits.allocate(2);
    new EwasBatch(
            Cohort.computeMoments(matrix, Scale.BETA, EXECUTOR),
            List.of(),
            List.of(firstFiveSamples),
            EXECUTOR)
        .copyFits(0, fits);
    assertThat(fits.effect()[0]).isNaN();
    assertThat(fits.effect()[1]).isCloseTo(0.08, within(1e-6));
  }

  @Test
  void drawsRequestedFractionOfCausalProbesFromDistinctRegions() {
    int[][] members = LAYOUT.getProbeIndicesByRegion();
    for (double fractionInRegions : new double[] {0, 0.3, 0.7, 1}) {
      Scenario scenario = new Scenario(false, 0.5, fractionInRegions, 100);
      TraitSimulator simulator = createSimulator(scenario);
      for (long seed = 0; seed < 30; seed++) {
        int[] regions =
            Indices.gather(LAYOUT.regionLabels(), simulator.drawCausalProbes(scenario, seed));
        assertThat(regions).hasSize(10).doesNotHaveDuplicates();
        assertThat(Arrays.stream(regions).filter(r -> members[r].length > 1))
            .hasSize((int) Math.round(10 * fractionInRegions));
      }
    }
  }

  @Test
  void methylationAndAncestryExplainRequestedVariance() {
    double[] ancestryOffsets =
        Indices.gather(new double[] {0.1, 0.2, 0}, SAMPLES.ancestry().codes());
    for (boolean ancestry : new boolean[] {false, true}) {
      Scenario scenario = new Scenario(ancestry, 0.3, 0.7, 100);
      TraitSimulator simulator = createSimulator(scenario);
      double r2Sum = 0;
      for (long seed = 0; seed < 300; seed++) {
        TraitSimulator.Trait trait = simulator.simulateTrait(scenario, seed);
        double[] signal = trait.liability();
        VectorKernels.addScaled(ancestry ? 1 : 0, ancestryOffsets, signal);
        r2Sum += Math.pow(Statistics.correlation(signal, trait.values()), 2);
      }
      assertThat(r2Sum / 300).isCloseTo(0.3, within(0.012));
    }
  }

  @Test
  void rejectsTrainingSizeThatLeavesTooFewTestSamples() {
    assertThatThrownBy(() ->
            SampleSplitter.createSplitter(SAMPLES.ancestry(), 0, 141, 35, RunLog.createSilent()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("150", "141", Parameter.TRAIN_GROUP.toString());
  }

  @Test
  void rejectsCausalProbesInRegionsWhenAllProbesAreSingletons() {
    Population population =
        new Population(
            COHORT,
            SAMPLES.ancestry(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    TraitSimulator.Options options = new TraitSimulator.Options(10, 0.5, List.of());
    List<Scenario> scenarios = List.of(new Scenario(false, 0.5, 0.7, 100));
    assertThatThrownBy(() -> new TraitSimulator(population, options, scenarios))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(
            Parameter.CAUSAL.withValue(10), Parameter.IN_REGIONS.withValue(0.7));
  }

  @Test
  void trainingAndTestSamplesAreDisjoint() {
    SampleSplitter splitter =
        SampleSplitter.createSplitter(SAMPLES.ancestry(), 0, 110, 35, RunLog.createSilent());
    assertThat(splitter.testSizes()).containsExactly(35, 30, 0);
    SampleSplitter.Split split = splitter.drawSplit(new SplittableRandom(1));
    int[] trainingIndices =
        Indices.gather(splitter.getTrainingPool(), split.getTrainingIndices(110));
    assertThat(split.testIndices())
        .hasSize(65)
        .doesNotHaveDuplicates()
        .doesNotContain(trainingIndices);
    assertThat(splitter.drawSplit(new SplittableRandom(2)).getTrainingIndices(110))
        .isNotEqualTo(split.getTrainingIndices(110));
    assertThat(SampleSplitter.getDefaultTrainingSize(898)).isEqualTo(762);
  }
}
