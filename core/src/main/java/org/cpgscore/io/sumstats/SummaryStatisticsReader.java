package org.cpgscore.io.sumstats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.matrix.ProbeReplicates;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.table.ParsedTable;
import org.cpgscore.io.table.PositionColumns;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.StackedTableFilter;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Reads EWAS summary statistics. */
public final class SummaryStatisticsReader {
  /** EPIC v2 replicates under 1% of its CpGs. Far more duplicates indicate several analyses. */
  private static final double MAX_DUPLICATE_FRACTION = 0.1;

  /** The number of duplicated probes that is accepted in a table of any size. */
  private static final int TOLERATED_DUPLICATE_COUNT = 3;

  private final TableReader table;
  private final RunLog log;
  private final List<String> probeIds = new ArrayList<>();
  private final Map<ColumnRole, Integer> columnIndices = new EnumMap<>(ColumnRole.class);
  private final int probeColumn;
  private final String modelLabel;
  private final StatisticColumns statisticColumns;
  private final SampleSizeColumns sampleSizes;
  private final Optional<PositionColumns> positionColumns;
  private final StackedTableFilter analysisFilter;
  private int unidentifiedRowCount;

  private SummaryStatisticsReader(TableReader table, ColumnSelection selection, RunLog log) {
    this.table = table;
    this.log = log;
    ColumnResolver resolver = new ColumnResolver(table, selection.columnNames());
    probeColumn = selectProbeColumn(table, resolver);
    columnIndices.put(ColumnRole.PROBE, probeColumn);
    List<String> analysisNames = new ArrayList<>(selection.analysisNames());
    ModelColumns modelColumns = ModelColumns.selectModel(table, resolver, analysisNames, log);
    analysisFilter = new StackedTableFilter(table, analysisNames);
    modelLabel = modelColumns.getSelectedLabel();
    statisticColumns = new StatisticColumns(table, resolver, modelColumns);
    sampleSizes = new SampleSizeColumns(table, resolver, modelColumns, log);
    columnIndices.put(ColumnRole.N, sampleSizes.getColumn());
    positionColumns = PositionColumns.resolveIfUnambiguous(table, resolver, probeColumn);
  }

  /** Reads {@code source}, deriving missing statistics from its most precise columns. */
  public static SummaryStatistics readStatistics(
      InputSource source, ColumnSelection selection, RunLog log) {
    return readStatisticsWithColumns(source, selection, log).content();
  }

  /** Like {@link #readStatistics}, but also returns the columns that were used. */
  public static ParsedTable<SummaryStatistics> readStatisticsWithColumns(
      InputSource source, ColumnSelection selection, RunLog log) {
    try (TableReader table = FormatRegistry.openTable(source, ModelColumns::hasStatisticColumns)) {
      SummaryStatisticsReader reader = new SummaryStatisticsReader(table, selection, log);
      ParsedTable<SummaryStatistics> parsed =
          ParsedTable.of(reader.readAllRows(), table, reader.columnIndices);
      log.recordInterpretation(
          "Columns of " + table.getName(),
          "%s%s",
          reader.modelLabel.isEmpty() ? "" : "model " + Messages.quote(reader.modelLabel) + ": ",
          parsed.columns().entrySet().stream()
              .map(entry -> entry.getKey().getId() + " = " + entry.getValue())
              .collect(Collectors.joining(", ")));
      return parsed;
    }
  }

  /** Of several columns of probe IDs, prefers one with a standard name to one with another name. */
  private static int selectProbeColumn(TableReader table, ColumnResolver resolver) {
    int firstColumn = resolver.findProbeColumn();
    String name = table.getHeader().get(firstColumn);
    if (resolver.isUserSpecified(ColumnRole.PROBE)
        || name.isEmpty()
        || ColumnRole.PROBE.matchesName(name)) {
      return firstColumn;
    }
    return Arrays.stream(resolver.findCandidates(ColumnRole.PROBE))
        .filter(column -> table.getPreviewValues(column).stream().anyMatch(ProbeIds::isProbeId))
        .findFirst()
        .orElse(firstColumn);
  }

  private SummaryStatistics readAllRows() {
    table.forEachRow(this::readRow);
    if (unidentifiedRowCount > 0) {
      log.addNote(
          "%s: excluded %s without a probe ID.",
          table.getName(), Messages.formatCount(unidentifiedRowCount, "row"));
    }
    statisticColumns.resolveEncodings(log);
    columnIndices.putAll(statisticColumns.getColumnIndices());
    positionColumns.ifPresent(columns -> columnIndices.putAll(columns.getColumnIndices()));
    AssociationStatistics associations = statisticColumns.deriveStatistics();
    ProbeReplicates replicates = ProbeReplicates.groupByBaseId(probeIds);
    requireSingleAnalysis(replicates, associations);
    excludeContradictoryRows(associations);
    replicates.logReplicates(table.getName(), log);
    return dropIncompleteProbes(
        new SummaryStatistics(
            table.getName(),
            replicates.probeIds(),
            replicates.averageReplicates(associations.effect()),
            replicates.averageReplicates(associations.se()),
            replicates.averageReplicates(associations.z()),
            replicates.averageReplicates(associations.logP()),
            replicates.averageReplicates(sampleSizes.toArray()),
            positionColumns.map(
                columns -> columns.buildPositions().selectProbes(replicates.firstRows())),
            table.parseMetadata()));
  }

  private void excludeContradictoryRows(AssociationStatistics associations) {
    int[] rows =
        statisticColumns.createConsistencyCheck().findContradictoryRows(probeIds).stream()
            .toArray();
    if (rows.length > 0) {
      for (double[] values :
          List.of(
              associations.effect(), associations.se(), associations.z(), associations.logP())) {
        Arrays.stream(rows).forEach(row -> values[row] = Double.NaN);
      }
      log.addWarning(
          "%s: the statistics contradict each other in %s (%s), and are treated as missing there.",
          table.getName(),
          Messages.formatCount(rows.length, "row"),
          Messages.formatExamples(Indices.gather(probeIds, rows)));
    }
  }

  private SummaryStatistics dropIncompleteProbes(SummaryStatistics statistics) {
    int[] completeIndices =
        Indices.filter(
            statistics.getProbeCount(),
            i -> Double.isFinite(statistics.z()[i] + statistics.logP()[i]));
    if (completeIndices.length == 0) {
      throw InputException.of(
          "%s has no probe with both a direction (effect or z-score) and a measure of significance"
              + " (p-value, standard error or z-score), so no weights can be derived from it.",
          table.getName());
    }
    log.recordCount("Probes in the EWAS", statistics.getProbeCount());
    int excludedCount = statistics.getProbeCount() - completeIndices.length;
    if (excludedCount == 0) {
      return statistics;
    }
    log.recordCount("EWAS probes excluded for missing statistics", excludedCount);
    log.addNote(
        "%s: excluded %s with missing statistics.",
        table.getName(), Messages.formatCount(excludedCount, "probe"));
    return statistics.selectProbes(completeIndices);
  }

  private void readRow(Row row) {
    String probeId = row.cells().get(probeColumn);
    if (CellText.isMissing(probeId)) {
      unidentifiedRowCount += row.countNonEmptyCells() > 1 ? 1 : 0;
      return;
    }
    if (!analysisFilter.acceptRow(row)) {
      return;
    }
    probeIds.add(probeId);
    statisticColumns.readRow(row);
    sampleSizes.readRow(row);
    positionColumns.ifPresent(columns -> columns.readRow(row));
  }

  /** Rejects duplicates from different analyses: only replicates within one may be averaged. */
  private void requireSingleAnalysis(
      ProbeReplicates replicates, AssociationStatistics associations) {
    List<String> conflictingIds = new ArrayList<>();
    for (List<Integer> rows : replicates.replicateRows().values()) {
      long designCount =
          rows.stream()
              .map(row -> probeIds.get(row).replaceFirst("\\.\\d+$", ""))
              .distinct()
              .count();
      long resultCount =
          rows.stream()
              .map(row -> List.of(associations.z()[row], associations.logP()[row]))
              .distinct()
              .count();
      if (resultCount > designCount) {
        conflictingIds.add(probeIds.get(rows.getFirst()));
      }
    }
    analysisFilter.requireSingleAnalysis(!conflictingIds.isEmpty());
    if (conflictingIds.size()
        > Math.max(
            TOLERATED_DUPLICATE_COUNT, MAX_DUPLICATE_FRACTION * replicates.probeIds().size())) {
      throw InputException.of(
          "%s lists %,d of its %s more than once with different results (%s), too many to be"
              + " replicate probes. If it contains several analyses, keep only one, or rename the"
              + " column that identifies them to \"study\" and select one with %s.",
          table.getName(),
          conflictingIds.size(),
          Messages.formatCount(replicates.probeIds().size(), "probe"),
          Messages.formatExamples(conflictingIds),
          Parameter.ANALYSIS);
    }
  }
}
