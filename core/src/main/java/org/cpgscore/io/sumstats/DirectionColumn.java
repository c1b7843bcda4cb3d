package org.cpgscore.io.sumstats;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.stats.Indices;

/** Locates and parses a column that states the direction of association in signs or words. */
final class DirectionColumn {
  private static final Pattern OTHER_NAME =
      Pattern.compile(
          ".*direction.*|.*hyper.*hypo.*|.*hypo.*hyper.*|dir|correlation|association|effects?"
              + "|trend|change|(methylation)?(status|change)|methylation");
  private static final Pattern POSITIVE =
      Pattern.compile("[?0 ]*+\\+[+?0 ]*+|\\+?1|pos(itive)?|hyper.*|up|increased?|higher|gain|↑");
  private static final Pattern NEGATIVE =
      Pattern.compile(
          "[?0 ]*+[-−–][-−–?0 ]*+|[-−]1|neg(ative)?|inverse|hypo.*|down|decreased?|lower|loss|↓");
  private static final Pattern MIXED = Pattern.compile("[-−–+?0 ]+");

  private DirectionColumn() {}

  /** Returns the specified column, else the only one named and filled like directions, or −1. */
  static int findColumn(TableReader table, ColumnResolver resolver) {
    if (resolver.isUserSpecified(ColumnRole.DIRECTION)) {
      return resolver.findOptionalColumn(ColumnRole.DIRECTION);
    }
    List<String> header = table.getHeader();
    int[] candidates =
        Indices.filter(
            header.size(),
            column ->
                (ColumnRole.DIRECTION.matchesName(header.get(column))
                        || OTHER_NAME.matcher(CellText.normaliseName(header.get(column))).matches())
                    && containsDirections(table, column));
    int[] standardCandidates =
        Arrays.stream(candidates)
            .filter(column -> ColumnRole.DIRECTION.matchesName(header.get(column)))
            .toArray();
    int[] preferred = standardCandidates.length > 0 ? standardCandidates : candidates;
    return preferred.length == 1 ? preferred[0] : -1;
  }

  private static boolean containsDirections(TableReader table, int column) {
    // A single hyphen is a direction here, although it is a missing value elsewhere.
    List<String> cells =
        table.getPreviewRows().stream()
            .map(row -> row.getCell(column))
            .filter(cell -> !CellText.isMissing(cell) || !Double.isNaN(parseSign(cell)))
            .toList();
    long directionCount =
        cells.stream()
            .filter(cell -> !Double.isNaN(parseSign(cell)) || MIXED.matcher(cell).matches())
            .count();
    // A column of only 0 and 1 is a flag, and one of only hyphens is empty.
    return 2 * directionCount > cells.size()
        && !cells.stream().allMatch(cell -> cell.matches("[01]") || CellText.isMissing(cell));
  }

  /** Returns ±1, or NaN if {@code cell} is missing or lists cohorts with both signs. */
  static double parseSign(String cell) {
    String text = cell.toLowerCase(Locale.ROOT);
    if (POSITIVE.matcher(text).matches()) {
      return 1;
    }
    return NEGATIVE.matcher(text).matches() ? -1 : Double.NaN;
  }
}
