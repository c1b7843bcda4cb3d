package org.cpgscore.cohort;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.cpgscore.stats.Indices;

/**
 * A partition of samples by dependence: a family consists of relatives or of repeated samples from
 * one participant.
 *
 * @param members each family's sample indices; families and their members are sorted by sample ID
 */
public record Families(int sampleCount, List<int[]> members) {

  /** Returns one family per sample. */
  public static Families createSingletons(List<String> sampleIds) {
    return of(sampleIds, IntStream.range(0, sampleIds.size()).map(_ -> -1).toArray());
  }

  /** Groups samples by {@code familyCodes}. A sample with a negative code is a singleton. */
  public static Families of(List<String> sampleIds, int[] familyCodes) {
    List<List<Integer>> families = new ArrayList<>();
    Map<Integer, List<Integer>> familyByCode = new HashMap<>();
    for (int sample : Indices.argsort(sampleIds)) {
      int code = familyCodes[sample] < 0 ? -1 - sample : familyCodes[sample];
      List<Integer> family = familyByCode.computeIfAbsent(code, _ -> new ArrayList<>());
      if (family.isEmpty()) {
        families.add(family);
      }
      family.add(sample);
    }
    return new Families(
        familyCodes.length,
        families.stream()
            .map(family -> family.stream().mapToInt(Integer::intValue).toArray())
            .toList());
  }

  /**
   * Returns the families restricted to the ascending {@code sampleIndices}, with each sample
   * renumbered to its position in that array.
   */
  public Families selectSamples(int[] sampleIndices) {
    List<int[]> selectedFamilies =
        members.stream()
            .map(family ->
                Arrays.stream(family)
                    .map(sample -> Arrays.binarySearch(sampleIndices, sample))
                    .filter(index -> index >= 0)
                    .toArray())
            .filter(family -> family.length > 0)
            .toList();
    return new Families(sampleIndices.length, selectedFamilies);
  }
}
