package org.cpgscore.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndicesTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 1000})
  void argsortMatchesStableComparisonSort(int length) {
    double[] tiedKeys = {
      0.0,
      -0.0,
      1,
      -1,
      Double.MIN_VALUE,
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY,
      Double.NaN
    };
    double[] keys = new double[length];
    Arrays.setAll(
        keys,
        _ ->
            random.nextBoolean()
                ? random.nextGaussian()
                : tiedKeys[random.nextInt(tiedKeys.length)]);
    List<Integer> expected =
        IntStream.range(0, length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> keys[i] == 0 ? 0 : keys[i]))
            .toList();
    assertThat(Arrays.stream(Indices.argsort(keys))).containsExactlyElementsOf(expected);
  }

  @Test
  void argsortOrdersIdsLexicographically() {
    assertThat(Indices.argsort(List.of("s2", "s10", "S3", "s10"))).containsExactly(2, 1, 3, 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 100, 2000})
  void findLargestMatchesFullSort(int maxCount) {
    float[] values = new float[1000];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(200);
    }
    List<Integer> expected =
        IntStream.range(0, values.length)
            .filter(i -> values[i] > 50)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -values[i]))
            .limit(maxCount)
            .toList();
    assertThat(Arrays.stream(Indices.findLargest(values, 50, maxCount)))
        .containsExactlyElementsOf(expected);
  }

  @Test
  void groupByLabelSkipsNegativeLabelsAndKeepsEmptyGroups() {
    assertThat(Indices.groupByLabel(new int[] {2, -1, 0, 2, 0}))
        .isDeepEqualTo(new int[][] {{2, 4}, {}, {0, 3}});
    assertThat(Indices.groupByLabel(new int[] {-5})).isEmpty();
  }

  @Test
  void scatterInvertsGather() {
    double[] values = random.doubles(50).toArray();
    int[] permutation = Indices.createPermutation(values.length, random);
    double[] permuted = Indices.gather(values, permutation);
    double[] restored = new double[values.length];
    Indices.scatter(permuted, permutation, restored);
    assertThat(permuted).isNotEqualTo(values);
    assertThat(restored).containsExactly(values);
  }
}
