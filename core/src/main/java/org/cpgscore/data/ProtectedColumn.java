package org.cpgscore.data;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A phenotype column whose fitted effect an adjustment preserved in a matrix. The estimation error
 * of that effect is part of every value, so the column must not be tested on the matrix.
 *
 * @param name the normalised column name, of letters and digits only
 * @param digest a 16-bit hash of the column's values, which identifies it after renaming
 */
public record ProtectedColumn(String name, int digest) implements Serializable {
  private static final String LABEL_PREFIX = "probe.protected";
  private static final Pattern LABEL_ENTRY = Pattern.compile("\\.([^._]*)_(\\d{1,5})");

  /**
   * Returns the name of the ID column of a matrix with {@code columns}, such as {@code
   * probe.protected.age_123}. It is a syntactic name in R, and {@code probe} if there are none.
   */
  public static String formatLabel(List<ProtectedColumn> columns) {
    return columns.isEmpty()
        ? "probe"
        : columns.stream()
            .map(column -> "." + column.name + "_" + column.digest)
            .collect(Collectors.joining("", LABEL_PREFIX, ""));
  }

  /** Returns the columns that {@link #formatLabel} encoded in {@code label}, if any. */
  public static List<ProtectedColumn> parseLabel(String label) {
    return !label.startsWith(LABEL_PREFIX)
        ? List.of()
        : LABEL_ENTRY
            .matcher(label)
            .results()
            .map(entry -> new ProtectedColumn(entry.group(1), Integer.parseInt(entry.group(2))))
            .toList();
  }
}
