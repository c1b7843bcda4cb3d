package org.cpgscore.cohort;

import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/**
 * Selects the samples that have one of several values in a phenotype column.
 *
 * @param values the values, separated by commas; see {@link Levels#resolveLevels}
 */
public record SampleFilter(String column, String values) {

  /** Parses {@code COLUMN=VALUE[,VALUE]}, the argument of {@code parameter}. */
  public static SampleFilter parseFilter(String text, Parameter parameter) {
    String[] parts = text.split("==?", 2);
    if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
      throw InputException.of(
          "%s must have the form COLUMN=VALUE[,VALUE], not %s.", parameter, Messages.quote(text));
    }
    return new SampleFilter(parts[0].strip(), parts[1].strip());
  }
}
