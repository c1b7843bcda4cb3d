package org.cpgscore.api;

import java.util.List;
import java.util.Map;

/**
 * The scores of a set of samples.
 *
 * @param columns for each score name, a value per sample; NaN if too many of its probes are missing
 */
public record Scores(List<String> samples, Map<String, double[]> columns) {
  /** Returns the values of the score {@code name}, in the order of {@link #samples}. */
  public double[] column(String name) {
    double[] values = columns.get(name);
    if (values == null) {
      throw new IllegalArgumentException(name + " is not one of " + columns.keySet());
    }
    return values;
  }
}
