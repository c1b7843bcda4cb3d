package org.cpgscore.io.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.runtime.InputException;

/**
 * The leading rows of a sheet, split at the table's header.
 *
 * @param preamble the titles and comments above the header
 * @param columnNames the column names, empty for an unnamed column
 * @param previewRows the leading rows below the header
 */
record TableHeader(List<Row> preamble, List<String> columnNames, List<Row> previewRows) {
  /** Matches a line such as {@code #scale=beta}. */
  static final Pattern METADATA_LINE = Pattern.compile("#\\s*(\\w+)\\s*=\\s*(.*)", Pattern.DOTALL);

  /** The number of leading cells that are inspected to classify a row. */
  static final int MAX_INSPECTED_COLUMNS = 50;

  private static final int MAX_HEADER_ROWS = 5;

  /**
   * Matches the section that contains the table in Illumina manifests, sample sheets and reports.
   */
  private static final Pattern TABLE_SECTION =
      Pattern.compile("(?i)\\[(assay|data|.* profile|.* table)]");

  private static final Pattern NUMBER = Pattern.compile("[-+−<]?[\\d.,]*\\d[.,]?([eE][-+−]?\\d+)?");
  private static final Pattern CHROMOSOME =
      Pattern.compile("(?i)(chr)?(\\d+|[XYM]|MT)|chr\\w+_\\w+");

  private static final Pattern ID_COLUMN_NAME =
      Pattern.compile(
          "(?i)|.*(id|id_ref|name|sample|probe|cpg|site|marker|subject|patient|participant)s?");

  /** Locates the header in {@code rows}, the leading non-empty rows of a sheet. */
  static TableHeader detectHeader(String tableName, List<Row> rows) {
    int sectionStart = 0;
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i).countNonEmptyCells() == 1
          && TABLE_SECTION.matcher(rows.get(i).cells().getFirst()).matches()) {
        sectionStart = i + 1;
        break;
      }
    }
    int tableWidth =
        rows.stream()
            .skip(sectionStart)
            .filter(row -> !row.isComment())
            .mapToInt(Row::countNonEmptyCells)
            .max()
            .orElse(0);
    if (tableWidth == 0) {
      throw InputException.of("%s contains no table: it is empty or has only comments.", tableName);
    }
    int index = sectionStart;
    while (isTitleRow(rows, index, tableWidth)) {
      index++;
    }
    if (isValueRow(rows.get(index))) {
      return new TableHeader(
          rows.subList(0, index),
          inferColumnNames(tableName, rows, index),
          rows.subList(index, rows.size()));
    }
    while (isLowerHeaderRow(rows, index + 1)) {
      index++;
    }
    List<Row> previewRows = rows.subList(index + 1, rows.size());
    boolean hasUpperRow =
        index > sectionStart && isUpperHeaderRow(rows.get(index - 1), rows.get(index));
    Row headerRow =
        hasUpperRow ? mergeHeaderRows(rows.get(index - 1), rows.get(index)) : rows.get(index);
    return new TableHeader(
        rows.subList(0, index), padColumnNames(tableName, headerRow, previewRows), previewRows);
  }

  /** Returns whether row {@code index} is a comment or fills at most half of {@code tableWidth}. */
  private static boolean isTitleRow(List<Row> rows, int index, int tableWidth) {
    Row row = rows.get(index);
    if (row.isComment() || rows.stream().skip(index + 1L).allMatch(Row::isComment)) {
      return row.isComment();
    }
    if (isValueRow(row) && row.countNonEmptyCells() > 1) {
      return false;
    }
    // A single name above rows of two cells is the header of a one-column matrix with row names.
    boolean isSingleColumnHeader =
        tableWidth == 2 && (isValueRow(rows.get(index + 1)) || countProbeIds(row) > 0);
    boolean isLowerHeader =
        index > 0
            && row.countNonEmptyCells() > 1
            && countProbeIds(rows.get(index + 1)) > 0
            && row.getNonEmptyWidth() >= tableWidth;
    return 2 * row.countNonEmptyCells() <= tableWidth && !isSingleColumnHeader && !isLowerHeader;
  }

  /** Returns whether {@code row} contains values, and therefore cannot be a header. */
  private static boolean isValueRow(Row row) {
    long probeIdCount = countProbeIds(row);
    long numberCount = countNumbers(row);
    String firstCell = row.cells().getFirst();
    if (probeIdCount > 0) {
      return numberCount > 0
          || (probeIdCount == 1 && row.getNonEmptyWidth() > 1 && ProbeIds.isProbeId(firstCell));
    }
    return isPositionRow(row)
        || (ColumnRole.isIntercept(firstCell) && (numberCount > 0 || row.getNonEmptyWidth() == 2));
  }

  /** Returns whether {@code row} is a BED record or a position, and not a header of numeric IDs. */
  private static boolean isPositionRow(Row row) {
    List<String> cells = row.cells();
    int end = Math.min(3, row.getNonEmptyWidth());
    boolean hasNumericSampleIds =
        row.getNonEmptyWidth() > 3 && cells.stream().allMatch(cell -> cell.matches("\\d*"));
    return CHROMOSOME.matcher(cells.getFirst()).matches()
        && cells.subList(Math.min(1, end - 1), end).stream().allMatch(NUMBER.asMatchPredicate())
        && !hasNumericSampleIds;
  }

  /** Returns whether row {@code index} is a text row between a header row and the probe rows. */
  private static boolean isLowerHeaderRow(List<Row> rows, int index) {
    if (index + 1 >= rows.size()) {
      return false;
    }
    Row row = rows.get(index);
    return !row.isComment()
        && countNumbers(row) == 0
        && !containsModelTerm(row)
        && row.cells().stream().filter(cell -> !CellText.isMissing(cell)).count() > 1
        && (isValueRow(rows.get(index + 1))
            ? containsModelTerm(rows.get(index + 1))
            : index < MAX_HEADER_ROWS && isLowerHeaderRow(rows, index + 1));
  }

  /**
   * Returns whether {@code upper} labels column groups, or names columns unnamed in {@code lower}.
   */
  private static boolean isUpperHeaderRow(Row upper, Row lower) {
    return !upper.isComment() && upper.getNonEmptyWidth() > 1 && upper.line() + 1 == lower.line();
  }

  /**
   * Merges two header rows. "Model 1" above "SE" becomes "Model 1 SE" if {@code lower} has
   * duplicates.
   */
  private static Row mergeHeaderRows(Row upper, Row lower) {
    Map<String, Long> nameCounts =
        lower.cells().stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    boolean hasDuplicates =
        nameCounts.entrySet().stream()
            .anyMatch(entry -> !entry.getKey().isEmpty() && entry.getValue() > 1);
    Row labels = alignLabelsWithBlocks(upper, lower, nameCounts);
    List<String> names = new ArrayList<>();
    String groupLabel = "";
    for (int column = 0;
        column < Math.max(upper.getNonEmptyWidth(), lower.cells().size());
        column++) {
      String upperName = labels.getCell(column);
      String lowerName = lower.getCell(column);
      groupLabel = upperName.isEmpty() && !lowerName.isEmpty() ? groupLabel : upperName;
      boolean isUnit = lowerName.matches("[(\\[].*[)\\]]") && !upperName.isEmpty();
      names.add(
          lowerName.isEmpty() || isUnit
              ? upperName
              : hasDuplicates && column > 0 ? (groupLabel + " " + lowerName).strip() : lowerName);
    }
    return new Row(lower.line(), names);
  }

  /**
   * Moves each label of {@code upper} to the first column of its block, if every block of repeated
   * names in {@code lower} has exactly one label. Labels are often centred without merging cells.
   *
   * @param nameCounts the number of occurrences of each name in {@code lower}
   */
  private static Row alignLabelsWithBlocks(Row upper, Row lower, Map<String, Long> nameCounts) {
    List<List<Integer>> blocks = new ArrayList<>();
    Set<String> blockNames = new HashSet<>();
    for (int column = 0; column < lower.cells().size(); column++) {
      String name = lower.getCell(column);
      if (!name.isEmpty() && nameCounts.getOrDefault(name, 0L) > 1) {
        if (blocks.isEmpty() || blockNames.contains(name)) {
          blocks.add(new ArrayList<>());
          blockNames.clear();
        }
        blocks.getLast().add(column);
        blockNames.add(name);
      }
    }
    List<String> labels = new ArrayList<>(upper.cells());
    for (List<Integer> block : blocks) {
      int[] labelColumns =
          IntStream.rangeClosed(block.getFirst(), block.getLast())
              .filter(column -> !upper.getCell(column).isEmpty())
              .toArray();
      if (labelColumns.length != 1) {
        return upper;
      }
      Collections.swap(labels, block.getFirst(), labelColumns[0]);
    }
    return new Row(upper.line(), labels);
  }

  /**
   * Returns the column names of a table that starts with values: the cells of the preceding comment
   * if it has the same width, else empty names.
   */
  private static List<String> inferColumnNames(
      String tableName, List<Row> rows, int firstValueIndex) {
    Row previousRow = firstValueIndex == 0 ? new Row(0, List.of()) : rows.get(firstValueIndex - 1);
    boolean isCommentedHeader =
        previousRow.isComment()
            && previousRow.countNonEmptyCells() == rows.get(firstValueIndex).countNonEmptyCells()
            && !METADATA_LINE.matcher(previousRow.cells().getFirst()).matches();
    List<Row> previewRows = rows.subList(firstValueIndex, rows.size());
    return isCommentedHeader
        ? padColumnNames(tableName, previousRow, previewRows)
        : Collections.nCopies(rows.get(firstValueIndex).getNonEmptyWidth(), "");
  }

  /**
   * Returns the names in {@code headerRow}, with empty names added for R's row names and for
   * trailing unnamed columns.
   */
  private static List<String> padColumnNames(
      String tableName, Row headerRow, List<Row> previewRows) {
    List<String> names =
        new ArrayList<>(headerRow.cells().subList(0, headerRow.getNonEmptyWidth()));
    int widthWithRowNames = names.size() + 1;
    long widerRowCount =
        previewRows.stream().filter(row -> row.getNonEmptyWidth() == widthWithRowNames).count();
    boolean allRowsWider =
        widerRowCount > 0
            && previewRows.stream().allMatch(row -> row.cells().size() == widthWithRowNames);
    if (headerRow.cells().size() == names.size()
        && (2 * widerRowCount > previewRows.size() || allRowsWider)) {
      names.addFirst("");
    } else if (widerRowCount == previewRows.size()
        && widerRowCount > 0
        && !ID_COLUMN_NAME.matcher(names.getFirst()).matches()) {
      // A spreadsheet pads R's short header at the end, which shifts each name one column left.
      throw InputException.of(
          "%s, line %d: the header has one name fewer than the rows have cells. Add the missing"
              + " name; if R wrote the file, it belongs at the start, above the row names.",
          tableName, headerRow.line());
    } else {
      int maxRowWidth = previewRows.stream().mapToInt(Row::getNonEmptyWidth).max().orElse(0);
      while (names.size() < Math.min(maxRowWidth, headerRow.cells().size())) {
        names.add("");
      }
    }
    return names;
  }

  /** Returns whether {@code row} contains a probe ID or the name of an intercept. */
  private static boolean containsModelTerm(Row row) {
    return countProbeIds(row) > 0
        || row.cells().stream().limit(MAX_INSPECTED_COLUMNS).anyMatch(ColumnRole::isIntercept);
  }

  private static long countProbeIds(Row row) {
    return row.cells().stream().limit(MAX_INSPECTED_COLUMNS).filter(ProbeIds::isProbeId).count();
  }

  private static long countNumbers(Row row) {
    return row.cells().stream()
        .limit(MAX_INSPECTED_COLUMNS)
        .filter(NUMBER.asMatchPredicate())
        .count();
  }
}
