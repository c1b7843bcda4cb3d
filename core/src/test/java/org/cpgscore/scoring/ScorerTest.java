package org.cpgscore.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;

class ScorerTest {

  private static final int PROBE_COUNT = 5000;
  private static final int SAMPLE_COUNT = 7;
  private static final List<String> PROBE_IDS =
      IntStream.range(0, PROBE_COUNT).mapToObj("cg%08d"::formatted).toList();

  private final Random random = new Random(1);
  private final float[][] rows = new float[PROBE_COUNT][SAMPLE_COUNT];
  private final MethylationMatrix matrix =
      MethylationMatrix.of(
          "betas",
          PROBE_IDS,
          IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "s" + i).toList(),
          rows);

  ScorerTest() {
    for (float[] row : rows) {
      for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        row[sample] = random.nextInt(50) == 0 ? Float.NaN : random.nextFloat();
      }
    }
  }

  private Weights drawWeights(String name, List<String> probeIds) {
    return new Weights(
        name,
        probeIds,
        random.doubles(probeIds.size(), -1, 1).toArray(),
        random.doubles(probeIds.size()).toArray(),
        2,
        Scale.BETA,
        Weights.Transform.NONE,
        Map.of());
  }

  @Test
  void scoresEachWeightSetAsIfItWereAlone() {
    List<Weights> weightSets =
        IntStream.of(4500, 30, 2049)
            .mapToObj(size ->
                drawWeights(
                    "w" + size,
                    Indices.gather(PROBE_IDS, Indices.createPermutation(PROBE_COUNT, random))
                        .subList(0, size)))
            .toList();
    try (ExecutionContext context = ExecutionContext.create(3)) {
      List<ScoringResult> results =
          Scorer.scoreAll(weightSets, matrix, Scorer.Options.DEFAULT, context);
      for (int i = 0; i < weightSets.size(); i++) {
        Weights weights = weightSets.get(i);
        double[] expected = new double[SAMPLE_COUNT];
        Arrays.fill(expected, weights.intercept());
        for (int j = 0; j < weights.size(); j++) {
          float[] row = rows[Integer.parseInt(weights.probes().get(j).substring(2))];
          for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            expected[sample] +=
                weights.weight()[j] * (Float.isNaN(row[sample]) ? weights.mean()[j] : row[sample]);
          }
        }
        assertThat(results.get(i).scores())
            .containsExactly(expected, within(1e-9))
            .containsExactly(
                Scorer.computeScores(weights, matrix, Scorer.Options.DEFAULT, context).scores());
      }
    }
  }

  @Test
  void rejectsWeightsWithInsufficientCoverage() {
    Weights weights = drawWeights("clock", List.of("cg99999998", "cg99999999"));
    try (ExecutionContext context = ExecutionContext.create(1)) {
      assertThatThrownBy(
              () -> Scorer.computeScores(weights, matrix, Scorer.Options.DEFAULT, context))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll("clock", "cg99999998", Parameter.MIN_COVERAGE.toString());
    }
  }
}
