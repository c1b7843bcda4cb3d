package org.cpgscore.io.weights;

import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cpgscore.data.WeightTerm;
import org.cpgscore.data.Weights;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.table.ParsedTable;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/** Writes cpgscore's weight files, and reads them and published weight tables. */
public final class WeightsFile {
  private WeightsFile() {}

  /** Writes {@code weights} in cpgscore's format. */
  public static void writeWeights(Weights weights, Path file) {
    WeightsWriter.writeWeights(weights, file);
  }

  /** Reads the weights in {@code source}. The scale defaults to beta values. */
  public static Weights readWeights(InputSource source, ColumnSelection selection) {
    return readWeightsWithColumns(source, selection).content();
  }

  /** Like {@link #readWeights}, but also returns the columns that were used. */
  public static ParsedTable<Weights> readWeightsWithColumns(
      InputSource source, ColumnSelection selection) {
    ParsedTable<List<Weights>> parsed =
        readScores(source, selection, Optional.empty(), RunLog.createSilent());
    if (parsed.content().size() > 1) {
      throw InputException.of(
          "%s contains several scores (%s), but this command reads one. Select it with %s.",
          source.getName(),
          Messages.formatExamples(parsed.content().stream().map(Weights::name).toList()),
          Parameter.ANALYSIS);
    }
    return new ParsedTable<>(parsed.content().getFirst(), parsed.columns());
  }

  /**
   * Reads each score of {@code source} that {@code selection} requests.
   *
   * @param transform overrides the file's transform
   */
  public static ParsedTable<List<Weights>> readScores(
      InputSource source,
      ColumnSelection selection,
      Optional<Weights.Transform> transform,
      RunLog log) {
    try (TableReader table = FormatRegistry.openTable(source, WeightsFile::isWeightsTable)) {
      return new WeightsParser(table, selection).parseScores(source.getStem(), transform, log);
    }
  }

  private static boolean isWeightsTable(TableReader table) {
    return table.findProbeColumn() >= 0
        && (table.getHeader().size() == 2
            || new ColumnResolver(table, Map.of()).hasColumn(ColumnRole.WEIGHT));
  }

  /** Returns the mean of each probe in {@code source} by base ID, for imputing missing values. */
  public static Map<String, Double> readMeans(InputSource source) {
    try (TableReader table = FormatRegistry.openTable(source)) {
      ColumnResolver resolver = new ColumnResolver(table, Map.of());
      int probeColumn = resolver.findProbeColumn();
      int meanColumn =
          table.getHeader().size() == 2
              ? 1 - probeColumn
              : resolver.findRequiredColumn(ColumnRole.MEAN);
      Map<String, DoubleSummaryStatistics> replicates = new HashMap<>();
      table.forEachRow(row -> {
        WeightTerm term = WeightTerm.parseId(row.cells().get(probeColumn));
        double mean = table.parseNumber(row, meanColumn);
        if (!term.isSquared() && !Double.isNaN(mean)) {
          replicates
              .computeIfAbsent(term.getBaseId(), _ -> new DoubleSummaryStatistics())
              .accept(mean);
        }
      });
      return replicates.entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().getAverage()));
    }
  }
}
