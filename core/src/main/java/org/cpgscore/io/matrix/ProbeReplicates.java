package org.cpgscore.io.matrix;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.MethylationMatrix.RowSource;
import org.cpgscore.ids.IdIndex;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * The rows of a file, grouped by base probe ID.
 *
 * @param probeIds the distinct base IDs, in order of first occurrence
 * @param firstRows the first row of each probe
 * @param replicateRows all rows of each probe that has more than one, by probe index
 */
public record ProbeReplicates(
    List<String> probeIds, int[] firstRows, Map<Integer, List<Integer>> replicateRows)
    implements Serializable {

  public static ProbeReplicates groupByBaseId(List<String> rowIds) {
    IdIndex index = new IdIndex(rowIds.size());
    List<String> baseIds = new ArrayList<>(rowIds.size());
    int[] firstRows = new int[rowIds.size()];
    Map<Integer, List<Integer>> replicateRows = new HashMap<>();
    for (int row = 0; row < rowIds.size(); row++) {
      String baseId = ProbeIds.toBaseId(rowIds.get(row));
      int probe = index.putIfAbsent(baseId, baseIds.size());
      if (probe < 0) {
        firstRows[baseIds.size()] = row;
        baseIds.add(baseId);
      } else {
        replicateRows
            .computeIfAbsent(probe, key -> new ArrayList<>(List.of(firstRows[key])))
            .add(row);
      }
    }
    return new ProbeReplicates(baseIds, Arrays.copyOf(firstRows, baseIds.size()), replicateRows);
  }

  /**
   * Returns a view of {@code matrix} with one row per base ID: the mean of its non-missing
   * replicates.
   */
  public static MethylationMatrix mergeReplicates(MethylationMatrix matrix, RunLog log) {
    ProbeReplicates groups = groupByBaseId(matrix.probeIds());
    if (groups.replicateRows.isEmpty()) {
      return new MethylationMatrix(
          matrix.name(), groups.probeIds, matrix.sampleIds(), matrix.rowSource());
    }
    groups.logReplicates(matrix.name(), log);
    RowSource firstRowSource = matrix.selectProbes(groups.firstRows).rowSource();
    return new MethylationMatrix(matrix.name(), groups.probeIds, matrix.sampleIds(), firstRowSource)
        .withRowSource((probe, destination, offset) -> {
          List<Integer> rows = groups.replicateRows.get(probe);
          if (rows == null) {
            firstRowSource.readRow(probe, destination, offset);
          } else {
            averageRows(matrix, rows, destination, offset);
          }
        });
  }

  /**
   * Returns the merged rows of {@code matrix}, followed by a row for each of {@code replicateIds}
   * whose base ID it has: that replicate's values if present, or else the base ID's.
   */
  public static MethylationMatrix mergeReplicates(
      MethylationMatrix matrix, List<String> replicateIds, RunLog log) {
    MethylationMatrix merged = mergeReplicates(matrix, log);
    if (replicateIds.isEmpty()) {
      return merged;
    }
    int[] ownRows = ProbeIds.matchIds(replicateIds, matrix.probeIds());
    int[] baseRows =
        ProbeIds.matchIds(
            replicateIds.stream().map(ProbeIds::toBaseId).toList(), merged.probeIds());
    int[] present = Indices.filter(baseRows.length, i -> baseRows[i] >= 0);
    List<String> probeIds = new ArrayList<>(merged.probeIds());
    probeIds.addAll(Indices.gather(replicateIds, present));
    return new MethylationMatrix(
        matrix.name(),
        probeIds,
        matrix.sampleIds(),
        (probe, destination, offset) -> {
          if (probe < merged.getProbeCount()) {
            merged.readRow(probe, destination, offset);
            return;
          }
          int replicate = present[probe - merged.getProbeCount()];
          if (ownRows[replicate] >= 0) {
            matrix.readRow(ownRows[replicate], destination, offset);
          } else {
            merged.readRow(baseRows[replicate], destination, offset);
          }
        });
  }

  private static void averageRows(
      MethylationMatrix matrix, List<Integer> rows, float[] destination, int offset) {
    double[] sums = new double[matrix.getSampleCount()];
    int[] counts = new int[sums.length];
    for (int row : rows) {
      float[] values = matrix.copyRow(row);
      for (int i = 0; i < sums.length; i++) {
        if (!Float.isNaN(values[i])) {
          sums[i] += values[i];
          counts[i]++;
        }
      }
    }
    for (int i = 0; i < sums.length; i++) {
      destination[offset + i] = (float) (sums[i] / counts[i]);
    }
  }

  /** Returns, for each probe, the mean of the non-missing {@code rowValues} of its rows. */
  public double[] averageReplicates(double[] rowValues) {
    double[] probeValues = new double[firstRows.length];
    Arrays.setAll(probeValues, probe -> rowValues[firstRows[probe]]);
    replicateRows.forEach((probe, rows) ->
        probeValues[probe] =
            rows.stream()
                .mapToDouble(row -> rowValues[row])
                .filter(value -> !Double.isNaN(value))
                .average()
                .orElse(Double.NaN));
    return probeValues;
  }

  /** Records the number of probes with replicates in {@code log}, if there are any. */
  public void logReplicates(String fileName, RunLog log) {
    if (!replicateRows.isEmpty()) {
      log.recordCount("Probes with replicates averaged in " + fileName, replicateRows.size());
      log.addNote(
          "%s: averaged the replicates of %s.",
          fileName, Messages.formatCount(replicateRows.size(), "probe"));
    }
  }
}
