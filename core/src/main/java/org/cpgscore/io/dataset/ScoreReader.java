package org.cpgscore.io.dataset;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.ids.ColumnNames;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.MissingCodes;

/** Reads a table with one row per sample and one column per score. */
public final class ScoreReader {
  /** The normalised names of sample ID columns, in order of precedence. */
  private static final List<String> ID_COLUMN_NAMES =
      List.of("sample", "sampleid", "samplename", "iid", "id", "basename", "sentrixid");

  /** PLINK's family ID column, which may be numeric but is not a score. */
  private static final String FAMILY_COLUMN_NAME = "fid";

  private static final int MAX_LISTED_COLUMNS = 5;

  /** Fewer ascending integers may be a score by chance. */
  private static final int MIN_COUNTER_ROWS = 10;

  /**
   * The scores in one file.
   *
   * @param columns each score's values by name, in the order of {@code sampleIds}; NaN if missing
   */
  public record ScoreTable(
      InputSource source, List<String> sampleIds, Map<String, double[]> columns) {}

  private ScoreReader() {}

  /**
   * Reads every named numeric column of {@code source} other than the sample IDs.
   *
   * @param idColumnName the sample ID column, used if the file has a column of this name
   * @param excludedNames the names of columns that are known not to be scores
   */
  public static ScoreTable readScores(
      InputSource source, Optional<String> idColumnName, Set<String> excludedNames, RunLog log) {
    try (TableReader table = FormatRegistry.openTable(source)) {
      List<String> header = table.getHeader();
      int idColumn =
          idColumnName
              .map(header::indexOf)
              .filter(column -> column >= 0)
              .orElseGet(() -> detectIdColumn(table));
      int[] candidates =
          Indices.filter(
              header.size(),
              column ->
                  column != idColumn
                      && isScoreName(header.get(column), excludedNames)
                      && !isRowCounter(table, column));
      int[] scoreColumns =
          IntStream.of(candidates).filter(column -> isNumericColumn(table, column)).toArray();
      if (scoreColumns.length == 0) {
        throw InputException.of(
            "%s has no scores. It requires a header, a column of sample IDs and a numeric column"
                + " for each score.",
            table.getName());
      }
      List<String> nonNumericNames =
          IntStream.of(candidates)
              .filter(column -> !isNumericColumn(table, column))
              .mapToObj(header::get)
              .toList();
      if (!nonNumericNames.isEmpty()) {
        log.addNote(
            "%s: ignored %s: %s.",
            table.getName(),
            Messages.formatCount(nonNumericNames.size(), "non-numeric column"),
            Messages.formatList(nonNumericNames, MAX_LISTED_COLUMNS));
      }
      ScoreTable scores = readColumns(source, table, idColumn, scoreColumns);
      log.recordInterpretation(
          "Sample IDs in " + table.getName(),
          "%s; %s",
          header.get(idColumn).isEmpty()
              ? "the row names"
              : "column " + Messages.quote(header.get(idColumn)),
          Messages.formatCount(scores.sampleIds().size(), "row"));
      scores.columns().replaceAll((name, values) -> replaceMissingCodes(table, name, values, log));
      return scores;
    }
  }

  /** Replaces the codes in a score. Among fractions, even an ambiguous code is no score. */
  private static double[] replaceMissingCodes(
      TableReader table, String name, double[] values, RunLog log) {
    boolean hasFractions = Arrays.stream(values).anyMatch(value -> Math.abs(value % 1) > 0);
    List<MissingCodes.Code> codes =
        MissingCodes.findCodes(values).stream()
            .filter(code -> hasFractions || !code.ambiguous())
            .toList();
    if (!codes.isEmpty()) {
      log.recordInterpretation(
          "Score " + Messages.quote(name) + " in " + table.getName(),
          "read as missing: %s",
          codes.stream()
              .map(code -> Messages.format("%.0f (%,d)", code.value(), code.count()))
              .collect(Collectors.joining(", ")));
    }
    return MissingCodes.replaceCodes(values, codes);
  }

  /** Returns whether {@code column} has a name such as {@code row} and numbers the rows. */
  private static boolean isRowCounter(TableReader table, int column) {
    List<String> cells = table.getPreviewValues(column);
    if (!cells.stream().allMatch(cell -> cell.matches("\\d{1,9}"))) {
      return false;
    }
    double[] numbers = cells.stream().mapToDouble(Double::parseDouble).toArray();
    return ColumnNames.isCounterName(table.getHeader().get(column))
        && (ColumnNames.isRowSequence(numbers)
            || (numbers.length >= MIN_COUNTER_ROWS
                && IntStream.range(1, numbers.length).allMatch(i -> numbers[i] > numbers[i - 1])));
  }

  private static boolean isScoreName(String columnName, Set<String> excludedNames) {
    String normalisedName = CellText.normaliseName(columnName);
    return !columnName.isEmpty()
        && !excludedNames.contains(columnName)
        && !ID_COLUMN_NAMES.contains(normalisedName)
        && !normalisedName.equals(FAMILY_COLUMN_NAME);
  }

  private static ScoreTable readColumns(
      InputSource source, TableReader table, int idColumn, int[] scoreColumns) {
    List<String> sampleIds = new ArrayList<>();
    List<double[]> rows = new ArrayList<>();
    Map<String, Long> lineBySampleId = new HashMap<>();
    table.forEachRow(row -> {
      String sampleId = row.getCell(idColumn);
      Long previousLine = lineBySampleId.put(sampleId, row.line());
      if (sampleId.isEmpty() || previousLine != null) {
        throw table.createCellError(
            row,
            idColumn,
            sampleId.isEmpty()
                ? "is not a sample ID; every row requires one"
                : "duplicates the sample ID on line " + previousLine + "; keep one row per sample");
      }
      sampleIds.add(sampleId);
      rows.add(
          IntStream.of(scoreColumns)
              .mapToDouble(column -> parseScore(table, row, column))
              .toArray());
    });
    Map<String, double[]> scores = new LinkedHashMap<>();
    for (int scoreIndex : Indices.range(scoreColumns.length)) {
      String name = table.getHeader().get(scoreColumns[scoreIndex]);
      if (scores.put(name, rows.stream().mapToDouble(row -> row[scoreIndex]).toArray()) != null) {
        throw InputException.of(
            "%s has two columns named %s. Rename one.", table.getName(), Messages.quote(name));
      }
    }
    return new ScoreTable(source, sampleIds, scores);
  }

  private static double parseScore(TableReader table, Row row, int column) {
    double value = table.parseNumber(row, column);
    if (Double.isInfinite(value)) {
      throw table.createCellError(row, column, "is not a finite number");
    }
    return value;
  }

  /**
   * Returns the column with a standard ID name, else the first non-numeric column, else one with
   * another ID name, else 0.
   */
  private static int detectIdColumn(TableReader table) {
    List<String> header = table.getHeader();
    List<String> normalisedHeader = header.stream().map(CellText::normaliseName).toList();
    return Stream.of(
            ID_COLUMN_NAMES.stream()
                .mapToInt(normalisedHeader::indexOf)
                .filter(column -> column >= 0),
            IntStream.range(0, header.size())
                .filter(
                    column -> !isNumericColumn(table, column) && hasDistinctValues(table, column)),
            IntStream.range(0, header.size())
                .filter(column -> ColumnNames.isIdName(header.get(column))),
            IntStream.range(0, header.size()).filter(column -> !isNumericColumn(table, column)))
        .flatMapToInt(columns -> columns)
        .findFirst()
        .orElse(0);
  }

  private static boolean hasDistinctValues(TableReader table, int column) {
    List<String> cells = table.getPreviewValues(column);
    return 2 * cells.stream().distinct().count() > cells.size();
  }

  /**
   * Returns whether at least half of the preview values of {@code column} look numeric. Its other
   * values are then reported as errors.
   */
  private static boolean isNumericColumn(TableReader table, int column) {
    List<String> cells =
        table.getPreviewRows().stream()
            .map(row -> row.getCell(column))
            .filter(cell -> !CellText.isMissing(cell))
            .toList();
    long numericCount =
        cells.stream()
            .filter(cell -> cell.chars().allMatch(c -> "0123456789+-−.,eE".indexOf(c) >= 0))
            .count();
    return 2 * numericCount >= cells.size() && !table.isDeclaredCategorical(column);
  }
}
