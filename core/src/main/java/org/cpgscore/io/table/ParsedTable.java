package org.cpgscore.io.table;

import java.util.EnumMap;
import java.util.Map;
import org.cpgscore.runtime.Messages;

/**
 * The content parsed from a table, with the columns that supplied it.
 *
 * @param columns for each role, the column's quoted name, or its number if it is unnamed
 */
public record ParsedTable<T>(T content, Map<ColumnRole, String> columns) {
  /** Labels {@code columnIndices} from the header of {@code table}, omitting indices of −1. */
  public static <T> ParsedTable<T> of(
      T content, TableReader table, Map<ColumnRole, Integer> columnIndices) {
    Map<ColumnRole, String> columnLabels = new EnumMap<>(ColumnRole.class);
    columnIndices.forEach((role, column) -> {
      if (column >= 0) {
        String name = table.getHeader().get(column);
        columnLabels.put(role, name.isEmpty() ? "column " + (column + 1) : Messages.quote(name));
      }
    });
    return new ParsedTable<>(content, columnLabels);
  }
}
