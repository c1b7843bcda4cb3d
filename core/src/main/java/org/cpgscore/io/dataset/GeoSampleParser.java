package org.cpgscore.io.dataset;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;

/** Parses the phenotypes in the {@code !Sample_} lines of a GEO series matrix. */
public final class GeoSampleParser {
  private static final String LINE_PREFIX = "!Sample_";
  private static final String ACCESSION_FIELD = "geo_accession";

  private GeoSampleParser() {}

  /** Returns whether the preamble of {@code table} lists GEO sample accessions. */
  public static boolean isSeriesMatrix(TableReader table) {
    return table.getPreamble().stream()
        .anyMatch(row -> row.getCell(0).equals(LINE_PREFIX + ACCESSION_FIELD));
  }

  /**
   * Returns a table with one row per sample of {@code seriesMatrix}. A characteristic is assigned
   * to the column named before its colon, because one line may contain different characteristics
   * for different samples.
   */
  static TableReader parseSampleTable(TableReader seriesMatrix) {
    List<Row> lines =
        seriesMatrix.getPreamble().stream()
            .filter(row -> row.getCell(0).startsWith(LINE_PREFIX))
            .toList();
    int sampleCount = lines.stream().mapToInt(Row::getNonEmptyWidth).max().orElse(1) - 1;
    Map<String, Map<Integer, String>> valuesByColumnName = new LinkedHashMap<>();
    valuesByColumnName.put(ACCESSION_FIELD, new HashMap<>());
    for (Row line : lines) {
      String field = line.getCell(0).substring(LINE_PREFIX.length());
      for (int sampleIndex = 0; sampleIndex < sampleCount; sampleIndex++) {
        String cell = line.getCell(sampleIndex + 1);
        int colonIndex = field.startsWith("characteristics") ? findSeparator(cell) : -1;
        if (!cell.isEmpty()) {
          String columnName = colonIndex < 0 ? field : cell.substring(0, colonIndex).strip();
          valuesByColumnName
              .computeIfAbsent(columnName, _ -> new HashMap<>())
              .merge(
                  sampleIndex,
                  cell.substring(colonIndex + 1).strip(),
                  (previous, next) -> previous.equals(next) ? previous : previous + "; " + next);
        }
      }
    }
    List<ColumnarFrame.Column> columns =
        valuesByColumnName.values().stream()
            .<ColumnarFrame.Column>map(values -> row -> values.getOrDefault(row, ""))
            .toList();
    return new ColumnarFrame(List.copyOf(valuesByColumnName.keySet()), columns, sampleCount)
        .openTable(seriesMatrix.getName());
  }

  /**
   * Returns the index of the colon between a characteristic's name and value, or −1. Either may
   * contain colons, so those in brackets are skipped and those before a space take precedence. Of
   * several, the last is the separator if a number or missing value follows it, else the first.
   */
  private static int findSeparator(String cell) {
    List<Integer> spacedColons = new ArrayList<>();
    int firstColon = -1;
    int depth = 0;
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == '(' || c == '[') {
        depth++;
      } else if (c == ')' || c == ']') {
        depth = Math.max(0, depth - 1);
      } else if (c == ':' && depth == 0) {
        firstColon = firstColon < 0 ? i : firstColon;
        if (i + 1 == cell.length() || cell.charAt(i + 1) == ' ') {
          spacedColons.add(i);
        }
      }
    }
    if (spacedColons.isEmpty()) {
      return firstColon < 0 && depth > 0 ? cell.indexOf(':') : firstColon;
    }
    String lastValue = cell.substring(spacedColons.getLast() + 1).strip();
    boolean isList = cell.substring(spacedColons.getFirst()).matches(".*[;,].*:.*");
    return !isList
            && (CellText.isMissing(lastValue) || lastValue.matches("[-+]?[\\d.]+([eE][-+]?\\d+)?"))
        ? spacedColons.getLast()
        : spacedColons.getFirst();
  }
}
