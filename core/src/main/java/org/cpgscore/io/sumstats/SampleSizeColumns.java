package org.cpgscore.io.sumstats;

import java.util.Map;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.NumberColumn;
import org.cpgscore.io.table.NumberParser;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;

/** Accumulates the sample size of each row of an EWAS. */
final class SampleSizeColumns {
  /** An upper bound on the number of cohorts in a meta-analysis. */
  private static final int MAX_COHORTS = 200;

  private final TableReader table;
  private final int sampleSizeColumn;
  private final int caseCountColumn;
  private final int controlCountColumn;
  private final double sampleSizeFromLabel;
  private final NumberColumn sampleSizes;

  SampleSizeColumns(
      TableReader table, ColumnResolver resolver, ModelColumns modelColumns, RunLog log) {
    this.table = table;
    int candidateColumn = modelColumns.findColumn(ColumnRole.N);
    boolean isCohortCount =
        candidateColumn >= 0
            && !resolver.isUserSpecified(ColumnRole.N)
            && isCohortCountColumn(candidateColumn, modelColumns.countModels());
    if (isCohortCount) {
      log.addNote(
          "%s: column %s counts cohorts, not samples, so it is not used as the sample size.",
          table.getName(), Messages.quote(table.getHeader().get(candidateColumn)));
    }
    sampleSizeColumn = isCohortCount ? -1 : candidateColumn;
    boolean ignoresCaseCounts =
        resolver.isUserSpecified(ColumnRole.N) || modelColumns.countModels() > 1;
    caseCountColumn =
        ignoresCaseCounts ? -1 : resolver.findColumnByPattern("ncases?|numcases|casesn");
    controlCountColumn =
        caseCountColumn < 0 ? -1 : resolver.findColumnByPattern("ncontrols?|numcontrols|controlsn");
    sampleSizeFromLabel = modelColumns.parseSampleSizeFromLabel();
    sampleSizes = new NumberColumn(table, sampleSizeColumn);
  }

  /**
   * Returns whether no preview value of {@code column} exceeds the cohort count implied by {@code
   * modelCount}, the direction strings or the heterogeneity degrees of freedom.
   */
  private boolean isCohortCountColumn(int column, int modelCount) {
    ColumnResolver resolver = new ColumnResolver(table, Map.of());
    int directionColumn = resolver.findColumnByPattern("directions?(ofeffects?.*)?|signs?|effects");
    int degreesOfFreedomColumn = resolver.findColumnByPattern("hetdf");
    int cohortCount = modelCount > 1 ? modelCount : 0;
    double maxValue = 0;
    for (Row row : table.getPreviewRows()) {
      if (row.getCell(column).matches("\\d+([.,]0+)?")) {
        maxValue = Math.max(maxValue, Double.parseDouble(row.getCell(column).replace(',', '.')));
      } else if (!CellText.isMissing(row.getCell(column))) {
        return false;
      }
      if (directionColumn >= 0) {
        cohortCount =
            Math.max(cohortCount, row.getCell(directionColumn).replaceAll("[^-+?0−]", "").length());
      }
      if (degreesOfFreedomColumn >= 0 && row.getCell(degreesOfFreedomColumn).matches("\\d{1,3}")) {
        cohortCount =
            Math.max(cohortCount, Integer.parseInt(row.getCell(degreesOfFreedomColumn)) + 1);
      }
    }
    return maxValue > 0 && maxValue <= Math.min(cohortCount, MAX_COHORTS);
  }

  /** Returns the index of the sample size column, or −1. */
  int getColumn() {
    return sampleSizeColumn;
  }

  /**
   * Appends the effective sample size of the cases and controls in {@code row}, else its sample
   * size, else the size in the model's label.
   */
  void readRow(Row row) {
    double effectiveSize =
        controlCountColumn < 0
            ? Double.NaN
            : 4 / (1 / parseSize(row, caseCountColumn) + 1 / parseSize(row, controlCountColumn));
    if (effectiveSize > 0) {
      sampleSizes.add(effectiveSize);
    } else {
      sampleSizes.add(
          sampleSizeColumn < 0 ? sampleSizeFromLabel : parseSize(row, sampleSizeColumn));
    }
  }

  /** Parses a count or an effective size. A code such as −9 is missing. */
  private double parseSize(Row row, int column) {
    String cell = row.getCell(column);
    // In a table with decimal points, 210.375 is an effective size and not a grouped integer.
    boolean isDecimal = table.getNumberParser() == NumberParser.POINT && cell.indexOf('.') > 1;
    double size = isDecimal ? table.parseNumber(row, column) : table.parseInteger(row, column);
    if (size < 0 && !NumberColumn.isNegativeCode(size)) {
      throw table.createCellError(row, column, "is negative, so it is not a sample size");
    }
    return size < 0 ? Double.NaN : size;
  }

  double[] toArray() {
    return sampleSizes.toArray();
  }
}
