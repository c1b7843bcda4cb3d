package org.cpgscore.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.runtime.ExecutionContext;
import org.junit.jupiter.api.Test;

class TermScoringTest {
  private static final MethylationMatrix MATRIX =
      MethylationMatrix.of(
          "betas",
          List.of("cg00000001", "cg00000001_TC21", "cg00000002"),
          List.of("a", "b"),
          new float[][] {{0.5f, 0.25f}, {0.75f, 0.125f}, {0.5f, Float.NaN}});

  private static Weights createWeights(String terms, double... weights) {
    double[] means = new double[weights.length];
    Arrays.fill(means, Double.NaN);
    List<String> ids = List.of(terms.replace("@", "cg0000000").split(" "));
    return new Weights(terms, ids, weights, means, 1, Scale.BETA, Weights.Transform.NONE, Map.of());
  }

  private static List<ScoringResult> scoreAll(Map<String, Double> means, Weights... weightSets) {
    Scorer.Options options =
        new Scorer.Options(Optional.of(Scale.BETA), means, Scorer.Fill.MEAN, 0.8);
    try (ExecutionContext context = ExecutionContext.create(3)) {
      return Scorer.scoreAll(List.of(weightSets), MATRIX, options, context);
    }
  }

  @Test
  void squaresObservedAndImputedValues() {
    Weights weights = createWeights("@1 @1_2 @2_2 @3_2", 8, 16, 1, 1);
    assertThat(scoreAll(Map.of("cg00000002", 0.25, "cg00000003", 0.5), weights).getFirst().scores())
        .containsExactly(1 + 4 + 4 + 0.25 + 0.25, 1 + 2 + 1 + 0.0625 + 0.25);
  }

  @Test
  void usesNamedReplicateOrElseTheBaseRow() {
    assertThat(scoreAll(Map.of(), createWeights("@1_TC21", 1), createWeights("@1_BC11", 1)))
        .extracting(ScoringResult::scores)
        .containsExactly(new double[] {1.75, 1.125}, new double[] {1.5, 1.25});
  }

  @Test
  void absentProbeWithZeroWeightNeedsNoMean() {
    assertThat(scoreAll(Map.of(), createWeights("@1 @9", 1, 0)).getFirst().scores())
        .containsExactly(1.5, 1.25);
  }

  @Test
  void measuresCoverageByVarianceIfAllSdsAreKnown() {
    Weights weights = createWeights("@1 @9", 9, 1);
    double[] means = {0.5, 0.5};
    assertThat(
            scoreAll(Map.of(), weights.withMoments(means, new double[] {0.01, Double.NaN}))
                .getFirst()
                .presentWeightFraction())
        .isCloseTo(0.9, within(1e-12));
    assertThatThrownBy(
            () -> scoreAll(Map.of(), weights.withMoments(means, new double[] {0.01, 0.09})))
        .hasMessageContaining("50.0% of the variance");
  }

  @Test
  void givesNaOnlyToTheWeightSetBelowTheCoverageMinimum() {
    assertThat(scoreAll(Map.of(), createWeights("@1 @9", 1, 1), createWeights("@1", 1)))
        .extracting(ScoringResult::scores)
        .containsExactly(new double[] {Double.NaN, Double.NaN}, new double[] {1.5, 1.25});
  }

  @Test
  void rejectsMeansOnAnotherScale() {
    assertThatThrownBy(() -> scoreAll(Map.of("cg00000001", -3.0), createWeights("@1", 1)))
        .hasMessageContaining("means of betas");
  }
}
