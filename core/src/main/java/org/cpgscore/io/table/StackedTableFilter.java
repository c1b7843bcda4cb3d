package org.cpgscore.io.table;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cpgscore.io.ArgumentQuoting;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/** Selects the rows of one analysis (a study, trait or score) from a table in long format. */
public final class StackedTableFilter {
  /** Names of columns in which each value is a separate analysis, most specific first. */
  private static final List<String> DEFINITIVE_COLUMN_NAMES =
      List.of("studyid", "predictor", "trait", "phenotype", "exposure", "outcome", "study");

  /**
   * Names of columns that may be mere annotations. They separate analyses only if probes repeat.
   */
  private static final List<String> AMBIGUOUS_COLUMN_NAMES =
      List.of(
          "pmid",
          "model",
          "analysis",
          "cohort",
          "contrast",
          "comparison",
          "term",
          "variable",
          "score",
          "clock",
          "tissue",
          "celltype",
          "group",
          "subgroup",
          "sex",
          "ancestry",
          "population",
          "timepoint",
          "stage",
          "dataset");

  /** The analysis name that selects every row, for a column that is only an annotation. */
  private static final String ALL_ANALYSES = "all";

  private static final int MAX_LISTED_VALUES = 12;

  /** A column of analysis labels, with the number of accepted rows for each of its values. */
  private record LabelColumn(int index, boolean isDefinitive, Map<String, Integer> rowCounts) {}

  private final TableReader table;
  private final List<String> requestedLabels;
  private final boolean selectsAll;
  private final List<LabelColumn> labelColumns = new ArrayList<>();
  private final Set<String> rejectedLabels = new TreeSet<>();
  private int acceptedRowCount;

  /** Creates a filter for the rows that have each of {@code analysisNames} in some label column. */
  public StackedTableFilter(TableReader table, List<String> analysisNames) {
    this.table = table;
    requestedLabels = analysisNames.stream().filter(name -> !name.equals(ALL_ANALYSES)).toList();
    selectsAll = analysisNames.contains(ALL_ANALYSES);
    List<String> normalisedHeader =
        table.getHeader().stream().map(CellText::normaliseName).toList();
    for (String name :
        Stream.concat(DEFINITIVE_COLUMN_NAMES.stream(), AMBIGUOUS_COLUMN_NAMES.stream()).toList()) {
      int column = normalisedHeader.indexOf(name);
      if (column >= 0 && column != table.findProbeColumn()) {
        labelColumns.add(
            new LabelColumn(column, DEFINITIVE_COLUMN_NAMES.contains(name), new LinkedHashMap<>()));
      }
    }
  }

  /** Returns whether {@code row} belongs to the requested analysis, and records its labels. */
  public boolean acceptRow(Row row) {
    for (String label : requestedLabels) {
      if (labelColumns.stream()
          .noneMatch(column -> row.getCell(column.index).equalsIgnoreCase(label))) {
        labelColumns.stream()
            .limit(1)
            .forEach(column -> rejectedLabels.add(row.getCell(column.index)));
        return false;
      }
    }
    for (LabelColumn column : labelColumns) {
      if (!CellText.isMissing(row.getCell(column.index))) {
        column.rowCounts.merge(row.getCell(column.index), 1, Integer::sum);
      }
    }
    acceptedRowCount++;
    return true;
  }

  /**
   * Rejects the table if no row has the requested labels, or if the accepted rows belong to several
   * analyses.
   *
   * @param hasConflictingRows whether some probe occurs more than once with different values
   */
  public void requireSingleAnalysis(boolean hasConflictingRows) {
    if (acceptedRowCount == 0 && !requestedLabels.isEmpty()) {
      throw InputException.of(
          "%s has no model or study named %s. %s.",
          table.getName(),
          Messages.formatList(requestedLabels, MAX_LISTED_VALUES),
          rejectedLabels.isEmpty()
              ? "Correct or remove " + Parameter.ANALYSIS
              : "Set " + Parameter.ANALYSIS + " to one of " + formatLabels(rejectedLabels));
    }
    for (LabelColumn column : labelColumns) {
      if (column.rowCounts.size() > 1
          && (hasConflictingRows || (column.isDefinitive && !selectsAll))) {
        List<String> labels =
            column.rowCounts.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
        throw InputException.of(
            "%s contains %,d analyses according to column %s: %s. Select one, for example with"
                + " %s%s.",
            table.getName(),
            labels.size(),
            Messages.quote(table.getHeader().get(column.index)),
            formatLabels(labels),
            ArgumentQuoting.formatAssignment(Parameter.ANALYSIS, labels.getFirst()),
            hasConflictingRows
                ? ""
                : ", or use "
                    + Parameter.ANALYSIS.withValue(ALL_ANALYSES)
                    + " if that column is only an annotation");
      }
    }
  }

  /** Lists {@code labels} without truncating any, because the user has to copy one. */
  private static String formatLabels(Collection<String> labels) {
    String listed =
        labels.stream()
            .limit(MAX_LISTED_VALUES)
            .map(ArgumentQuoting::quoteArgument)
            .collect(Collectors.joining(", "));
    return labels.size() > MAX_LISTED_VALUES
        ? Messages.format("%s and %,d more", listed, labels.size() - MAX_LISTED_VALUES)
        : listed;
  }
}
