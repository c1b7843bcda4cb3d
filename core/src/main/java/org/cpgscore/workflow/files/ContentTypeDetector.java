package org.cpgscore.workflow.files;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.io.Compression;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.dataset.GeoSampleParser;
import org.cpgscore.io.format.ContentType;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.matrix.MatrixLayout;
import org.cpgscore.io.sumstats.ModelColumns;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.TableReader;

/**
 * Detects the format and the most likely content of a file for the {@code inspect} command. Other
 * commands take the content type from the parameter that specifies the file.
 */
final class ContentTypeDetector {

  private ContentTypeDetector() {}

  static ContentType detectContentType(InputSource source) {
    if (GenomeReader.isSequenceFile(source)) {
      return ContentType.GENOME;
    }
    Optional<TableReader> preview =
        FormatRegistry.detectFormat(source) instanceof TableFormat format
            ? format.openPreview(source)
            : Optional.empty();
    if (preview.isEmpty()) {
      return ContentType.METHYLATION;
    }
    try (TableReader table = preview.get()) {
      return classifyTable(table);
    }
  }

  /** Returns the name of the format of {@code source}, followed by its compression, if any. */
  static String describeFormat(InputSource source) {
    String format =
        GenomeReader.isSequenceFile(source)
            ? "genome sequence"
            : FormatRegistry.detectFormat(source).describeFormat(source);
    return format
        + Compression.detectCompression(InputStreams.readRawPrefix(source))
            .map(compression -> ", " + compression.name().toLowerCase(Locale.ROOT))
            .orElse("");
  }

  private static ContentType classifyTable(TableReader table) {
    ColumnResolver columns = new ColumnResolver(table, Map.of());
    boolean hasPositions =
        columns.hasColumn(ColumnRole.CHR)
            && (columns.hasColumn(ColumnRole.POS) || columns.hasColumn(ColumnRole.START));
    if (GeoSampleParser.isSeriesMatrix(table)) {
      return table.findProbeColumn() < 0 ? ContentType.PHENO : ContentType.METHYLATION;
    }
    if (table.getName().matches(".*\\.(coord|ordering)\\..*")) {
      return ContentType.MANIFEST;
    }
    if (table.findProbeColumn() < 0) {
      if (table.hasProbeIds()) {
        return ContentType.METHYLATION;
      }
      if (table.hasHeader() && !hasPositions) {
        return ContentType.PHENO;
      }
      boolean hasIntervals =
          table.hasHeader() ? columns.hasColumn(ColumnRole.START) : table.getHeader().size() > 2;
      return hasIntervals ? ContentType.REGIONS : ContentType.GENOME;
    }
    if (ModelColumns.hasStatisticColumns(table) || columns.hasColumn(ColumnRole.P)) {
      return ContentType.SUMSTATS;
    }
    if (columns.hasColumn(ColumnRole.WEIGHT)) {
      return ContentType.WEIGHTS;
    }
    if (columns.hasColumn(ColumnRole.REGION)) {
      return ContentType.REGIONS;
    }
    boolean isMatrix =
        MatrixLayout.isMatrixTable(table) && columns.findColumnByPattern("goldstandard2") < 0;
    return !isMatrix && (hasPositions || !table.hasHeader())
        ? ContentType.MANIFEST
        : ContentType.METHYLATION;
  }
}
