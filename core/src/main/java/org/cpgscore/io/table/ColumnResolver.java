package org.cpgscore.io.table;

import java.util.List;
import java.util.Map;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;

/** Resolves column roles to column indices, by user-specified names or else by standard names. */
public final class ColumnResolver {
  private static final int MAX_LISTED_COLUMNS = 40;

  private final TableReader table;
  private final Map<ColumnRole, String> specifiedNames;

  /** Creates a resolver in which {@code specifiedNames} override the standard names. */
  public ColumnResolver(TableReader table, Map<ColumnRole, String> specifiedNames) {
    this.table = table;
    this.specifiedNames = specifiedNames;
  }

  /**
   * Returns the indices of the columns that match {@code role}. A specified name is matched
   * exactly, or else after normalisation. Ambiguous names match only if no standard name does. The
   * name {@code none} matches no column, unless one has that name.
   *
   * @throws InputException if no column has the name specified for {@code role}
   */
  public int[] findCandidates(ColumnRole role) {
    List<String> header = table.getHeader();
    String specifiedName = specifiedNames.get(role);
    if (specifiedName == null) {
      int[] standardMatches =
          Indices.filter(header.size(), column -> role.matchesName(header.get(column)));
      return standardMatches.length > 0
          ? standardMatches
          : Indices.filter(header.size(), column -> role.matchesAmbiguousName(header.get(column)));
    }
    int[] matches =
        Indices.filter(header.size(), column -> header.get(column).equals(specifiedName));
    if (matches.length == 0) {
      matches =
          Indices.filter(
              header.size(),
              column ->
                  CellText.normaliseName(header.get(column))
                      .equals(CellText.normaliseName(specifiedName)));
    }
    if (matches.length == 0 && !specifiedName.equals(ColumnRole.NO_COLUMN)) {
      throw InputException.of(
          "%s has no column %s, which %s specifies for %s. Its columns are %s.",
          table.getName(),
          Messages.quote(specifiedName),
          Parameter.COLUMNS,
          role.getId(),
          formatColumnNames());
    }
    return matches;
  }

  /** Returns the column of {@code role}, or −1. Several candidates are an error. */
  public int findOptionalColumn(ColumnRole role) {
    return requireSingleColumn(role, findCandidates(role));
  }

  public boolean hasColumn(ColumnRole role) {
    return findCandidates(role).length > 0;
  }

  /** Returns whether the user specified a column name for {@code role}. */
  public boolean isUserSpecified(ColumnRole role) {
    return specifiedNames.containsKey(role);
  }

  /**
   * Returns the first column whose {@linkplain CellText#normaliseName normalised name} matches
   * {@code regex}, or −1.
   */
  public int findColumnByPattern(String regex) {
    return table.getHeader().stream()
        .map(name -> CellText.normaliseName(name).matches(regex))
        .toList()
        .indexOf(true);
  }

  /** Returns the only element of {@code candidates}, or −1 if it is empty. Several are an error. */
  public int requireSingleColumn(ColumnRole role, int[] candidates) {
    if (candidates.length > 1) {
      throw InputException.of(
          "%s has several candidates for the %s column: %s. Select one with %s.",
          table.getName(),
          role.getId(),
          Messages.formatList(Indices.gather(table.getHeader(), candidates), MAX_LISTED_COLUMNS),
          role.formatAssignment());
    }
    return candidates.length == 0 ? -1 : candidates[0];
  }

  /** Returns the column of {@code role}, which must have exactly one candidate. */
  public int findRequiredColumn(ColumnRole role) {
    int column = findOptionalColumn(role);
    if (column < 0) {
      throw createMissingColumnError(role.getId() + " column", role);
    }
    return column;
  }

  /**
   * Returns the column of probe IDs: the specified one, else the one with Illumina IDs, else the
   * one with a standard name, else an unnamed first column.
   */
  public int findProbeColumn() {
    int columnByContent = isUserSpecified(ColumnRole.PROBE) ? -1 : table.findProbeColumn();
    if (columnByContent >= 0) {
      return columnByContent;
    }
    int columnByName = findOptionalColumn(ColumnRole.PROBE);
    if (columnByName < 0 && !table.getHeader().getFirst().isEmpty()) {
      throw createMissingColumnError("column of probe IDs", ColumnRole.PROBE);
    }
    return Math.max(0, columnByName);
  }

  /** Returns the error for a missing column, such as the {@code description} "weight column". */
  public InputException createMissingColumnError(String description, ColumnRole role) {
    return InputException.of(
        "%s has no recognised %s. Its columns are %s. Specify the column with %s.",
        table.getName(), description, formatColumnNames(), role.formatAssignment());
  }

  private String formatColumnNames() {
    return table.hasHeader()
        ? Messages.formatList(table.getHeader(), MAX_LISTED_COLUMNS)
        : "unnamed, because it has no header";
  }
}
