package org.cpgscore.io.matrix;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/**
 * Joins the files of one cohort, split by probes, by samples or by both, without copying values.
 */
public final class MatrixJoiner {

  /**
   * The position of one file in the joined matrix.
   *
   * @param fileRows for each probe of the joined matrix, its row in {@code matrix}, or −1
   * @param joinedColumns for each sample of {@code matrix}, its column in the joined matrix
   * @param isContiguous whether {@code joinedColumns} are consecutive, so that rows need no buffer
   */
  private record Tile(
      MethylationMatrix matrix, int[] fileRows, int[] joinedColumns, boolean isContiguous)
      implements Serializable {
    static Tile locateMatrix(
        MethylationMatrix matrix, List<String> probeIds, List<String> sampleIds) {
      int[] columns = ProbeIds.matchIds(matrix.sampleIds(), sampleIds);
      boolean isContiguous =
          IntStream.range(0, columns.length).allMatch(i -> columns[i] == columns[0] + i);
      return new Tile(
          matrix, ProbeIds.matchIds(probeIds, matrix.probeIds()), columns, isContiguous);
    }

    void readRow(int probe, float[] destination, int offset) {
      if (isContiguous) {
        matrix.readRow(fileRows[probe], destination, offset + joinedColumns[0]);
        return;
      }
      float[] row = matrix.copyRow(fileRows[probe]);
      for (int i = 0; i < row.length; i++) {
        destination[offset + joinedColumns[i]] = row[i];
      }
    }

    boolean hasCommonProbe(Tile other) {
      return IntStream.range(0, fileRows.length)
          .anyMatch(probe -> fileRows[probe] >= 0 && other.fileRows[probe] >= 0);
    }

    boolean hasCommonSample(Tile other) {
      return !Collections.disjoint(new HashSet<>(matrix.sampleIds()), other.matrix.sampleIds());
    }
  }

  private record JoinedRows(List<Tile> tiles, int sampleCount)
      implements MethylationMatrix.RowSource {
    @Override
    public void readRow(int probe, float[] destination, int offset) {
      Arrays.fill(destination, offset, offset + sampleCount, Float.NaN);
      for (Tile tile : tiles) {
        if (tile.fileRows[probe] >= 0) {
          tile.readRow(probe, destination, offset);
        }
      }
    }

    @Override
    public void prefetchRow(int probe) {
      for (Tile tile : tiles) {
        if (tile.fileRows[probe] >= 0) {
          tile.matrix.prefetchRow(tile.fileRows[probe]);
        }
      }
    }
  }

  private MatrixJoiner() {}

  /**
   * Returns a view of all probes and samples of {@code matrices}, with NaN where none has a value.
   */
  public static MethylationMatrix joinMatrices(List<MethylationMatrix> matrices, RunLog log) {
    if (matrices.size() == 1) {
      return matrices.getFirst();
    }
    List<String> probeIds =
        matrices.stream().flatMap(matrix -> matrix.probeIds().stream()).distinct().toList();
    List<String> sampleIds =
        matrices.stream().flatMap(matrix -> matrix.sampleIds().stream()).distinct().toList();
    List<Tile> tiles =
        matrices.stream().map(matrix -> Tile.locateMatrix(matrix, probeIds, sampleIds)).toList();
    tiles.forEach(tile -> requireJoinable(tile, tiles));
    requireConsistentScale(matrices);
    String name =
        matrices.getFirst().name()
            + " and "
            + Messages.formatCount(matrices.size() - 1L, "more file");
    long cellCount =
        matrices.stream()
            .mapToLong(matrix -> (long) matrix.getProbeCount() * matrix.getSampleCount())
            .sum();
    if (cellCount < (long) probeIds.size() * sampleIds.size()) {
      log.addNote(
          "%s do not all have the same probes and samples; values that are in no file are treated"
              + " as missing.",
          name);
    }
    return new MethylationMatrix(
        name, probeIds, sampleIds, new JoinedRows(tiles, sampleIds.size()));
  }

  /**
   * Requires {@code tile} to overlap no other tile, and to have probes or samples in common with
   * one.
   */
  @SuppressWarnings("ReferenceEquality") // Excludes the tile itself, but not a repeated file.
  private static void requireJoinable(Tile tile, List<Tile> tiles) {
    boolean isConnected = false;
    for (Tile other : tiles) {
      boolean hasCommonProbe = other != tile && tile.hasCommonProbe(other);
      boolean hasCommonSample = other != tile && tile.hasCommonSample(other);
      if (hasCommonProbe && hasCommonSample) {
        throw InputException.of(
            "%s and %s both have values of the same probes for the samples %s. Files of one"
                + " cohort must differ in their probes or in their samples.",
            tile.matrix.name(),
            other.matrix.name(),
            Messages.formatExamples(
                tile.matrix.sampleIds().stream()
                    .filter(Set.copyOf(other.matrix.sampleIds())::contains)
                    .toList()));
      }
      isConnected |= hasCommonProbe || hasCommonSample;
    }
    if (!isConnected) {
      throw InputException.of(
          "%s has neither probes nor samples in common with the other matrix files. Its samples"
              + " are %s. Check that all files belong to one cohort.",
          tile.matrix.name(), Messages.formatExamples(tile.matrix.sampleIds()));
    }
  }

  /**
   * Requires all or none of {@code matrices} to contain betas. The other scales are not compared,
   * because a file with few samples or probes does not distinguish them reliably.
   */
  private static void requireConsistentScale(List<MethylationMatrix> matrices) {
    MethylationMatrix first = matrices.getFirst();
    Scale firstScale = MatrixScales.detectScale(first);
    for (MethylationMatrix matrix : matrices.subList(1, matrices.size())) {
      Scale scale = MatrixScales.detectScale(matrix);
      if ((scale == Scale.BETA) != (firstScale == Scale.BETA)) {
        throw InputException.of(
            "%s contains %s, but %s contains %s. Convert the files to one scale, for example with"
                + " the convert command and %s.",
            first.name(),
            firstScale.plural(),
            matrix.name(),
            scale.plural(),
            Parameter.TO.withValue(Scale.BETA.id()));
      }
    }
  }
}
