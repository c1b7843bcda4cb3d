package org.cpgscore.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.StudyFixture.CONTEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.Families;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;

/**
 * Candidates are built from known signals, so the correct decision follows from the construction.
 */
class TuningGuardTest {

  private static final int SAMPLE_COUNT = 600;
  private static final Families SINGLETONS =
      Families.createSingletons(IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "s" + i).toList());

  private final Random random = new Random(1);
  private final double[] signal = drawNoise();
  private final double[] component = drawNoise();

  private double[] drawNoise() {
    return DoubleStream.generate(random::nextGaussian).limit(SAMPLE_COUNT).toArray();
  }

  private double[] mix(double signalWeight, double componentWeight, double noiseWeight) {
    double[] noise = drawNoise();
    return IntStream.range(0, SAMPLE_COUNT)
        .mapToDouble(
            i -> signalWeight * signal[i] + componentWeight * component[i] + noiseWeight * noise[i])
        .toArray();
  }

  private CrossValidatedTuner createTuner(
      List<double[]> candidates, double[] trait, double impliedCorrelation) {
    double[] untuned = candidates.getFirst();
    var safeguards =
        new CrossValidatedTuner.Safeguards(
            untuned,
            new LeadingComponents(List.of(component), new double[] {impliedCorrelation}, 2000));
    return new CrossValidatedTuner(
        SelectionRule.STACK,
        new CrossValidatedTuner.Columns(candidates, List.of(), 0, untuned, Optional.of(safeguards)),
        ContinuousOutcome.of("y", trait),
        SINGLETONS,
        1,
        CONTEXT.executor());
  }

  @Test
  void doesNotLearnBatchWhenEwasIsNull() {
    double[] trait = mix(0, 1, 0.7);
    List<double[]> candidates = List.of(drawNoise(), mix(0, 1, 1), mix(0, -1, 1));
    CrossValidatedTuner unguarded =
        new CrossValidatedTuner(
            SelectionRule.STACK,
            candidates,
            candidates.getFirst(),
            ContinuousOutcome.of("y", trait),
            SINGLETONS,
            1,
            CONTEXT.executor());
    assertThat(Statistics.correlation(unguarded.computeOutOfFoldScores(), trait))
        .isGreaterThan(0.5);
    CrossValidatedTuner guarded = createTuner(candidates, trait, 0);
    assertThat(guarded.fitAllSamples().isTuned()).isFalse();
    assertThat(Statistics.correlation(guarded.computeOutOfFoldScores(), trait))
        .isCloseTo(0, within(0.12));
  }

  @Test
  void tunesOnSignalButNotOnBatch() {
    CrossValidatedTuner tuner =
        createTuner(List.of(mix(1, 0, 2), mix(1, 0, 0.5), mix(0, 1, 0.3)), mix(0.6, 1, 0.5), 0);
    CrossValidatedTuner.Fit fit = tuner.fitAllSamples();
    assertThat(fit.confoundedCount()).isOne();
    assertThat(fit.candidateCoefficients()[1]).isPositive();
    assertThat(Statistics.correlation(tuner.computeOutOfFoldScores(), component))
        .isCloseTo(0, within(0.12));
  }

  @Test
  void usesComponentThatEwasImplies() {
    CrossValidatedTuner tuner =
        createTuner(List.of(mix(1, 0, 2), mix(1, 0, 0.5), mix(0, 1, 0.3)), mix(0.6, 1, 0.5), 0.75);
    assertThat(tuner.fitAllSamples().confoundedCount()).isZero();
    assertThat(Statistics.correlation(tuner.computeOutOfFoldScores(), component))
        .isGreaterThan(0.6);
  }

  @Test
  void usesComponentThatCausalProbesLoadOn() {
    CrossValidatedTuner tuner = createTuner(List.of(mix(1, 0, 2), mix(1, 1, 0.3)), mix(1, 1, 1), 0);
    assertThat(tuner.fitAllSamples().confoundedCount()).isZero();
    assertThat(Statistics.correlation(tuner.computeOutOfFoldScores(), component))
        .isGreaterThan(0.55);
  }

  @Test
  void doesNotTuneOnTraitUnrelatedToUntunedScore() {
    double[] otherTrait = drawNoise();
    double[] incidentalCandidate = drawNoise();
    VectorKernels.addScaled(0.25, otherTrait, incidentalCandidate);
    List<double[]> candidates =
        new ArrayList<>(Stream.generate(() -> mix(1, 0, 1)).limit(20).toList());
    candidates.add(incidentalCandidate);
    CrossValidatedTuner tuner = createTuner(candidates, otherTrait, 0);
    assertThat(tuner.fitAllSamples().isTuned()).isFalse();
    assertThat(tuner.computeOutOfFoldScores())
        .containsExactly(Statistics.standardise(candidates.getFirst()));
  }
}
