package org.cpgscore.io.dataset;

import java.nio.file.Files;
import java.util.List;
import java.util.function.Predicate;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.format.FileFormat;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.format.binary.CpgmFormat;
import org.cpgscore.io.format.binary.ExcelFormat;
import org.cpgscore.io.format.binary.Hdf5Format;
import org.cpgscore.io.format.binary.ParquetFormat;
import org.cpgscore.io.format.rdata.RDataFormat;
import org.cpgscore.io.format.text.DelimitedTextFormat;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;

/** Selects the format of an input by its content. To add a format, add it to {@code FORMATS}. */
public final class FormatRegistry {
  /** In order of precedence. Delimited text is last because it accepts every file. */
  private static final List<FileFormat> FORMATS =
      List.of(
          new CpgmFormat(),
          new RDataFormat(),
          new ExcelFormat(),
          new ParquetFormat(),
          new Hdf5Format(),
          new DelimitedTextFormat());

  private FormatRegistry() {}

  /**
   * Returns the first format that can read {@code source}.
   *
   * @throws InputException if {@code source} is a directory that no format accepts
   */
  public static FileFormat detectFormat(InputSource source) {
    byte[] prefix =
        Files.isDirectory(source.path())
            ? new byte[0]
            : InputStreams.readPrefix(source, FileFormat.PREFIX_LENGTH);
    return FORMATS.stream()
        .filter(format -> format.canRead(source, prefix))
        .findFirst()
        .orElseThrow(() ->
            InputException.of(
                "%s is a directory, which no supported format can read. Specify a file.",
                source.path()));
  }

  /** Opens a table of probes. Among several sheets, selects the one with a column of probe IDs. */
  public static TableReader openTable(InputSource source) {
    return openTable(source, table -> table.findProbeColumn() >= 0);
  }

  /** Opens a table. Among several sheets, selects the only one that {@code isCandidate} accepts. */
  public static TableReader openTable(InputSource source, Predicate<TableReader> isCandidate) {
    FileFormat format = detectFormat(source);
    if (format instanceof TableFormat tableFormat) {
      return tableFormat.openTable(source, isCandidate);
    }
    throw InputException.of(
        "%s is in %s format, which is supported only for a methylation matrix. Save the table as"
            + " TSV or CSV.",
        source.getName(), format.describeFormat(source));
  }

  /**
   * Reads at least the probes that {@code isRequested} accepts, with IDs as the file spells them.
   */
  public static MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    FileFormat format = detectFormat(source);
    if (format instanceof MatrixFormat matrixFormat) {
      return matrixFormat.readMatrix(source, isRequested, context);
    }
    throw InputException.of(
        "%s is in %s format, which is not supported for a methylation matrix. Save the matrix as"
            + " TSV or CSV.",
        source.getName(), format.describeFormat(source));
  }
}
