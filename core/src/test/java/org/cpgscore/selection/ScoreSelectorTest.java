package org.cpgscore.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.StudyFixture.CONTEXT;
import static org.cpgscore.methods.StudyFixture.applyWeights;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.StudyFixture;
import org.cpgscore.methods.registry.MethodRunner;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.selection.ScoreSelector.Selection;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;

class ScoreSelectorTest {

  private static final StudyFixture FIXTURE = new StudyFixture(3000, 300, 1);
  private static final MethodInputs INPUTS = FIXTURE.createInputs();
  private static final List<MethodResult> RESULTS = runMethods(INPUTS);

  private static List<MethodResult> runMethods(MethodInputs inputs) {
    return new MethodRunner(MethodSettings.DEFAULT)
        .runRequiredMethods(
            List.of(MethodName.T, MethodName.LASSO, MethodName.FACTOR), inputs, CONTEXT)
        .completed();
  }

  private static Selection selectScores(
      MethodInputs inputs, List<MethodResult> results, double[] trait, int permutationCount) {
    return new ScoreSelector(
            inputs,
            Optional.ofNullable(trait).map(values -> ContinuousOutcome.of("y", values)),
            new ScoreSelector.Options(SelectionRule.STACK, permutationCount),
            CONTEXT)
        .selectScores(results);
  }

  private static FittedScore tuneFinalScore(double[] trait) {
    return selectScores(INPUTS, RESULTS, trait, 0).finalScore();
  }

  private static void assertOutperformsThresholding(Selection selection, double minRatio) {
    assertThat(FIXTURE.computeValidationR2(selection.finalScore().weights()))
        .isGreaterThan(
            minRatio * FIXTURE.computeValidationR2(selection.methodScores().getFirst().weights()));
  }

  @Test
  void stackOutperformsThresholdingAndReportsItsValidationR2() {
    Selection tuned = selectScores(INPUTS, RESULTS, FIXTURE.target.trait(), 0);
    Selection untuned = selectScores(INPUTS, RESULTS, null, 0);
    assertThat(
            Math.pow(
                Statistics.correlation(tuned.finalScore().values(), FIXTURE.target.trait()), 2))
        .isCloseTo(FIXTURE.computeValidationR2(tuned.finalScore().weights()), within(0.1));
    for (Selection selection : List.of(tuned, untuned)) {
      assertOutperformsThresholding(selection, 1.2);
      double[] appliedScores =
          applyWeights(selection.finalScore().weights(), FIXTURE.target.betas());
      assertThat(Statistics.correlation(appliedScores, selection.finalScore().values()))
          .isGreaterThan(0.93);
      assertThat(Statistics.mean(appliedScores)).isCloseTo(0, within(1e-4));
      assertThat(Statistics.sd(appliedScores)).isCloseTo(1, within(1e-4));
    }
  }

  @Test
  void traitOfSampleDoesNotAffectScoresOfItsFold() {
    double[] changedTrait = FIXTURE.target.trait().clone();
    changedTrait[17] += 30;
    double[] before = tuneFinalScore(FIXTURE.target.trait()).values();
    double[] after = tuneFinalScore(changedTrait).values();
    assertThat(after[17]).isEqualTo(before[17]);
    assertThat(Indices.filter(after.length, i -> after[i] != before[i])).hasSize(270);
  }

  @Test
  void refitIsOptInAndSkippedForReversedTrait() {
    double[] reversedTrait = Arrays.stream(FIXTURE.target.trait()).map(y -> -y).toArray();
    Function<double[], String> refitLabel =
        trait ->
            new ScoreSelector(
                    INPUTS,
                    Optional.of(ContinuousOutcome.of("y", trait)),
                    new ScoreSelector.Options(SelectionRule.REFIT, 0),
                    CONTEXT)
                .selectFinalScore(RESULTS)
                .modelLabel();
    assertThat(ScoreSelector.Options.DEFAULT.rule()).isEqualTo(SelectionRule.STACK);
    assertThat(refitLabel.apply(reversedTrait)).doesNotContain("refitted");
    assertThat(refitLabel.apply(FIXTURE.target.trait())).contains("refitted");
  }

  @Test
  void untunedScoreIsIdenticalForAnyTrait() {
    double[] permutedTrait =
        Indices.gather(FIXTURE.target.trait(), Indices.createPermutation(300, new Random(1)));
    FittedScore expected = selectScores(INPUTS, RESULTS, null, 0).finalScore();
    for (double[] trait : List.of(FIXTURE.target.trait(), permutedTrait)) {
      FittedScore untuned = selectScores(INPUTS, RESULTS, trait, 0).untunedScore();
      assertThat(untuned.values()).containsExactly(expected.values());
      assertThat(untuned.weights().weight()).containsExactly(expected.weights().weight());
    }
  }

  @Test
  void scoresEqualAppliedWeightsWithReferenceCohort() {
    MethodInputs inputs =
        FIXTURE.createInputs(
            List.of(FIXTURE.ewas),
            Optional.of(FIXTURE.population.simulateCohort("R", 400).betas()));
    Selection untuned = selectScores(inputs, runMethods(inputs), null, 0);
    assertThat(untuned.finalScore().values())
        .containsExactly(
            applyWeights(untuned.finalScore().weights(), FIXTURE.target.betas()), within(1e-4));
    assertOutperformsThresholding(untuned, 1.2);
  }

  @Test
  void stackOutperformsThresholdingWithTopHitsOnly() {
    SummaryStatistics topHits =
        FIXTURE.ewas.selectProbes(
            Indices.filter(3000, j -> FIXTURE.ewas.logP()[j] < Math.log(0.001)));
    MethodInputs inputs = FIXTURE.createInputs(List.of(topHits), Optional.empty());
    assertThat(inputs.getEwas().topHitsOnly()).isTrue();
    assertOutperformsThresholding(selectScores(inputs, runMethods(inputs), null, 0), 1);
  }

  @Test
  void permutationTestKeepsNominalLevelUnderNull() {
    List<Boolean> isRejected =
        CONTEXT
            .executor()
            .map(
                100,
                seed -> {
                  MethodInputs inputs = new StudyFixture(120, 60, 100 + seed).createInputs();
                  SplittableRandom random = new SplittableRandom(seed);
                  double[] noise =
                      IntStream.range(0, 60).mapToDouble(_ -> random.nextGaussian()).toArray();
                  return selectScores(inputs, runMethods(inputs), noise, 19)
                          .finalScore()
                          .permutationP()
                      <= 0.05;
                });
    // The central 99% of a binomial distribution with 100 trials and probability 0.05.
    assertThat(Collections.frequency(isRejected, true)).isBetween(1, 11);
  }
}
