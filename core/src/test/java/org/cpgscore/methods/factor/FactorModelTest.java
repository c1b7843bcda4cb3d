package org.cpgscore.methods.factor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.linalg.FloatMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FactorModelTest {
  @ParameterizedTest
  @CsvSource({"1, 5", "3, 33", "5, 120"})
  void factorScoreWeightsMatchDenseSolve(int componentCount, int probeCount) {
    DenseFactorModel dense = new DenseFactorModel(componentCount, probeCount, 50);
    SplittableRandom random = new SplittableRandom(2);
    List<double[]> effects =
        List.of(random.doubles(componentCount).toArray(), random.doubles(componentCount).toArray());
    FactorModel model = dense.createModel();

    List<float[]> weights = model.computeFactorScoreWeights(effects);

    assertThat(model.getUniqueVariances()).containsExactly(dense.uniqueVariances, within(1e-6));
    for (int set = 0; set < effects.size(); set++) {
      assertThat(DenseFactorModel.toDoubles(weights.get(set)))
          .containsExactly(dense.solve(dense.multiplyLoadings(effects.get(set))), within(1e-5));
    }
  }

  /** The larger probe counts span one full block of the Gram matrix, and more than two. */
  @ParameterizedTest
  @ValueSource(ints = {20, 2048, 4100})
  void componentEffectsSatisfyWeightedNormalEquations(int probeCount) {
    DenseFactorModel dense = new DenseFactorModel(3, probeCount, 50);
    double[] correlations = dense.multiplyLoadings(new double[] {0.3, -0.2, 0.1});
    SplittableRandom random = new SplittableRandom(2);
    Arrays.setAll(correlations, j -> correlations[j] + 0.1 * random.nextGaussian());

    double[] fitted =
        dense.multiplyLoadings(dense.createModel().estimateComponentEffects(correlations));

    for (double[] row : dense.loadings) {
      double gradient =
          IntStream.range(0, probeCount)
              .mapToDouble(j -> row[j] * (correlations[j] - fitted[j]) / dense.uniqueVariances[j])
              .sum();
      assertThat(gradient / probeCount).isCloseTo(0, within(1e-6));
    }
  }

  @Test
  void uniqueVarianceStaysPositiveForFullyExplainedProbe() {
    FactorModel model = new FactorModel(FloatMatrix.wrap(new float[] {1, 0.5f}, 1, 2), 4);
    assertThat(model.getUniqueVariances()).containsExactly(new double[] {0.02, 1}, within(1e-7));
  }
}
