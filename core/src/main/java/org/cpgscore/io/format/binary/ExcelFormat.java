package org.cpgscore.io.format.binary;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.MemberSelector;
import org.cpgscore.io.ZipArchive;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.io.matrix.MatrixLayout;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.RowReader;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** Excel workbooks (.xlsx). */
public final class ExcelFormat implements TableFormat, MatrixFormat {
  /**
   * The leading rows that determine the column count. Later cells outside it are ignored as
   * comments.
   */
  private static final int WIDTH_DETECTION_ROWS = 300;

  @Override
  public boolean canRead(InputSource source, byte[] prefix) {
    return ZipArchive.isZip(prefix);
  }

  @Override
  public String describeFormat(InputSource source) {
    return "Excel workbook";
  }

  @Override
  public TableReader openTable(InputSource source, Predicate<TableReader> isCandidate) {
    InputStreams.requireUncompressed(source);
    ReadableWorkbook workbook = source.readOrThrow(() -> openWorkbook(source));
    try {
      List<Sheet> sheets = workbook.getSheets().filter(sheet -> hasRows(source, sheet)).toList();
      int sheetIndex =
          MemberSelector.selectSingleMember(
              source,
              "sheet",
              sheets.stream().map(Sheet::getName).toList(),
              i -> isCandidateSheet(source, sheets.get(i), isCandidate));
      Sheet sheet = sheets.get(sheetIndex);
      String name = source.path().getFileName() + (sheets.size() > 1 ? ":" + sheet.getName() : "");
      return TableReader.openTable(
          name, openRows(source, sheet, () -> IOUtils.closeQuietly(workbook)));
    } catch (RuntimeException e) {
      IOUtils.closeQuietly(workbook);
      throw e;
    }
  }

  @Override
  public MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    try (TableReader table = openTable(source, MatrixLayout::isMatrixTable)) {
      MatrixLayout layout = MatrixLayout.detectLayout(table);
      MatrixBuilder builder = layout.createBuilder(table.getName(), isRequested, context);
      float[] values = new float[layout.valueColumns().length];
      AtomicInteger rowIndex = new AtomicInteger();
      table.forEachRow(row -> {
        layout.readRowValues(table, row, values, 0);
        builder.addRows(
            rowIndex.getAndIncrement(), List.of(row.getCell(layout.idColumn())), values);
      });
      return builder.build();
    }
  }

  private static ReadableWorkbook openWorkbook(InputSource source) throws IOException {
    ZipArchive.verifyEntries(source);
    return new ReadableWorkbook(source.path().toFile(), new ReadingOptions(false, true));
  }

  private static boolean hasRows(InputSource source, Sheet sheet) {
    try (RowReader rows = openRows(source, sheet, () -> {})) {
      return rows.readRow() != null;
    }
  }

  private static boolean isCandidateSheet(
      InputSource source, Sheet sheet, Predicate<TableReader> isCandidate) {
    try (TableReader table =
        TableReader.openTable(source.getName(), openRows(source, sheet, () -> {}))) {
      return isCandidate.test(table);
    } catch (InputException e) {
      return false;
    }
  }

  /** Opens the non-empty rows of {@code sheet}, padded or truncated to equal width. */
  private static RowReader openRows(InputSource source, Sheet sheet, Runnable onClose) {
    Iterator<Row> sheetRows =
        source.readOrThrow(() ->
            sheet
                .openStream()
                .map(ExcelFormat::convertRow)
                .filter(row -> row.countNonEmptyCells() > 0)
                .iterator());
    Supplier<Optional<Row>> nextRow =
        () ->
            source.readOrThrow(
                () -> sheetRows.hasNext() ? Optional.of(sheetRows.next()) : Optional.empty());
    Supplier<Stream<Row>> remainingRows =
        () -> Stream.generate(nextRow).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    List<Row> leadingRows = remainingRows.get().limit(WIDTH_DETECTION_ROWS).toList();
    int width = leadingRows.stream().mapToInt(Row::getNonEmptyWidth).max().orElse(0);
    return RowReader.of(
        Stream.concat(leadingRows.stream(), remainingRows.get())
            .map(row ->
                new Row(row.line(), IntStream.range(0, width).mapToObj(row::getCell).toList()))
            .iterator(),
        onClose);
  }

  private static Row convertRow(org.dhatim.fastexcel.reader.Row row) {
    return new Row(row.getRowNum(), row.stream().map(ExcelFormat::formatCell).toList());
  }

  private static String formatCell(@Nullable Cell cell) {
    if (cell == null || cell.getValue() == null) {
      return cell != null && cell.getType() == CellType.ERROR
          ? String.valueOf(cell.getRawValue())
          : "";
    }
    // Excel stores 17 digits; the shortest representation shows the precision of the original
    // value.
    return switch (cell.getValue()) {
      case BigDecimal number -> CellText.formatNumber(number.doubleValue());
      case Boolean logical -> logical ? "TRUE" : "FALSE";
      case Object other -> CellText.cleanCell(other.toString());
    };
  }
}
