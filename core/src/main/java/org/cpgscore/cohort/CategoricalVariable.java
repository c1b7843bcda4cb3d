package org.cpgscore.cohort;

import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.stats.Indices;

/**
 * A variable with one level per sample, like an R factor.
 *
 * @param codes each sample's index in {@code levels}, or −1 if missing
 */
public record CategoricalVariable(String name, List<String> levels, int[] codes) {

  /** Returns the variable for {@code sampleIndices}, with unused levels dropped. */
  public CategoricalVariable selectSamples(int[] sampleIndices) {
    int[] selectedCodes = Indices.gather(codes, sampleIndices);
    int[] usedCodes =
        IntStream.of(selectedCodes).filter(code -> code >= 0).distinct().sorted().toArray();
    int[] newCodeByOldCode = new int[levels.size()];
    for (int i = 0; i < usedCodes.length; i++) {
      newCodeByOldCode[usedCodes[i]] = i;
    }
    int[] newCodes =
        IntStream.of(selectedCodes).map(code -> code < 0 ? -1 : newCodeByOldCode[code]).toArray();
    return new CategoricalVariable(name, Indices.gather(levels, usedCodes), newCodes);
  }

  public int[][] getSampleIndicesByLevel() {
    return Indices.groupByLabel(codes);
  }

  /** Returns a 0/1 indicator for each level except the first, as in R's treatment contrasts. */
  public List<NumericVariable> createIndicators() {
    return IntStream.range(1, levels.size())
        .mapToObj(level ->
            new NumericVariable(
                name + "=" + levels.get(level),
                IntStream.of(codes).mapToDouble(code -> code == level ? 1 : 0).toArray(),
                name))
        .toList();
  }
}
