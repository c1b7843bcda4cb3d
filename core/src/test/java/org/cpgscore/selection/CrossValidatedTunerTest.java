package org.cpgscore.selection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

class CrossValidatedTunerTest {
  private static final int SAMPLE_COUNT = 80;
  private static final List<String> IDS =
      IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "s" + i).toList();
  private static final Families PAIRS =
      Families.of(IDS, IntStream.range(0, SAMPLE_COUNT).map(i -> i / 2).toArray());
  private static final ParallelExecutor EXECUTOR = new ParallelExecutor(1);

  private static double[] drawNoise(Random random) {
    return IntStream.range(0, SAMPLE_COUNT).mapToDouble(_ -> random.nextGaussian()).toArray();
  }

  private static double[] addScaled(double[] a, double factor, double[] b) {
    return IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> a[i] + factor * b[i]).toArray();
  }

  private static CrossValidatedTuner createTuner(
      SelectionRule rule, List<double[]> scores, double[] y, double[] covariate) {
    Outcome outcome =
        new ContinuousOutcome(
            "y",
            y,
            new CompleteCases(
                Indices.range(SAMPLE_COUNT),
                List.of(new NumericVariable("c", covariate)),
                Optional.empty()));
    return new CrossValidatedTuner(rule, scores, scores.getFirst(), outcome, PAIRS, 1, EXECUTOR);
  }

  @Property(seed = "1", tries = 40)
  void traitOfSampleDoesNotAffectScoresOfItsFamily(
      @ForAll SelectionRule rule,
      @ForAll long seed,
      @ForAll @IntRange(max = SAMPLE_COUNT - 1) int sample) {
    Random random = new Random(seed);
    double[] y = drawNoise(random);
    double[] covariate = drawNoise(random);
    List<double[]> scores =
        IntStream.range(0, 12).mapToObj(_ -> addScaled(drawNoise(random), 0.3, y)).toList();
    double[] before = createTuner(rule, scores, y, covariate).computeOutOfFoldScores();
    double[] changed = y.clone();
    changed[sample] += 1000;
    double[] after = createTuner(rule, scores, changed, covariate).computeOutOfFoldScores();
    assertThat(after[sample]).isEqualTo(before[sample]);
    assertThat(after[sample ^ 1]).isEqualTo(before[sample ^ 1]);
    assertThat(rule == SelectionRule.BEST || !Arrays.equals(after, before)).isTrue();
  }

  @Example
  void ignoresCandidateCollinearWithCovariate() {
    Random random = new Random(4);
    double[] signal = drawNoise(random);
    double[] covariate = drawNoise(random);
    double[] y = addScaled(signal, 5, covariate);
    List<double[]> scores =
        List.of(addScaled(covariate, 0, signal), addScaled(signal, 0.5, drawNoise(random)));
    for (SelectionRule rule : SelectionRule.values()) {
      double[] coefficients = createTuner(rule, scores, y, covariate).computeCoefficients();
      assertThat(coefficients[0]).isZero();
      assertThat(coefficients[1]).isPositive();
    }
  }

  @Example
  void stackOutperformsBestCandidateOnAdditiveTrait() {
    Random random = new Random(5);
    List<double[]> scores =
        new ArrayList<>(List.of(drawNoise(random), drawNoise(random), drawNoise(random)));
    double[] y = addScaled(scores.get(0), 1, scores.get(1));
    assertThat(
            Statistics.correlation(
                createTuner(SelectionRule.STACK, scores, y, drawNoise(random))
                    .computeOutOfFoldScores(),
                y))
        .isGreaterThan(0.98);
    assertThat(
            Statistics.correlation(
                createTuner(SelectionRule.BEST, scores, y, drawNoise(random))
                    .computeOutOfFoldScores(),
                y))
        .isLessThan(0.85);
  }

  @Example
  void permutationTestKeepsNominalLevelAmongTwins() {
    int rejectionCount = 0;
    for (int study = 0; study < 400; study++) {
      Random random = new Random(study * 7919L);
      int[] twin = IntStream.range(0, SAMPLE_COUNT).map(i -> i & ~1).toArray();
      List<double[]> scores =
          IntStream.range(0, 8).mapToObj(_ -> Indices.gather(drawNoise(random), twin)).toList();
      rejectionCount +=
          createTuner(
                          SelectionRule.STACK,
                          scores,
                          Indices.gather(drawNoise(random), twin),
                          drawNoise(random))
                      .computePermutationP(39, EXECUTOR)
                  <= 0.05
              ? 1
              : 0;
    }
    assertThat(rejectionCount).isBetween(9, 33);
  }
}
