package org.cpgscore.selection;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Families;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.stats.Indices;

/**
 * Draws restricted permutations: a family is exchanged only with one of the same size and group.
 */
final class PermutationSampler {

  private final int sampleCount;

  /** Sets of exchangeable families, each family as indices among the complete cases. */
  private final List<List<int[]>> strata;

  PermutationSampler(Outcome outcome, Families families) {
    sampleCount = outcome.getSampleCount();
    int[] groupCodes =
        outcome.getGroup().map(CategoricalVariable::codes).orElseGet(() -> new int[sampleCount]);
    Map<List<Integer>, List<int[]>> strataByKey = new LinkedHashMap<>();
    for (int[] family : families.selectSamples(outcome.getSampleIndices()).members()) {
      strataByKey
          .computeIfAbsent(List.of(family.length, groupCodes[family[0]]), _ -> new ArrayList<>())
          .add(family);
    }
    strata = List.copyOf(strataByKey.values());
  }

  /** Returns, for each complete case, the index of the case whose trait it receives. */
  int[] drawPermutation(RandomGenerator random) {
    int[] permutation = new int[sampleCount];
    for (List<int[]> stratum : strata) {
      int[] familyOrder = Indices.createPermutation(stratum.size(), random);
      for (int family = 0; family < familyOrder.length; family++) {
        int[] recipients = stratum.get(family);
        for (int i = 0; i < recipients.length; i++) {
          permutation[recipients[i]] = stratum.get(familyOrder[family])[i];
        }
      }
    }
    return permutation;
  }
}
