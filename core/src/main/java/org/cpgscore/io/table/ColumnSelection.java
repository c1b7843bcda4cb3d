package org.cpgscore.io.table;

import java.util.List;
import java.util.Map;

/**
 * The user's selection of columns and analyses in a table of summary statistics or weights.
 *
 * @param columnNames column names that override the standard ones
 * @param analysisNames the requested model, study or trait. Several names narrow the selection, as
 *     in a model of one study. They are stripped, and blank ones are dropped.
 */
public record ColumnSelection(Map<ColumnRole, String> columnNames, List<String> analysisNames) {
  /** Uses the standard column names, and requests no analysis. */
  public static final ColumnSelection DEFAULT = new ColumnSelection(Map.of(), List.of());

  public ColumnSelection {
    columnNames = Map.copyOf(columnNames);
    analysisNames =
        analysisNames.stream().map(String::strip).filter(name -> !name.isEmpty()).toList();
  }
}
