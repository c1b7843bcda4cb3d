package org.cpgscore.cohort;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.cpgscore.data.PhenotypeTable.Cell;
import org.cpgscore.data.PhenotypeTable.Column;
import org.cpgscore.ids.SampleIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/**
 * The columns of one name in several tables, merged to one cell per sample. Tables that describe
 * different samples are thereby stacked, and those that describe the same samples are joined.
 *
 * @param sources the name of the file that each cell comes from
 * @param columns the tables' columns
 */
record MergedColumn(String name, List<Cell> cells, List<String> sources, List<Column> columns) {
  private static final int MAX_LISTED_COLUMNS = 40;

  /**
   * Merges the columns named {@code columnName}. A table without that exact name contributes the
   * column with the same R name, ignoring case, for the samples that the other tables do not have.
   *
   * @param sampleIndices the samples to fill; the cells of the others are absent
   */
  static MergedColumn mergeColumns(
      List<TableMatch> tables, String columnName, int[] sampleIndices, int sampleCount) {
    List<Cell> cells = new ArrayList<>(Collections.nCopies(sampleCount, Cell.ABSENT));
    List<String> sources = new ArrayList<>(Collections.nCopies(sampleCount, ""));
    List<Column> columns = new ArrayList<>();
    for (boolean isExact : new boolean[] {true, false}) {
      int[] unfilledIndices =
          Arrays.stream(sampleIndices).filter(sample -> sources.get(sample).isEmpty()).toArray();
      for (TableMatch table : tables) {
        for (Column column : findColumns(table, columnName, isExact)) {
          if (unfilledIndices.length > 0 || columns.isEmpty()) {
            columns.add(column);
            copyCells(table, column, unfilledIndices, cells, sources);
          }
        }
      }
    }
    if (columns.isEmpty()) {
      throw InputException.of(
          "%s has no column %s. The columns are %s.",
          String.join(" joined with ", tables.stream().map(t -> t.table().source()).toList()),
          Messages.quote(columnName),
          Messages.formatList(listColumnNames(tables), MAX_LISTED_COLUMNS));
    }
    return new MergedColumn(columns.getFirst().name(), cells, sources, columns);
  }

  static List<String> listColumnNames(List<TableMatch> tables) {
    return tables.stream()
        .flatMap(table -> table.table().columns().stream())
        .map(Column::name)
        .distinct()
        .toList();
  }

  private static List<Column> findColumns(TableMatch table, String columnName, boolean isExact) {
    List<Column> columns = table.table().columns();
    List<Column> exact = columns.stream().filter(c -> c.name().equals(columnName)).toList();
    if (isExact || !exact.isEmpty()) {
      return isExact ? exact : List.of();
    }
    String syntacticName = SampleIds.toRName(columnName);
    return columns.stream()
        .filter(column -> SampleIds.toRName(column.name()).equalsIgnoreCase(syntacticName))
        .toList();
  }

  private static void copyCells(
      TableMatch table,
      Column column,
      int[] sampleIndices,
      List<Cell> cells,
      List<String> sources) {
    for (int sample : sampleIndices) {
      if (table.getRow(sample) < 0) {
        continue;
      }
      Cell cell = column.cells().get(table.getRow(sample));
      Cell previous = cells.get(sample);
      if (previous.missing()) {
        cells.set(sample, cell);
        sources.set(sample, table.table().source());
      } else if (!cell.missing()
          && cell.number() != previous.number()
          && !cell.text().equals(previous.text())) {
        throw InputException.of(
            "%s and %s both have a column %s, with different values for one sample (lines %d and"
                + " %d). Rename one of the columns, or give different samples different IDs.",
            sources.get(sample),
            table.table().source(),
            Messages.quote(column.name()),
            previous.line(),
            cell.line());
      }
    }
  }

  /** Rejects a stacked table without this column, because all its samples would be excluded. */
  void requireEveryCohort(List<TableMatch> tables, int[] sampleIndices) {
    for (TableMatch table : tables) {
      int[] samples = Arrays.stream(sampleIndices).filter(i -> table.getRow(i) >= 0).toArray();
      if (samples.length > 0 && Arrays.stream(samples).allMatch(i -> sources.get(i).isEmpty())) {
        throw InputException.of(
            "%s has no column %s, and no other file has it for those samples. Use the same column"
                + " names in all files of %s, or select samples with %s.",
            table.table().source(), Messages.quote(name), Parameter.PHENO, Parameter.SUBSET);
      }
    }
  }

  /** Rejects a variable that is 0/1 in one file and 1/2 or a pair of words in another. */
  void requireSameCoding(List<Cell> decodedCells) {
    Map<String, Set<String>> labelsBySource = new LinkedHashMap<>();
    for (int sample = 0; sample < sources.size(); sample++) {
      if (!decodedCells.get(sample).missing()) {
        labelsBySource
            .computeIfAbsent(sources.get(sample), _ -> new TreeSet<>())
            .add(decodedCells.get(sample).getLabel());
      }
    }
    Set<Set<String>> numericCodings = Set.of(Set.of("0", "1"), Set.of("1", "2"));
    labelsBySource.forEach((source, labels) ->
        labelsBySource.forEach((otherSource, otherLabels) -> {
          if (numericCodings.contains(labels)
              && !labels.equals(otherLabels)
              && (numericCodings.contains(otherLabels) || Levels.isDichotomy(otherLabels))) {
            throw InputException.of(
                "Column %s is coded %s in %s, but %s in %s. Use one coding or, if these are"
                    + " different levels, add the column to %s.",
                Messages.quote(name),
                Messages.formatExamples(labels),
                source,
                Messages.formatExamples(otherLabels),
                otherSource,
                Parameter.CATEGORICAL);
          }
        }));
  }
}
