package org.cpgscore.selection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cpgscore.methods.CandidateCombiner;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.stats.Statistics;

/** Chooses the final model without the target's trait. */
final class UntunedModel {

  /** The weight of the best local method, which guards against an EWAS cohort unlike the target. */
  private static final double LOCAL_METHOD_WEIGHT = 0.25;

  private UntunedModel() {}

  /** Returns the untuned candidate of the method with the lowest fallback rank. */
  static CandidateModel selectFallback(List<MethodResult> results) {
    return getLabelledCandidate(
        Collections.min(
            results, Comparator.comparingInt(result -> result.descriptor().fallbackRank())));
  }

  /** Combines the genome-wide methods equally, with one local method; empty if none of them ran. */
  static Optional<CandidateModel> combineMethods(List<MethodResult> results) {
    List<CandidateModel> components =
        results.stream()
            .filter(result -> result.getMethodName().isGenomeWide())
            .map(UntunedModel::getLabelledCandidate)
            .collect(Collectors.toCollection(ArrayList::new));
    int genomeWideCount = components.size();
    if (genomeWideCount == 0) {
      return Optional.empty();
    }
    List<MethodResult> localResults =
        results.stream().filter(result -> !result.getMethodName().isGenomeWide()).toList();
    if (!localResults.isEmpty()) {
      components.add(selectFallback(localResults));
    }
    double[] coefficients = new double[components.size()];
    for (int k = 0; k < coefficients.length; k++) {
      double weight =
          k < genomeWideCount ? (1 - LOCAL_METHOD_WEIGHT) / genomeWideCount : LOCAL_METHOD_WEIGHT;
      double sd = Statistics.sd(components.get(k).scores());
      coefficients[k] = sd > 0 ? weight / sd : 0;
    }
    return Optional.of(CandidateCombiner.combineCandidates(components, coefficients));
  }

  private static CandidateModel getLabelledCandidate(MethodResult result) {
    return result.prefixLabel(result.untunedCandidate());
  }
}
