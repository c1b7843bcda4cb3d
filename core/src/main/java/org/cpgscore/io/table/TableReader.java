package org.cpgscore.io.table;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/**
 * A single-pass reader of a table in any format. It skips titles, comments and empty rows, and
 * accepts R's header, which has no name for the column of row names.
 */
public final class TableReader implements AutoCloseable {
  private static final int MIN_PREVIEW_ROWS = 3;
  private static final int MAX_PREVIEW_ROWS = 200;
  private static final int MAX_PREVIEW_CELLS = 100_000;

  private final String name;
  private final RowReader rowReader;
  private final List<Row> preamble;
  private final List<Row> previewRows;
  private final List<String> header;
  private final NumberParser numberParser;

  private IntPredicate isCategorical = _ -> false;

  private TableReader(
      String name, RowReader rowReader, TableHeader tableHeader, NumberParser numberParser) {
    this.name = name;
    this.rowReader = rowReader;
    this.numberParser = numberParser;
    preamble = tableHeader.preamble();
    header = tableHeader.columnNames();
    previewRows = tableHeader.previewRows();
  }

  /**
   * Opens a text table or spreadsheet, detecting its header and decimal separator. Closes {@code
   * rowReader} on failure.
   */
  public static TableReader openTable(String name, RowReader rowReader) {
    try {
      TableHeader tableHeader = TableHeader.detectHeader(name, readLeadingRows(name, rowReader));
      return new TableReader(
          name,
          rowReader,
          tableHeader,
          NumberParser.detectDecimalSeparator(tableHeader.previewRows()));
    } catch (RuntimeException e) {
      rowReader.close();
      throw e;
    }
  }

  /** Opens a table whose format stores {@code header} separately from the rows. */
  public static TableReader openTableWithHeader(
      String name, List<String> header, RowReader rowReader) {
    return openTableWithHeader(name, List.of(), header, rowReader);
  }

  /** Opens a table whose format stores {@code preamble} and {@code header} apart from the rows. */
  public static TableReader openTableWithHeader(
      String name, List<Row> preamble, List<String> header, RowReader rowReader) {
    List<String> columnNames = header.stream().map(CellText::cleanCell).toList();
    return new TableReader(
        name,
        rowReader,
        new TableHeader(preamble, columnNames, readLeadingRows(name, rowReader)),
        NumberParser.POINT);
  }

  /**
   * Reads non-empty rows up to the preview limits, towards which titles and comments do not count.
   */
  private static List<Row> readLeadingRows(String name, RowReader rowReader) {
    List<Row> rows = new ArrayList<>();
    int tableRowCount = 0;
    long cellCount = 0;
    while (tableRowCount < MAX_PREVIEW_ROWS
        && (cellCount < MAX_PREVIEW_CELLS || tableRowCount < MIN_PREVIEW_ROWS)) {
      Row row = rowReader.readRow();
      if (row == null) {
        break;
      }
      if (row.countNonEmptyCells() > 0) {
        rows.add(row);
        tableRowCount +=
            row.isComment() || (row.countNonEmptyCells() == 1 && row.cells().size() > 1) ? 0 : 1;
        cellCount += row.isComment() ? 0 : row.cells().size();
      }
      if (rows.size() > InputLimits.MAX_PREAMBLE_LINES) {
        throw InputException.of(
            "%s exceeds the limit of %,d title and comment lines above its table. Remove those"
                + " lines.",
            name, InputLimits.MAX_PREAMBLE_LINES);
      }
    }
    return rows;
  }

  /** Returns the titles and comments above the header. */
  public List<Row> getPreamble() {
    return preamble;
  }

  /** Returns the table's name for messages. */
  public String getName() {
    return name;
  }

  /** Returns the column names, with an empty string for each unnamed column. */
  public List<String> getHeader() {
    return header;
  }

  /** Returns whether at least one column has a name. */
  public boolean hasHeader() {
    return header.stream().anyMatch(columnName -> !columnName.isEmpty());
  }

  /** Returns the leading rows below the header, from which column types are detected. */
  public List<Row> getPreviewRows() {
    return previewRows;
  }

  /** Returns the non-missing cells of {@code column} in the preview rows, excluding comments. */
  public List<String> getPreviewValues(int column) {
    return previewRows.stream()
        .filter(row -> !row.isComment())
        .map(row -> row.getCell(column))
        .filter(cell -> !CellText.isMissing(cell))
        .toList();
  }

  /** Returns whether the row names or the column names are probe IDs. */
  public boolean hasProbeIds() {
    return findProbeColumn() >= 0 || header.stream().anyMatch(ProbeIds::isProbeId);
  }

  /** Returns the line number of the first row below the header. That row must exist. */
  public long getFirstDataLine() {
    return previewRows.getFirst().line();
  }

  public NumberParser getNumberParser() {
    return numberParser;
  }

  /** Returns the {@code #key=value} lines above the header, in file order. */
  public Map<String, String> parseMetadata() {
    Map<String, String> metadata = new LinkedHashMap<>();
    for (Row row : preamble) {
      Matcher matcher = TableHeader.METADATA_LINE.matcher(String.join(" ", row.cells()).strip());
      if (matcher.matches()) {
        metadata.put(matcher.group(1), matcher.group(2));
      }
    }
    return metadata;
  }

  /** Returns the first column with probe IDs in at least half of the preview rows, or −1. */
  public int findProbeColumn() {
    List<Row> valueRows =
        previewRows.stream()
            .takeWhile(row -> !isEndOfTable(row))
            .filter(row -> row.countNonEmptyCells() > 1 || header.size() == 1)
            .toList();
    for (int column : Indices.range(Math.min(header.size(), TableHeader.MAX_INSPECTED_COLUMNS))) {
      if (isProbeColumn(valueRows, column)) {
        return column;
      }
    }
    // pandas writes its index after the other columns.
    return isProbeColumn(valueRows, header.size() - 1) ? header.size() - 1 : -1;
  }

  private static boolean isProbeColumn(List<Row> rows, int column) {
    long probeIdCount =
        rows.stream().filter(row -> ProbeIds.isProbeId(row.getCell(column))).count();
    return probeIdCount > 0 && 2 * probeIdCount >= rows.size();
  }

  /** Passes each {@linkplain #isDataRow data row} to {@code action}. May be called only once. */
  public void forEachRow(Consumer<Row> action) {
    forEachRow(action, _ -> {});
  }

  /** Also passes the other rows, such as footnotes, to {@code otherRowAction}. */
  public void forEachRow(Consumer<Row> action, Consumer<Row> otherRowAction) {
    Iterator<Row> preview = previewRows.iterator();
    for (Row row;
        (row = preview.hasNext() ? preview.next() : rowReader.readRow()) != null
            && !isEndOfTable(row); ) {
      if (isDataRow(row)) {
        action.accept(row);
      } else {
        otherRowAction.accept(row);
      }
    }
    while (rowReader.readRow() != null) {
      // A compressed file's checksum is verified only at its end.
    }
  }

  /** Returns whether {@code row} starts the section after the probes in an Illumina manifest. */
  private static boolean isEndOfTable(Row row) {
    return row.getCell(0).equals("[Controls]");
  }

  /**
   * Returns false if {@code row} is empty, a comment, a footnote or a row of totals.
   *
   * @throws InputException if it is a data row whose width differs from the header's
   */
  public boolean isDataRow(Row row) {
    int nonEmptyCount = row.countNonEmptyCells();
    boolean matchesHeaderWidth =
        row.cells().size() >= header.size() && row.getNonEmptyWidth() <= header.size();
    boolean isFootnote =
        nonEmptyCount == 1 && header.size() > 1 && row.cells().getFirst().contains(" ");
    String firstCell = row.getCell(0);
    boolean isBlank = firstCell.isEmpty() && row.cells().stream().allMatch(CellText::isMissing);
    if (isBlank
        || CellText.isTotalLabel(firstCell)
        || isFootnote
        || (row.isComment() && (nonEmptyCount == 1 || !matchesHeaderWidth))) {
      return false;
    }
    if (!matchesHeaderWidth) {
      throw InputException.of(
          "%s, line %d: the row has %s, but the table has %s. Check the line for missing or extra"
              + " delimiters.",
          name,
          row.line(),
          Messages.formatCount(row.cells().size(), "cell"),
          Messages.formatCount(header.size(), "column"));
    }
    return true;
  }

  /**
   * Returns the number in {@code column} of {@code row}; NaN if it is missing or {@code column} is
   * −1.
   */
  public double parseNumber(Row row, int column) {
    try {
      return column < 0 ? Double.NaN : numberParser.parseNumber(row.cells().get(column));
    } catch (NumberParser.NumberParseException e) {
      throw createCellError(row, column, e.getReason());
    }
  }

  /**
   * Like {@link #parseNumber}, but reads a separator before three digits as a thousands separator.
   */
  public double parseInteger(Row row, int column) {
    try {
      return column < 0 ? Double.NaN : numberParser.parseInteger(row.cells().get(column));
    } catch (NumberParser.NumberParseException e) {
      throw createCellError(row, column, e.getReason());
    }
  }

  /** Returns the genomic position in {@code column} of {@code row}, or −1 if it is missing. */
  public int parsePosition(Row row, int column) {
    double position = parseInteger(row, column);
    if (!Double.isNaN(position) && (position < 0 || position != (int) position)) {
      throw createCellError(row, column, "is not a position (a non-negative integer)");
    }
    return Double.isNaN(position) ? -1 : (int) position;
  }

  /**
   * Returns an error that names the file, line, column and text of a cell.
   *
   * @param reason a predicate that follows the quoted cell, such as "is not a number"
   */
  public InputException createCellError(Row row, int column, String reason) {
    String columnName = header.get(column);
    return InputException.of(
        "%s, line %d, column %s: %s %s.",
        name,
        row.line(),
        columnName.isEmpty() ? column + 1 : columnName,
        Messages.quote(row.cells().get(column)),
        reason);
  }

  @Override
  public void close() {
    rowReader.close();
  }

  /** Marks the columns that the file's format declares categorical, and returns this reader. */
  public TableReader withCategoricalColumns(IntPredicate predicate) {
    isCategorical = predicate;
    return this;
  }

  /** Returns whether the file declares {@code column} categorical, whatever its cells look like. */
  public boolean isDeclaredCategorical(int column) {
    return isCategorical.test(column);
  }
}
