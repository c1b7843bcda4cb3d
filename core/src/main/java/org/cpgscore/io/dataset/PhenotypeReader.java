package org.cpgscore.io.dataset;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.data.PhenotypeTable;
import org.cpgscore.data.PhenotypeTable.Cell;
import org.cpgscore.data.PhenotypeTable.Column;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.NumberParser;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.MissingCodes;

/** Reads a table with one row per sample, or the sample metadata of a GEO series matrix. */
public final class PhenotypeReader {
  /** The name of the derived column of IDs that consist of the chip and the position on it. */
  private static final String SENTRIX_COLUMN_NAME = "Sentrix";

  /** A phenotype table may include some probes as covariates. */
  private static final int MAX_PROBE_COLUMNS = 5_000;

  /** The size of a cell with its text, and a margin for the rest of the job. */
  private static final int HEAP_BYTES_PER_CELL = 160;

  private static final Pattern PLUS_LEVEL = Pattern.compile("\\++|\\+/-|±");
  private static final Pattern POINT_GROUPED_INTEGER =
      Pattern.compile("-?(\\d{1,3}|[1-9]\\d{0,2}\\.\\d{3})");
  private static final Set<String> DASHES = Set.of("-", "–", "—", "−");

  private PhenotypeReader() {}

  public static PhenotypeTable readPhenotypes(InputSource source) {
    try (TableReader fileTable =
        FormatRegistry.openTable(source, PhenotypeReader::isPhenotypeTable)) {
      TableReader table =
          GeoSampleParser.isSeriesMatrix(fileTable)
              ? GeoSampleParser.parseSampleTable(fileTable)
              : fileTable;
      rejectMatrix(table);
      List<Column> columns = readColumns(table);
      if (columns.getFirst().cells().isEmpty()) {
        throw InputException.of("%s has a header but no samples.", table.getName());
      }
      deriveSentrixIds(new ColumnResolver(table, Map.of()), columns).ifPresent(columns::add);
      return new PhenotypeTable(table.getName(), columns);
    }
  }

  private static void rejectMatrix(TableReader table) {
    if (table.findProbeColumn() >= 0
        || table.getHeader().stream().filter(ProbeIds::isProbeId).count() > MAX_PROBE_COLUMNS) {
      throw InputException.of(
          "%s is indexed by probe IDs, like a methylation matrix. %s requires a table of phenotypes"
              + " with one row per sample.",
          table.getName(), Parameter.PHENO);
    }
  }

  private static List<Column> readColumns(TableReader table) {
    List<String> header = table.getHeader();
    List<Column> columns =
        IntStream.range(0, header.size())
            .mapToObj(
                i -> new Column(header.get(i), new ArrayList<>(), table.isDeclaredCategorical(i)))
            .collect(Collectors.toCollection(ArrayList::new));
    long maxRowCount = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CELL / header.size();
    table.forEachRow(row -> {
      if (columns.getFirst().cells().size() >= maxRowCount) {
        throw InputException.of(
            "%s has more than %,d rows of %,d columns, which is too large for a phenotype table. If"
                + " it is not a methylation matrix, remove unused columns or increase %s.",
            table.getName(), maxRowCount, header.size(), Parameter.MEMORY);
      }
      for (int i = 0; i < columns.size(); i++) {
        columns
            .get(i)
            .cells()
            .add(parseCell(row.cells().get(i), row.line(), table.getNumberParser()));
      }
    });
    columns.forEach(column -> restoreMinusLevel(column.cells()));
    columns.forEach(column -> markThousandsPoints(column.cells()));
    return columns;
  }

  /**
   * Marks cells such as 1.200 as ambiguous if the column's other numbers are integers such as 340.
   * A program that writes trailing zeros would have written 340.000.
   */
  private static void markThousandsPoints(List<Cell> cells) {
    List<Cell> numbers = cells.stream().filter(cell -> Double.isFinite(cell.number())).toList();
    if (numbers.stream().allMatch(cell -> POINT_GROUPED_INTEGER.matcher(cell.text()).matches())
        && numbers.stream().anyMatch(cell -> cell.text().contains(".") && cell.text().endsWith("0"))
        && numbers.stream()
            .anyMatch(cell ->
                !cell.text().contains(".")
                    && cell.number() != 0
                    && !MissingCodes.isConventionalCode(cell.number()))) {
      cells.replaceAll(cell ->
          Double.isFinite(cell.number()) && cell.text().contains(".")
              ? new Cell(
                  cell.text(),
                  false,
                  Double.NaN,
                  "is ambiguous: its point may be a thousands separator",
                  cell.line())
              : cell);
    }
  }

  /** Makes a dash a level, and not a missing value, in a column that also has plus signs. */
  private static void restoreMinusLevel(List<Cell> cells) {
    if (cells.stream().anyMatch(cell -> PLUS_LEVEL.matcher(cell.text()).matches())) {
      cells.replaceAll(cell ->
          DASHES.contains(cell.text())
              ? new Cell("-", false, Double.NaN, "is not a number", cell.line())
              : cell);
    }
  }

  private static boolean isPhenotypeTable(TableReader table) {
    return table.getHeader().size() > 1
        && !table.getPreviewRows().isEmpty()
        && !table.hasProbeIds();
  }

  /** Returns the IDs that minfi and similar packages derive from an Illumina sample sheet. */
  private static Optional<Column> deriveSentrixIds(ColumnResolver resolver, List<Column> columns) {
    int chipColumn = resolver.findColumnByPattern("sentrix(id|barcode)(a)?|slide");
    int positionColumn = resolver.findColumnByPattern("sentrix(position|pos)(a)?|array");
    int basenameColumn = resolver.findColumnByPattern("basename");
    boolean hasBasenamePaths =
        basenameColumn >= 0
            && columns.get(basenameColumn).cells().stream()
                .anyMatch(cell -> cell.text().matches(".*[/\\\\].*"));
    if (!hasBasenamePaths && (chipColumn < 0 || positionColumn < 0)) {
      return Optional.empty();
    }
    List<Cell> idCells = new ArrayList<>();
    for (int row = 0; row < columns.getFirst().cells().size(); row++) {
      Cell sourceCell =
          columns.get(hasBasenamePaths ? basenameColumn : chipColumn).cells().get(row);
      String id =
          hasBasenamePaths
              ? sourceCell.text().replaceFirst(".*[/\\\\]", "")
              : sourceCell.text() + "_" + columns.get(positionColumn).cells().get(row).text();
      idCells.add(parseCell(id, sourceCell.line(), NumberParser.POINT));
    }
    return Optional.of(new Column(SENTRIX_COLUMN_NAME, idCells, false));
  }

  private static Cell parseCell(String text, long line, NumberParser numberParser) {
    try {
      double number = numberParser.parseNumber(text);
      return Double.isInfinite(number)
          ? new Cell(text, false, Double.NaN, "is not a finite number", line)
          : new Cell(text, Double.isNaN(number), number, null, line);
    } catch (NumberParser.NumberParseException e) {
      return new Cell(text, false, Double.NaN, e.getReason(), line);
    }
  }
}
