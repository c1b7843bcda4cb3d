package org.cpgscore.io.annotation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.GenomeBuildDetector;
import org.cpgscore.genome.GenomicIntervals;
import org.cpgscore.genome.GenomicIntervals.Interval;
import org.cpgscore.genome.RegionDefinition;
import org.cpgscore.genome.RegionList;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.PositionColumns;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;

/** Reads a table that assigns probes to regions, or a BED file of intervals. */
public final class RegionDefinitionReader {
  private RegionDefinitionReader() {}

  public static RegionDefinition readRegionDefinition(InputSource source) {
    try (TableReader table = FormatRegistry.openTable(source)) {
      ColumnResolver resolver = new ColumnResolver(table, Map.of());
      boolean isRegionList =
          table.findProbeColumn() >= 0
              || (resolver.hasColumn(ColumnRole.REGION) && !resolver.hasColumn(ColumnRole.START));
      return isRegionList ? readRegionList(table, resolver) : readIntervals(table, resolver);
    }
  }

  private static RegionList readRegionList(TableReader table, ColumnResolver resolver) {
    int probeColumn = resolver.findProbeColumn();
    int[] regionCandidates = resolver.findCandidates(ColumnRole.REGION);
    if (regionCandidates.length != 1 && table.getHeader().size() != 2) {
      throw InputException.of(
          "%s lists probes but has no unique region column. Name exactly one column \"region\".",
          table.getName());
    }
    int regionColumn = regionCandidates.length == 1 ? regionCandidates[0] : 1 - probeColumn;
    List<String> probeIds = new ArrayList<>();
    IntStream.Builder regionIndices = IntStream.builder();
    Map<String, Integer> regionIndexByLabel = new HashMap<>();
    table.forEachRow(row -> {
      String label = row.cells().get(regionColumn);
      if (!CellText.isMissing(label) && !CellText.isMissing(row.getCell(probeColumn))) {
        probeIds.add(ProbeIds.toBaseId(row.cells().get(probeColumn)));
        regionIndices.add(
            regionIndexByLabel.computeIfAbsent(label, _ -> regionIndexByLabel.size()));
      }
    });
    if (probeIds.isEmpty()) {
      throw InputException.of("%s has no row with both a probe ID and a region.", table.getName());
    }
    return new RegionList(table.getName(), probeIds, regionIndices.build().toArray());
  }

  private static GenomicIntervals readIntervals(TableReader table, ColumnResolver resolver) {
    int chromosomeColumn = Math.max(0, resolver.findOptionalColumn(ColumnRole.CHR));
    int startColumn =
        resolver.hasColumn(ColumnRole.START)
            ? resolver.findRequiredColumn(ColumnRole.START)
            : chromosomeColumn + 1;
    int namedEndColumn = resolver.findColumnByPattern("end|chromend|stop");
    int endColumn = namedEndColumn < 0 ? startColumn + 1 : namedEndColumn;
    if (Math.max(startColumn, endColumn) >= table.getHeader().size()) {
      throw InputException.of(
          "%s is neither a BED file (chromosome, start, end) nor a table of probes and regions.",
          table.getName());
    }
    List<Interval> intervals = new ArrayList<>();
    int startOrigin = PositionColumns.detectStartOrigin(table);
    Consumer<Row> addInterval =
        row -> {
          int start = table.parsePosition(row, startColumn);
          int end = table.parsePosition(row, endColumn);
          if (start < 0 || end < start) {
            throw table.createCellError(
                row,
                start < 0 ? startColumn : endColumn,
                "is not a valid interval bound; 0 <= start <= end is required");
          }
          intervals.add(
              new Interval(
                  Chromosomes.normaliseName(row.getCell(chromosomeColumn)),
                  start - startOrigin,
                  end));
        };
    // A first record of integers only is indistinguishable from a header of numeric sample IDs.
    List<String> header = table.getHeader();
    if (header.get(startColumn).matches("\\d+")
        && header.get(endColumn).matches("\\d+")
        && !isColumnNumbering(header)) {
      addInterval.accept(new Row(table.getPreamble().size() + 1L, header));
    }
    table.forEachRow(addInterval);
    return new GenomicIntervals(
        table.getName(),
        GenomeBuildDetector.detectBuild(intervals)
            .orElse(GenomeBuild.detectFromName(table.getName())),
        intervals);
  }

  /** Returns whether {@code header} is 0, 1, 2 and so on, as pandas names unnamed columns. */
  private static boolean isColumnNumbering(List<String> header) {
    return IntStream.range(0, header.size())
        .allMatch(i -> header.get(i).equals(Integer.toString(i)));
  }
}
