package org.cpgscore.io.matrix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.NumberParser;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * The orientation of a table of methylation values, and the columns that contain them.
 *
 * @param valueColumns column indices in ascending order
 * @param columnIds the sample or probe ID of each value column
 * @param textColumns the names of the columns that are skipped because they contain text
 * @param protectedColumns the columns that the name of the ID column marks as protected
 */
public record MatrixLayout(
    boolean rowsAreProbes,
    int idColumn,
    int[] valueColumns,
    List<String> columnIds,
    List<String> textColumns,
    List<ProtectedColumn> protectedColumns) {
  private static final Pattern ANNOTATION_NAME =
      Pattern.compile(
          "end|strand|gene(s|symbol|name)?|index|name|ilmnid|(ucsc|relationto|infinium).*|genomebuild|remarks?|notes?|comments?");
  private static final Pattern NUMBER_LIKE =
      Pattern.compile("(?is)[-+−]?inf.*|[-+−.,]?\\d[^\\p{L}]*(e.*)?|.*\\d[.,]\\d+.?|#.*");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
  private static final Pattern AVERAGE_WORD = Pattern.compile("(?i)mean|average|avg|median");
  private static final Set<String> SAMPLE_COLUMN_NAMES = Set.of("sample", "sampleid", "samplename");

  /**
   * Returns whether {@code table} has probe IDs along one axis and numeric values in its first row.
   */
  public static boolean isMatrixTable(TableReader table) {
    if (table.getPreviewRows().isEmpty() || !table.hasProbeIds()) {
      return false;
    }
    try {
      Row firstRow = table.getPreviewRows().getFirst();
      Arrays.stream(detectLayout(table).valueColumns)
          .forEach(column -> table.getNumberParser().parseNumber(firstRow.getCell(column)));
      return true;
    } catch (InputException | NumberParser.NumberParseException e) {
      return false;
    }
  }

  /**
   * Detects the layout from the position of the probe IDs. Unrecognised IDs are assumed to name
   * rows.
   */
  public static MatrixLayout detectLayout(TableReader table) {
    List<String> header = table.getHeader();
    requireValues(table);
    int probeColumn = table.findProbeColumn();
    if (probeColumn >= 0 && isEwasHeader(header)) {
      throw InputException.of(
          "%s contains the results of an EWAS, not methylation values of samples. Pass it as %s.",
          table.getName(), Parameter.SUMSTATS);
    }
    int[] probeIdColumns =
        Indices.filter(header.size(), column -> ProbeIds.isProbeId(header.get(column)));
    boolean rowsAreProbes =
        probeColumn >= 0
            || (probeIdColumns.length == 0
                && !SAMPLE_COLUMN_NAMES.contains(CellText.normaliseName(header.getFirst())));
    int idColumn =
        probeColumn >= 0
            ? probeColumn
            : findIdColumn(header, rowsAreProbes ? ColumnRole.PROBE : ColumnRole.SAMPLE);
    if (ProbeIds.isProbeId(header.get(idColumn))
        || (probeColumn < 0 && containsOnlyDecimals(table, idColumn))) {
      throw InputException.of(
          "%s has no row IDs. In R, set the row names before saving it.", table.getName());
    }
    int[] candidates =
        !rowsAreProbes && probeIdColumns.length > 0
            ? probeIdColumns
            : selectCandidateColumns(header, idColumn, rowsAreProbes);
    int[] textColumns =
        Arrays.stream(candidates)
            .filter(column -> probeColumn >= 0 && containsOnlyText(table, column))
            .toArray();
    int[] valueColumns =
        Arrays.stream(candidates)
            .filter(column -> Arrays.binarySearch(textColumns, column) < 0)
            .toArray();
    if (valueColumns.length <= textColumns.length) {
      throw InputException.of(
          "%s has no columns of methylation values. Expected a numeric column for each sample.",
          table.getName());
    }
    return new MatrixLayout(
        rowsAreProbes,
        idColumn,
        valueColumns,
        Indices.gather(header, valueColumns),
        Indices.gather(header, textColumns),
        ProtectedColumn.parseLabel(header.get(idColumn)));
  }

  /**
   * Returns whether {@code column} has text, such as gene names, and no cell that resembles a
   * number.
   */
  private static boolean containsOnlyText(TableReader table, int column) {
    boolean hasText = false;
    for (Row row : table.getPreviewRows()) {
      String cell = row.getCell(column);
      if (!CellText.isMissing(cell) && !row.isComment()) {
        if (NUMBER_LIKE.matcher(cell).matches()) {
          return false;
        }
        hasText = true;
      }
    }
    return hasText;
  }

  /** Adds a note that lists the {@link #textColumns}, if there are any. */
  public void logTextColumns(String fileName, RunLog log) {
    if (!textColumns.isEmpty()) {
      log.addNote(
          "%s: skipped %s of text: %s.",
          fileName,
          Messages.formatCount(textColumns.size(), "column"),
          Messages.formatExamples(textColumns));
    }
  }

  /** Logs the skipped columns and returns a builder for the rows of this layout. */
  public MatrixBuilder createBuilder(
      String fileName, Predicate<String> isRequested, ExecutionContext context) {
    logTextColumns(fileName, context.log());
    return new MatrixBuilder(fileName, columnIds, rowsAreProbes, isRequested, context)
        .withProtectedColumns(protectedColumns);
  }

  /**
   * Parses the value columns of {@code row} with the table's parser, to {@code
   * destination[offset]}.
   */
  public void readRowValues(TableReader table, Row row, float[] destination, int offset) {
    if (row.getCell(idColumn).isEmpty()) {
      throw InputException.of("%s, line %d: the row has no ID.", table.getName(), row.line());
    }
    for (int i = 0; i < valueColumns.length; i++) {
      String cell = row.getCell(valueColumns[i]);
      try {
        destination[offset + i] =
            MatrixBuilder.toFiniteOrNaN(table.getNumberParser().parseNumber(cell));
      } catch (NumberParser.NumberParseException e) {
        throw InputException.of(
            "%s, line %d, %s %s: %s %s.",
            table.getName(),
            row.line(),
            rowsAreProbes ? "sample" : "probe",
            columnIds.get(i),
            Messages.quote(cell),
            e.getReason());
      }
    }
  }

  /**
   * Returns whether {@code header} has a p-value, other than a detection p-value, and an effect.
   */
  private static boolean isEwasHeader(List<String> header) {
    return header.stream().anyMatch(ColumnRole.P::matchesName)
        && !SignalColumns.isSignalReport(header)
        && header.stream().anyMatch(MatrixLayout::isEffectStatisticName);
  }

  /**
   * Returns whether {@code columnName}, or its first or last word, denotes an effect, a z-score or
   * an SE.
   */
  private static boolean isEffectStatisticName(String columnName) {
    List<String> names = new ArrayList<>(List.of(columnName));
    List<String> words = WORD.matcher(columnName).results().map(MatchResult::group).toList();
    // "S1 Average Beta" is the methylation of a sample.
    if (words.size() > 1 && words.stream().noneMatch(AVERAGE_WORD.asMatchPredicate())) {
      names.addAll(List.of(words.getFirst(), words.getLast()));
    }
    // "B" and "P" may both be sample IDs.
    return (ColumnRole.EFFECT.matchesAmbiguousName(columnName) && columnName.length() > 1)
        || Stream.of(ColumnRole.EFFECT, ColumnRole.RATIO, ColumnRole.Z, ColumnRole.SE)
            .anyMatch(role -> names.stream().anyMatch(role::matchesName));
  }

  private static void requireValues(TableReader table) {
    if (!table.hasHeader()) {
      throw InputException.of(
          "%s has no header row. Add one with the sample IDs.", table.getName());
    }
    if (!table.getPreviewRows().stream().allMatch(Row::isComment)) {
      return;
    }
    if (table.getPreamble().stream()
        .anyMatch(row -> row.getCell(0).equals("!Sample_geo_accession"))) {
      throw InputException.of(
          "%s is a GEO series matrix with an empty table. Pass it as %s, and read the methylation"
              + " values from the supplementary files of the series.",
          table.getName(), Parameter.PHENO);
    }
    throw InputException.of("%s has a header but no values.", table.getName());
  }

  /** Returns 0, unless R's row numbers precede the IDs or the last column is a pandas index. */
  private static int findIdColumn(List<String> header, ColumnRole role) {
    if (header.size() > 2 && header.getFirst().isEmpty() && role.matchesName(header.get(1))) {
      return 1;
    }
    String lastName = header.getLast();
    boolean isIndexLast =
        lastName.equals("__index_level_0__")
            || (ProbeIds.isProbeId(header.getFirst()) && role.matchesName(lastName));
    return isIndexLast ? header.size() - 1 : 0;
  }

  private static boolean containsOnlyDecimals(TableReader table, int column) {
    return table.getPreviewRows().stream()
        .allMatch(row -> row.getCell(column).matches("-?\\d[.,]\\d{2,}(E.*)?|NA"));
  }

  /** Returns the columns that may contain values, according to their names. */
  private static int[] selectCandidateColumns(
      List<String> header, int idColumn, boolean rowsAreProbes) {
    int firstColumn = idColumn == header.size() - 1 ? 0 : idColumn + 1;
    int[] columns =
        Indices.filter(
            header.size(),
            column ->
                column >= firstColumn && column != idColumn && !isAnnotation(header.get(column)));
    return rowsAreProbes
        ? Indices.gather(columns, SignalColumns.selectValueColumns(Indices.gather(header, columns)))
        : columns;
  }

  private static boolean isAnnotation(String columnName) {
    return ColumnRole.CHR.matchesName(columnName)
        || ColumnRole.POS.matchesName(columnName)
        || ColumnRole.START.matchesName(columnName)
        || ColumnRole.PROBE.matchesName(columnName)
        || ANNOTATION_NAME.matcher(CellText.normaliseName(columnName)).matches();
  }
}
