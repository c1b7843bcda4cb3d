package org.cpgscore.cohort;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.cpgscore.data.PhenotypeTable;
import org.cpgscore.data.PhenotypeTable.Cell;
import org.cpgscore.data.PhenotypeTable.Column;
import org.cpgscore.ids.ColumnNames;
import org.cpgscore.ids.SampleIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/** The rows of a phenotype table that a column of IDs assigns to the samples. */
record TableMatch(PhenotypeTable table, Column idColumn, SampleIds.Match match) {
  private static final int MAX_LISTED_COLUMNS = 40;

  /** A column with a smaller fraction of distinct values does not identify rows. */
  private static final double MIN_DISTINCT_FRACTION = 0.9;

  /** Two equally named columns are ambiguous if their match counts have at least this ratio. */
  private static final double MIN_AMBIGUOUS_RATIO = 0.8;

  private static final Pattern SCIENTIFIC_NOTATION = Pattern.compile("\\d[.,]\\d+[eE]\\+\\d+");

  /** The evidence, in ascending order, that a column holds IDs, apart from its matches. */
  private enum Evidence {
    ROW_COUNTER,
    NONE,
    ID_NAME
  }

  /**
   * Matches the rows of {@code table} to {@code sampleIds}. The result may have no match.
   *
   * @param idColumnName the column of sample IDs; empty to detect it
   */
  static TableMatch matchTable(
      PhenotypeTable table, List<String> sampleIds, Optional<String> idColumnName) {
    List<TableMatch> candidates =
        table.columns().stream()
            .filter(column ->
                idColumnName
                    .map(column.name()::equals)
                    .orElseGet(() -> column == table.columns().getFirst() || !isFractional(column)))
            .map(column ->
                new TableMatch(table, column, SampleIds.matchIds(sampleIds, column.getTexts())))
            .toList();
    if (candidates.isEmpty()) {
      throw InputException.of(
          "%s has no column %s. Set %s to one of %s.",
          table.source(),
          Messages.quote(idColumnName.orElse("")),
          Parameter.ID_COLUMN,
          Messages.formatList(
              table.columns().stream().map(Column::name).toList(), MAX_LISTED_COLUMNS));
    }
    TableMatch selected = selectCandidate(candidates);
    selected.rejectConflictingRows();
    return selected;
  }

  /**
   * Returns the candidate with the most matches, unless one with better evidence assigns the
   * samples to other rows.
   */
  private static TableMatch selectCandidate(List<TableMatch> candidates) {
    Comparator<TableMatch> byCount = Comparator.comparingInt(TableMatch::getMatchCount);
    TableMatch mostMatches =
        candidates.stream().max(byCount.thenComparing(TableMatch::getEvidence)).orElseThrow();
    if (mostMatches.getMatchCount() == 0) {
      return mostMatches;
    }
    List<TableMatch> rivals =
        candidates.stream()
            .filter(other -> 2 * other.getMatchCount() >= mostMatches.getMatchCount())
            .filter(other -> other.hasDistinctIds() && other.contradicts(mostMatches))
            .toList();
    TableMatch best =
        rivals.stream()
            .filter(rival -> rival.getEvidence().compareTo(mostMatches.getEvidence()) > 0)
            .max(Comparator.comparing(TableMatch::getEvidence).thenComparing(byCount))
            .orElse(mostMatches);
    for (TableMatch rival : rivals) {
      if (rival.getEvidence() == best.getEvidence()
          && rival.getMatchCount() >= MIN_AMBIGUOUS_RATIO * best.getMatchCount()
          && rival.contradicts(best)) {
        throw InputException.of(
            "%s: columns %s and %s both contain the sample IDs, in different rows. Select one with"
                + " %s.",
            best.table.source(), best.quoteName(), rival.quoteName(), Parameter.ID_COLUMN);
      }
    }
    for (TableMatch other : candidates) {
      if (best.getEvidence() == Evidence.ROW_COUNTER
          && other.getEvidence() == Evidence.ID_NAME
          && other.hasDistinctIds()
          && (other.getMatchCount() == 0 || other.contradicts(best))) {
        throw InputException.of(
            "%s: the row numbers in column %s match the sample IDs, but column %s, which contains"
                + " %s, does not. Use the same sample IDs in all input files, or set %s.",
            best.table.source(),
            best.quoteName(),
            other.quoteName(),
            Messages.formatExamples(other.idColumn.getTexts()),
            Parameter.ID_COLUMN);
      }
    }
    return best;
  }

  int getMatchCount() {
    return match.getMatchCount();
  }

  /** Returns the row of {@code sample}, or −1. */
  int getRow(int sample) {
    return match.indices()[sample];
  }

  private String quoteName() {
    return Messages.quote(idColumn.name());
  }

  private Evidence getEvidence() {
    double[] numbers = idColumn.cells().stream().mapToDouble(Cell::number).toArray();
    if (ColumnNames.isIdName(idColumn.name())) {
      return Evidence.ID_NAME;
    }
    boolean isCounter =
        ColumnNames.isCounterName(idColumn.name())
            ? Arrays.stream(numbers).allMatch(number -> number == Math.rint(number) && number < 1e5)
            : ColumnNames.isRowSequence(numbers);
    boolean isZeroPadded = idColumn.getTexts().stream().anyMatch(id -> id.matches("0\\d+"));
    return isCounter && !isZeroPadded ? Evidence.ROW_COUNTER : Evidence.NONE;
  }

  private boolean hasDistinctIds() {
    List<String> ids =
        idColumn.cells().stream().filter(cell -> !cell.missing()).map(Cell::text).toList();
    return !ids.isEmpty() && ids.stream().distinct().count() >= MIN_DISTINCT_FRACTION * ids.size();
  }

  /** Returns whether a sample has one row here and a different row in {@code other}. */
  private boolean contradicts(TableMatch other) {
    return IntStream.range(0, match.indices().length)
        .anyMatch(i -> getRow(i) >= 0 && other.getRow(i) >= 0 && getRow(i) != other.getRow(i));
  }

  private static boolean isFractional(Column column) {
    return column.cells().stream().allMatch(cell -> cell.missing() || Math.abs(cell.number()) < 1);
  }

  /** Rejects multiple rows for a matched sample, unless they are identical. */
  private void rejectConflictingRows() {
    Map<String, Integer> firstRowById = new HashMap<>();
    Arrays.stream(match.indices())
        .filter(row -> row >= 0)
        .forEach(row -> firstRowById.put(idColumn.cells().get(row).text(), row));
    for (int row = 0; row < idColumn.cells().size(); row++) {
      Cell id = idColumn.cells().get(row);
      int firstRow = firstRowById.getOrDefault(id.text(), row);
      for (Column column : table.columns()) {
        if (!column.cells().get(firstRow).text().equals(column.cells().get(row).text())) {
          throw InputException.of(
              "%s, lines %d and %d: conflicting rows for sample %s. Keep one row per sample.",
              table.source(),
              idColumn.cells().get(firstRow).line(),
              id.line(),
              Messages.quote(id.text()));
        }
      }
    }
  }

  /** Rejects a table that may be the reason why some of {@code sampleIds} have no row. */
  void requireUsableIds(List<String> sampleIds) {
    if (getMatchCount() == 0) {
      throw InputException.of(
          "%s: no IDs match the sample IDs, such as %s. Column %s contains %s. Use the same sample"
              + " IDs in all input files.",
          table.source(),
          Messages.formatExamples(sampleIds),
          quoteName(),
          Messages.formatExamples(idColumn.getTexts()));
    }
    for (Cell id : idColumn.cells()) {
      if (SCIENTIFIC_NOTATION.matcher(id.text()).matches()
          && SampleIds.matchIds(List.of(id.text()), sampleIds).getMatchCount() == 0) {
        throw InputException.of(
            "%s, line %d, column %s: the ID %s was rounded to scientific notation and matches no"
                + " sample. Save the IDs as text.",
            table.source(), id.line(), idColumn.name(), Messages.quote(id.text()));
      }
    }
  }

  void logMatch(RunLog log) {
    log.recordInterpretation(
        "Sample IDs in " + table.source(),
        "%s; %,d of its %s matched a sample",
        idColumn.name().isEmpty() ? "the row names" : "column " + quoteName(),
        getMatchCount(),
        Messages.formatCount(idColumn.cells().size(), "row"));
    if (match.renamedCount() > 0) {
      log.addNote(
          "%s: matched %s by applying R's make.names() to the IDs (an X prefix, or dots for"
              + " dashes).",
          table.source(), Messages.formatCount(match.renamedCount(), "sample"));
    }
    if (match.reformattedCount() > 0) {
      log.addNote(
          "%s: matched %s by reading the IDs as numbers (dropped leading zeros, or scientific"
              + " notation).",
          table.source(), Messages.formatCount(match.reformattedCount(), "sample"));
    }
  }
}
