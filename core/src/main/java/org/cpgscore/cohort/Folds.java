package org.cpgscore.cohort;

import java.util.Comparator;
import java.util.List;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/**
 * A partition of samples into cross-validation folds of nearly equal size that never splits a
 * family. It depends only on the seed and the sample IDs, not on the trait or the sample order.
 *
 * @param foldIndices each sample's fold, from 0 to {@code count - 1}
 */
public record Folds(int count, int[] foldIndices) {

  /**
   * Assigns {@code families} to {@code requestedCount} folds, or to one fold each if there are
   * fewer families.
   */
  public static Folds assignFamilies(Families families, int requestedCount, long seed) {
    List<int[]> shuffledFamilies =
        Indices.gather(
            families.members(),
            Indices.createPermutation(
                families.members().size(),
                RandomStreams.createStream(seed, "folds", requestedCount)));
    int foldCount = Math.min(requestedCount, shuffledFamilies.size());
    int[] foldIndices = new int[families.sampleCount()];
    int[] foldSizes = new int[foldCount];
    for (int[] family :
        shuffledFamilies.stream()
            .sorted(Comparator.comparingInt(members -> -members.length))
            .toList()) {
      int smallestFold = 0;
      for (int fold = 1; fold < foldCount; fold++) {
        smallestFold = foldSizes[fold] < foldSizes[smallestFold] ? fold : smallestFold;
      }
      foldSizes[smallestFold] += family.length;
      for (int sample : family) {
        foldIndices[sample] = smallestFold;
      }
    }
    return new Folds(foldCount, foldIndices);
  }

  /** Returns the ascending indices of the samples in {@code fold}. */
  public int[] getHeldOutIndices(int fold) {
    return Indices.filter(foldIndices.length, sample -> foldIndices[sample] == fold);
  }

  /** Returns the ascending indices of the samples outside {@code fold}. */
  public int[] getTrainingIndices(int fold) {
    return Indices.filter(foldIndices.length, sample -> foldIndices[sample] != fold);
  }
}
