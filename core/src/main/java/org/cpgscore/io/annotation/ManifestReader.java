package org.cpgscore.io.annotation;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.PositionColumns;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/** Reads the genomic positions of probes. */
public final class ManifestReader {
  /**
   * Matches the coordinate files of Zhou's annotation, whose probe IDs are in a separate ordering
   * file with the same row order.
   */
  private static final Pattern COORDINATE_FILE_NAME =
      Pattern.compile("(.+)\\.\\w+\\.coord(\\.tsv(?:\\.gz)?)");

  private static final int MAX_LISTED_COLUMNS = 20;

  private ManifestReader() {}

  /**
   * Reads a table of probe, chromosome and position, such as Illumina's, Zhou's or minfi's, or a
   * BED file with probe IDs as names. Rows without a position are dropped.
   */
  public static Manifest readManifest(InputSource source) {
    Manifest manifest = readAllRows(source);
    ProbePositions positions = manifest.positions();
    int[] mappedIndices = Indices.filter(positions.getProbeCount(), positions::hasPosition);
    if (mappedIndices.length == 0) {
      throw InputException.of(
          "%s has no probe with both a chromosome and a position, so it cannot be used as a"
              + " manifest.",
          source.getName());
    }
    // After filtering, a probe resolves to its first replicate that has a position.
    return mappedIndices.length == positions.getProbeCount()
        ? manifest
        : new Manifest(
            Indices.gather(manifest.probeIds(), mappedIndices),
            positions.selectProbes(mappedIndices));
  }

  private static Manifest readAllRows(InputSource source) {
    try (TableReader table = FormatRegistry.openTable(source)) {
      ColumnResolver resolver = new ColumnResolver(table, Map.of());
      Matcher fileNameMatcher =
          COORDINATE_FILE_NAME.matcher(source.path().getFileName().toString());
      boolean hasOrderingFile = fileNameMatcher.matches() && table.findProbeColumn() < 0;
      int probeColumn = hasOrderingFile ? -1 : resolver.findProbeColumn();
      PositionColumns positionColumns = resolvePositionColumns(table, resolver, probeColumn);
      List<String> probeIds =
          hasOrderingFile
              ? readOrderingFile(
                  source, fileNameMatcher.group(1) + ".ordering" + fileNameMatcher.group(2))
              : new ArrayList<>();
      table.forEachRow(row -> {
        if (!hasOrderingFile) {
          probeIds.add(ProbeIds.toBaseId(row.cells().get(probeColumn)));
        }
        positionColumns.readRow(row);
      });
      Manifest manifest = new Manifest(probeIds, positionColumns.buildPositions());
      if (manifest.positions().getProbeCount() != probeIds.size()) {
        throw InputException.of(
            "%s has %,d rows, but its ordering file has %,d. Use both files from the same release.",
            source.getName(), manifest.positions().getProbeCount(), probeIds.size());
      }
      return manifest;
    }
  }

  private static List<String> readOrderingFile(InputSource coordinateSource, String fileName) {
    Path file = coordinateSource.path().resolveSibling(fileName);
    if (!Files.exists(file)) {
      throw InputException.of(
          "%s has no probe IDs. Copy %s to the same directory.",
          coordinateSource.getName(), fileName);
    }
    try (TableReader table = FormatRegistry.openTable(InputSource.of(file))) {
      int probeColumn = new ColumnResolver(table, Map.of()).findProbeColumn();
      List<String> probeIds = new ArrayList<>();
      table.forEachRow(row -> probeIds.add(ProbeIds.toBaseId(row.cells().get(probeColumn))));
      return probeIds;
    }
  }

  private static PositionColumns resolvePositionColumns(
      TableReader table, ColumnResolver resolver, int probeColumn) {
    if (!table.hasHeader() && table.getHeader().size() >= 3) {
      // Without a header, the columns are probe, chromosome and position, or else those of BED.
      return probeColumn == 0
          ? new PositionColumns(table, probeColumn, 1, 2, 1)
          : new PositionColumns(table, probeColumn, 0, 1, 0);
    }
    Optional<PositionColumns> unambiguousColumns =
        PositionColumns.resolveIfUnambiguous(table, resolver, probeColumn);
    if (unambiguousColumns.isPresent()) {
      return unambiguousColumns.get();
    }
    int[] chromosomeColumns = PositionColumns.findDistinctColumns(table, resolver, ColumnRole.CHR);
    int[] startColumns = PositionColumns.findDistinctColumns(table, resolver, ColumnRole.START);
    if (chromosomeColumns.length == 1 && startColumns.length == 1) {
      int endColumn = resolver.findColumnByPattern("end|chromend");
      boolean startEqualsEnd =
          endColumn >= 0
              && table.getPreviewValues(endColumn).equals(table.getPreviewValues(startColumns[0]));
      return new PositionColumns(
          table,
          probeColumn,
          chromosomeColumns[0],
          startColumns[0],
          startEqualsEnd ? 1 : PositionColumns.detectStartOrigin(table));
    }
    throw InputException.of(
        "%s cannot be used as a manifest, which requires one chromosome column (chr) and one"
            + " position column (pos). Its columns are %s.%s",
        table.getName(),
        Messages.formatList(table.getHeader(), MAX_LISTED_COLUMNS),
        table.getName().contains(".ordering.")
            ? " Specify the corresponding .coord file instead."
            : "");
  }
}
