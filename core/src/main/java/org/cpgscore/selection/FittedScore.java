package org.cpgscore.selection;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.data.Weights;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.Version;

/**
 * A score that was built from the data: its weights and its values in the target.
 *
 * @param modelLabel describes the selected model, such as {@code p < 5e-8}
 * @param values one per target sample; out of fold wherever the trait was used
 * @param inSampleValues the values of the model selected on all samples, which are optimistic if it
 *     was tuned
 * @param permutationP from permutations that repeat the tuning; NaN without a trait
 */
public record FittedScore(
    String name,
    String modelLabel,
    Weights weights,
    double[] values,
    double[] inSampleValues,
    double permutationP) {

  /** Returns the provenance metadata of a weight file, as a mutable map. */
  public static Map<String, String> createProvenance(
      String method, String modelLabel, Optional<Outcome> outcome) {
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put("software", "cpgscore " + Version.getCurrent());
    metadata.put("method", method);
    metadata.put("model", modelLabel);
    metadata.put("trait", outcome.map(Outcome::trait).orElse("NA"));
    return metadata;
  }

  public FittedScore withName(String newName) {
    return new FittedScore(newName, modelLabel, weights, values, inSampleValues, permutationP);
  }
}
