package org.cpgscore.io.weights;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.cpgscore.io.ArgumentQuoting;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;

/** Splits the rows of a table in long format into the requested scores. */
final class LongTable {
  private static final String SCORE_COLUMN_NAMES =
      "(predictor|trait|phenotype|exposure|outcome|model|analysis|(epi)?score|clock)(name)?";
  private static final String ALL_SCORES = "all";
  private static final int MAX_LISTED_LABELS = 12;

  /**
   * The requested scores.
   *
   * @param rowsByLabel the rows of each score
   * @param remainingNames the analysis names that refer to other columns
   * @param isSingleScore whether the whole table holds one score
   */
  record Selection(
      Map<String, List<Row>> rowsByLabel, List<String> remainingNames, boolean isSingleScore) {}

  private LongTable() {}

  /** Returns the columns in which each value names a score. */
  static int[] findLabelColumns(TableReader table, WeightColumns columns) {
    return Indices.filter(
        table.getHeader().size(),
        column ->
            column != columns.probe()
                && column != columns.weight()
                && CellText.normaliseName(table.getHeader().get(column)).matches(SCORE_COLUMN_NAMES)
                && table.getPreviewValues(column).stream()
                    .noneMatch(cell -> cell.matches("-?\\d*[.,]\\d+([eE].\\d+)?")));
  }

  /** Selects, in each of {@code labelColumns}, the labels that {@code analysisNames} request. */
  static Selection selectScores(
      TableReader table, int[] labelColumns, List<Row> allRows, List<String> analysisNames) {
    List<String> remainingNames = new ArrayList<>(analysisNames);
    List<Integer> unresolvedColumns = new ArrayList<>();
    List<Row> rows = allRows;
    for (int column : labelColumns) {
      List<String> requested =
          listLabels(rows, column).stream()
              .filter(label -> analysisNames.stream().anyMatch(label::equalsIgnoreCase))
              .filter(label ->
                  !label.equalsIgnoreCase(ALL_SCORES) || !analysisNames.contains(ALL_SCORES))
              .toList();
      if (requested.isEmpty()) {
        unresolvedColumns.add(column);
      } else {
        remainingNames.removeIf(name -> requested.stream().anyMatch(name::equalsIgnoreCase));
        requireLabels(table, rows, column);
        rows =
            rows.stream()
                .filter(row ->
                    requested.contains(row.getCell(column))
                        || CellText.isMissing(row.getCell(column)))
                .toList();
      }
    }
    for (String name : remainingNames) {
      if (!name.equals(ALL_SCORES)) {
        rows =
            rows.stream()
                .filter(row -> row.cells().stream().anyMatch(name::equalsIgnoreCase))
                .toList();
        if (rows.isEmpty()) {
          throw InputException.of(
              "%s has no model or study named %s. Set %s to one of %s.",
              table.getName(),
              Messages.quote(name),
              Parameter.ANALYSIS,
              Messages.formatList(listLabels(allRows, labelColumns[0]), MAX_LISTED_LABELS));
        }
      }
    }
    for (int column : unresolvedColumns) {
      List<String> labels = listLabels(rows, column);
      if (labels.size() > 1 && !analysisNames.contains(ALL_SCORES)) {
        throw InputException.of(
            "%s contains %,d analyses according to column %s: %s. Select one, for example with %s,"
                + " or set %s to compute each score.",
            table.getName(),
            labels.size(),
            Messages.quote(table.getHeader().get(column)),
            Messages.formatList(labels, MAX_LISTED_LABELS),
            ArgumentQuoting.formatAssignment(Parameter.ANALYSIS, labels.getFirst()),
            Parameter.ANALYSIS.withValue(ALL_SCORES));
      }
    }
    return new Selection(
        rows.isEmpty() ? Map.of("", rows) : groupRows(table, labelColumns, rows),
        remainingNames,
        Arrays.stream(labelColumns).allMatch(column -> listLabels(allRows, column).size() <= 1));
  }

  /** Groups {@code rows} by the label columns that vary among them. */
  private static Map<String, List<Row>> groupRows(
      TableReader table, int[] labelColumns, List<Row> rows) {
    int[] splitColumns =
        Arrays.stream(labelColumns).filter(column -> listLabels(rows, column).size() > 1).toArray();
    Arrays.stream(splitColumns).forEach(column -> requireLabels(table, rows, column));
    Map<String, List<Row>> rowsByLabel = new LinkedHashMap<>();
    for (Row row : rows) {
      String label =
          Arrays.stream(splitColumns).mapToObj(row::getCell).collect(Collectors.joining("_"));
      rowsByLabel.computeIfAbsent(label, _ -> new ArrayList<>()).add(row);
    }
    return rowsByLabel;
  }

  private static List<String> listLabels(List<Row> rows, int column) {
    return rows.stream()
        .map(row -> row.getCell(column))
        .filter(label -> !CellText.isMissing(label))
        .distinct()
        .toList();
  }

  /** Rejects a row without a label, such as a merged cell, if {@code column} has several labels. */
  private static void requireLabels(TableReader table, List<Row> rows, int column) {
    if (listLabels(rows, column).size() > 1) {
      for (Row row : rows) {
        if (CellText.isMissing(row.getCell(column))) {
          throw table.createCellError(row, column, "does not name a score. Fill in every row");
        }
      }
    }
  }
}
