package org.cpgscore.cohort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;

class FoldsTest {
  private static final int SAMPLE_COUNT = 103;
  private static final int FOLD_COUNT = 5;

  private final List<String> sampleIds =
      IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "s" + i).toList();

  /** Twenty families of three, followed by singletons. */
  private final int[] familyCodes =
      IntStream.range(0, SAMPLE_COUNT).map(i -> i < 60 ? i / 3 : -1).toArray();

  private final Folds folds =
      Folds.assignFamilies(Families.of(sampleIds, familyCodes), FOLD_COUNT, 1);

  @Test
  void keepsFamiliesTogether() {
    for (int sample = 0; sample < 60; sample++) {
      assertThat(folds.foldIndices()[sample]).isEqualTo(folds.foldIndices()[sample - sample % 3]);
    }
  }

  @Test
  void partitionsSamplesIntoBalancedFolds() {
    List<Integer> allHeldOut = new ArrayList<>();
    for (int fold = 0; fold < FOLD_COUNT; fold++) {
      int[] heldOut = folds.getHeldOutIndices(fold);
      assertThat(heldOut).hasSizeBetween(20, 21);
      assertThat(folds.getTrainingIndices(fold))
          .hasSize(SAMPLE_COUNT - heldOut.length)
          .doesNotContain(heldOut);
      Arrays.stream(heldOut).forEach(allHeldOut::add);
    }
    assertThat(allHeldOut).hasSize(SAMPLE_COUNT).doesNotHaveDuplicates();
  }

  @Test
  void dependsOnSeedButNotOnSampleOrder() {
    int[] permutation = Indices.createPermutation(SAMPLE_COUNT, new SplittableRandom(2));
    Families permuted =
        Families.of(
            Indices.gather(sampleIds, permutation), Indices.gather(familyCodes, permutation));
    int[] expected = Indices.gather(folds.foldIndices(), permutation);
    assertThat(Folds.assignFamilies(permuted, FOLD_COUNT, 1).foldIndices()).isEqualTo(expected);
    assertThat(Folds.assignFamilies(permuted, FOLD_COUNT, 2).foldIndices()).isNotEqualTo(expected);
  }

  @Test
  void limitsFoldCountToFamilyCount() {
    Families families = Families.of(List.of("a", "b", "c"), new int[] {0, 0, -1});
    assertThat(Folds.assignFamilies(families, FOLD_COUNT, 1).count()).isEqualTo(2);
  }
}
