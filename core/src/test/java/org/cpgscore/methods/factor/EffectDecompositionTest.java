package org.cpgscore.methods.factor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EffectDecompositionTest {
  private static final int PROBE_COUNT = 200;
  private static final double[] COMPONENT_EFFECTS = {0.3, -0.2, 0.25};

  private static List<EffectDecomposition.CandidateWeights> computeCandidates(
      DenseFactorModel dense, double[] correlations, double ewasSampleSize) {
    double[] sampleSizes = new double[PROBE_COUNT];
    Arrays.fill(sampleSizes, ewasSampleSize);
    double[] sds = new SplittableRandom(3).doubles(PROBE_COUNT, 0.02, 0.1).toArray();
    return new EffectDecomposition(dense.createModel(), correlations, sampleSizes, ewasSampleSize)
        .computeCandidates(sds);
  }

  private static double[] findWeights(
      List<EffectDecomposition.CandidateWeights> candidates, String label) {
    return DenseFactorModel.toDoubles(
        candidates.stream()
            .filter(candidate -> candidate.label().equals(label))
            .findFirst()
            .orElseThrow()
            .weights());
  }

  /** A very large EWAS is not shrunk, so the weights solve the factor model's equations. */
  @ParameterizedTest
  @ValueSource(ints = {50, 1_000_000})
  void noiseFreeEwasMatchesDenseSolve(int cohortSize) {
    DenseFactorModel dense = new DenseFactorModel(3, PROBE_COUNT, cohortSize);
    double[] common = dense.multiplyLoadings(COMPONENT_EFFECTS);
    // Opposite residuals at probes with equal loadings are orthogonal to the components.
    double[] residuals = Arrays.copyOf(new double[] {0.1, -0.1, -0.15, 0.15}, PROBE_COUNT);
    double[] correlations =
        IntStream.range(0, PROBE_COUNT).mapToDouble(j -> common[j] + residuals[j]).toArray();

    List<EffectDecomposition.CandidateWeights> candidates =
        computeCandidates(dense, correlations, 1e7);

    assertThat(findWeights(candidates, "no single probes"))
        .containsExactly(dense.solve(common), within(1e-5));
    assertThat(findWeights(candidates, "all probes, alone"))
        .containsExactly(dense.solve(residuals), within(1e-5));
    // The four non-zero residuals use four degrees of freedom in the Stein correction.
    double[] corrected =
        IntStream.range(0, PROBE_COUNT)
            .mapToDouble(j -> correlations[j] - common[j] * 4 / cohortSize)
            .toArray();
    assertThat(findWeights(candidates, "all probes"))
        .containsExactly(dense.solve(corrected), within(1e-4));
  }

  @Test
  void sparseCandidateSelectsProbesWithLargeResiduals() {
    DenseFactorModel dense = new DenseFactorModel(3, PROBE_COUNT, 300);
    double[] correlations = dense.multiplyLoadings(COMPONENT_EFFECTS);
    SplittableRandom random = new SplittableRandom(2);
    Arrays.setAll(
        correlations,
        j ->
            correlations[j]
                + 0.01 * random.nextGaussian()
                + (j >= 30 ? 0 : j % 2 == 0 ? 0.1 : -0.1));

    List<EffectDecomposition.CandidateWeights> candidates =
        computeCandidates(dense, correlations, 1e4);

    double[] weights = findWeights(candidates, "top 30 probes, alone");
    assertThat(IntStream.range(0, PROBE_COUNT).filter(j -> weights[j] != 0).toArray())
        .containsExactly(IntStream.range(0, 30).toArray());
    assertThat(candidates)
        .filteredOn(EffectDecomposition.CandidateWeights::complete)
        .extracting(EffectDecomposition.CandidateWeights::label)
        .containsExactly(
            "top 30 probes",
            "all probes",
            "top 30 probes, variable first",
            "all probes, variable first");
  }
}
