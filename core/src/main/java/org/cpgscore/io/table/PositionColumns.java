package org.cpgscore.io.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.GenomeBuildDetector;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.stats.Indices;

/** Accumulates the chromosome and position columns of a table. */
public final class PositionColumns {
  private static final Pattern BUILD_NAME = Pattern.compile("(?i)hg\\d\\d|grch\\d\\d");
  private static final Pattern POSITION =
      Pattern.compile("\\d[\\d,.' \u00a0\u202f\u2019]*([eE]\\+?\\d+)?");

  private final TableReader table;
  private final int probeColumn;
  private final int chromosomeColumn;
  private final int positionColumn;
  private final int coordinateOrigin;
  private final Map<String, String> normalisedChromosomeNames = new HashMap<>();
  private final List<String> chromosomes = new ArrayList<>();
  private final IntStream.Builder coordinates = IntStream.builder();
  private GenomeBuild detectedBuild = GenomeBuild.UNKNOWN;

  /**
   * Creates an empty accumulator.
   *
   * @param probeColumn −1 if the table has no probe IDs
   * @param coordinateOrigin the position of a chromosome's first base in this table, 0 or 1
   */
  public PositionColumns(
      TableReader table,
      int probeColumn,
      int chromosomeColumn,
      int positionColumn,
      int coordinateOrigin) {
    this.table = table;
    this.probeColumn = probeColumn;
    this.chromosomeColumn = chromosomeColumn;
    this.positionColumn = positionColumn;
    this.coordinateOrigin = coordinateOrigin;
  }

  /** Returns an accumulator if {@code table} has exactly one chromosome and one position column. */
  public static Optional<PositionColumns> resolveIfUnambiguous(
      TableReader table, ColumnResolver resolver, int probeColumn) {
    int[] chromosomeColumns = findDistinctColumns(table, resolver, ColumnRole.CHR);
    int[] positionColumns =
        Arrays.stream(findDistinctColumns(table, resolver, ColumnRole.POS))
            .filter(column ->
                resolver.isUserSpecified(ColumnRole.POS)
                    || table.getPreviewValues(column).stream()
                        .anyMatch(POSITION.asMatchPredicate()))
            .toArray();
    return chromosomeColumns.length == 1 && positionColumns.length == 1
        ? Optional.of(
            new PositionColumns(table, probeColumn, chromosomeColumns[0], positionColumns[0], 1))
        : Optional.empty();
  }

  /**
   * Returns the candidates for {@code role}, or else the columns that match once a genome build is
   * removed from their name. Of columns with equal preview values, only the first is returned.
   */
  public static int[] findDistinctColumns(
      TableReader table, ColumnResolver resolver, ColumnRole role) {
    int[] candidates = resolver.findCandidates(role);
    if (candidates.length == 0) {
      List<String> namesWithoutBuild =
          table.getHeader().stream().map(name -> BUILD_NAME.matcher(name).replaceAll("")).toList();
      candidates =
          Indices.filter(
              namesWithoutBuild.size(),
              column ->
                  role.matchesName(namesWithoutBuild.get(column))
                      || role.matchesAmbiguousName(namesWithoutBuild.get(column)));
    }
    Set<List<String>> distinctPreviews = new HashSet<>();
    return Arrays.stream(candidates)
        .filter(column ->
            distinctPreviews.add(
                table.getPreviewValues(column).stream().map(Chromosomes::normaliseName).toList()))
        .toArray();
  }

  /** Returns the origin of a start column: 1 for Bioconductor's ranges, else 0 as in BED. */
  public static int detectStartOrigin(TableReader table) {
    return new ColumnResolver(table, Map.of()).findColumnByPattern("seqnames|width") >= 0 ? 1 : 0;
  }

  /** Returns the indices of the chromosome and position columns. */
  public Map<ColumnRole, Integer> getColumnIndices() {
    return Map.of(ColumnRole.CHR, chromosomeColumn, ColumnRole.POS, positionColumn);
  }

  /** Appends the chromosome and the 1-based position in {@code row}. */
  public void readRow(Row row) {
    int position = table.parsePosition(row, positionColumn);
    String chromosome = row.cells().get(chromosomeColumn);
    if ((chromosome.startsWith("#") || chromosome.startsWith("Err:"))
        && !CellText.isMissing(chromosome)) {
      throw table.createCellError(
          row, chromosomeColumn, "is a spreadsheet error, not a chromosome");
    }
    boolean hasPosition = position >= coordinateOrigin && !CellText.isMissing(chromosome);
    chromosomes.add(
        hasPosition
            ? normalisedChromosomeNames.computeIfAbsent(chromosome, Chromosomes::normaliseName)
            : Chromosomes.NONE);
    coordinates.add(position + 1 - coordinateOrigin);
    if (detectedBuild == GenomeBuild.UNKNOWN && probeColumn >= 0) {
      detectedBuild = GenomeBuildDetector.detectBuild(row.cells().get(probeColumn), position);
    }
  }

  /**
   * Returns the positions of all rows. May be called only once, after the last {@link #readRow}.
   */
  public ProbePositions buildPositions() {
    int buildColumn =
        new ColumnResolver(table, Map.of()).findColumnByPattern("genomebuild|build|assembly");
    String declaredBuilds =
        buildColumn < 0 ? "" : String.join(" ", table.getPreviewValues(buildColumn));
    GenomeBuild build =
        detectedBuild
            .orElse(GenomeBuild.detectFromName(table.getHeader().get(positionColumn)))
            .orElse(GenomeBuild.detectFromName(table.parseMetadata().getOrDefault("build", "")))
            .orElse(GenomeBuild.detectFromName(declaredBuilds.replaceAll("\\b3[678]\\b", "GRCh$0")))
            .orElse(GenomeBuild.detectFromName(table.getName()));
    return ProbePositions.of(table.getName(), build, chromosomes, coordinates.build().toArray());
  }
}
