package org.cpgscore.qc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatDetectorTest {
  @ParameterizedTest
  @CsvSource({"100, 0, 2", "40, 1, 2", "100, 5, 2", "120, 30, 4", "600, 300, 2"})
  void findsExactlyTheRepeats(int sampleCount, int clusterCount, int clusterSize) {
    int[] individuals =
        IntStream.range(0, sampleCount)
            .map(i -> i < clusterCount * clusterSize ? i % clusterCount : i)
            .toArray();
    int[][] expected =
        IntStream.range(0, clusterCount)
            .mapToObj(k -> Indices.filter(sampleCount, i -> individuals[i] == k))
            .toArray(int[][]::new);
    try (ExecutionContext context = ExecutionContext.create(2)) {
      MethylationMatrix matrix =
          QcFixtures.createMatrix(QcFixtures.simulateBetas(800, individuals, 1));
      Repeats repeats =
          RepeatDetector.findRepeats(
              Cohort.computeMoments(matrix, Scale.BETA, context.executor()), context);
      assertThat(repeats.clusters()).containsExactly(expected);
    }
  }

  @Test
  void mergesClustersWithDeclaredFamilies() {
    List<String> ids = List.of("a", "b", "c", "d", "e");
    Repeats repeats = new Repeats(List.of(new int[] {1, 2}), new double[5], 0.5);
    assertThat(repeats.mergeFamilies(Families.of(ids, new int[] {0, 0, 1, 1, -1}), ids).members())
        .containsExactly(new int[] {0, 1, 2, 3}, new int[] {4});
  }

  @Test
  void dropsRepeatsUnlessTraitVariesWithinClusters() {
    Repeats repeats = new Repeats(List.of(new int[] {0, 1}, new int[] {2, 3}), new double[4], 0.5);
    double[] paired = {-1, 1, -1, 1};
    double[] constant = {-1, -1, 1, 1};
    double[] longitudinal = {-11, -9, 9, 11};
    assertThat(repeats.findRedundantSamples(paired, paired)).isEmpty();
    assertThat(repeats.findRedundantSamples(constant, constant)).containsExactly(1, 3);
    assertThat(repeats.findRedundantSamples(longitudinal, longitudinal)).containsExactly(1, 3);
    // With the individual as a covariate, only the change within it remains.
    assertThat(repeats.findRedundantSamples(longitudinal, paired)).isEmpty();
  }
}
