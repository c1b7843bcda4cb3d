package org.cpgscore.methods;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/** Forms linear combinations of candidate models. */
public final class CandidateCombiner {

  private static final int MAX_LABELLED_COMPONENTS = 3;

  private CandidateCombiner() {}

  /** Returns the mean of {@code candidates}, each scaled to unit SD. */
  public static CandidateModel averageCandidates(List<CandidateModel> candidates) {
    return combineCandidates(
        candidates,
        candidates.stream()
            .mapToDouble(candidate -> 1 / (candidates.size() * Statistics.sd(candidate.scores())))
            .toArray());
  }

  /**
   * Returns the sum of {@code candidates}, each multiplied by its element of {@code coefficients}.
   */
  public static CandidateModel combineCandidates(
      List<CandidateModel> candidates, double[] coefficients) {
    int[] activeIndices = Indices.filter(coefficients.length, k -> coefficients[k] != 0);
    double[] scores = new double[candidates.getFirst().scores().length];
    double[] appliedScores = new double[scores.length];
    for (int k : activeIndices) {
      VectorKernels.addScaled(coefficients[k], candidates.get(k).scores(), scores);
      VectorKernels.addScaled(coefficients[k], candidates.get(k).appliedScores(), appliedScores);
    }
    return new CandidateModel(
        createLabel(
            Indices.gather(candidates, activeIndices), Indices.gather(coefficients, activeIndices)),
        (sum, multiplier) -> {
          for (int k : activeIndices) {
            candidates.get(k).weights().addTo(sum, multiplier * coefficients[k]);
          }
        },
        scores,
        appliedScores);
  }

  /** Lists the largest components, with their percentages of the standardised coefficients. */
  private static String createLabel(List<CandidateModel> components, double[] coefficients) {
    if (components.size() == 1) {
      return components.getFirst().label();
    }
    List<Map.Entry<String, Double>> contributions = new ArrayList<>();
    for (int k = 0; k < coefficients.length; k++) {
      CandidateModel component = components.get(k);
      contributions.add(
          Map.entry(component.label(), coefficients[k] * Statistics.sd(component.scores())));
    }
    double total = contributions.stream().mapToDouble(Map.Entry::getValue).sum();
    String largest =
        contributions.stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(MAX_LABELLED_COMPONENTS)
            .map(entry ->
                Messages.format("%.0f%% %s", 100 * entry.getValue() / total, entry.getKey()))
            .collect(Collectors.joining("; "));
    int unlistedCount = components.size() - MAX_LABELLED_COMPONENTS;
    return unlistedCount > 0 ? largest + "; and " + unlistedCount + " more" : largest;
  }
}
