package org.cpgscore.io.output;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.cpgscore.io.table.CellText;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;

/**
 * Writes UTF-8 TSV that R's {@code read.delim(comment.char = "#")} opens: {@code NA} for missing
 * values, numbers at full precision, and text escaped so that spreadsheets do not evaluate it. A
 * file named {@code .csv} is comma-separated instead, and one named {@code .gz} is compressed.
 */
public final class TsvWriter implements AutoCloseable {
  private static final int BUFFER_CHARS = 1 << 16;

  /** Matches the names of files that are neither delimited text nor gzipped delimited text. */
  private static final Pattern OTHER_FORMAT_NAME =
      Pattern.compile(
          "(?is).*\\.(rds|rda|rdata|robj|xlsx?|ods|parquet|feather|h5|hdf5|h5ad|sav|dta|cpgm|json"
              + "|html?|pdf|svg|png|zip|tar|tgz|bgz|bz2|xz|zst)(\\.gz)?");

  private final Writer writer;
  private final char separator;
  private final StringBuilder buffer = new StringBuilder();
  private boolean isRowStarted;

  public TsvWriter(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    separator = name.endsWith(".csv") || name.endsWith(".csv.gz") ? ',' : '\t';
    try {
      OutputStream out = Files.newOutputStream(file);
      writer =
          new BufferedWriter(
              new OutputStreamWriter(
                  name.endsWith(".gz") ? new GZIPOutputStream(out, BUFFER_CHARS) : out,
                  StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws an {@link InputException} if the extension of {@code file} denotes another format. */
  public static void requireSupportedExtension(Path file) {
    if (OTHER_FORMAT_NAME.matcher(file.toString()).matches()) {
      throw InputException.of(
          "%s: unsupported extension. Set %s to a .tsv, .txt or .csv file, optionally with .gz.",
          file.getFileName(), Parameter.OUT);
    }
  }

  /** Writes a {@code #key=value} line. It must precede the header. */
  public void writeMetadata(String key, String value) {
    buffer.append('#').append(key).append('=').append(value.replaceAll("\\p{Cc}", " "));
    endRow();
  }

  public void writeHeader(String... names) {
    writeHeader(List.of(names));
  }

  public void writeHeader(List<String> names) {
    names.forEach(this::writeText);
    endRow();
  }

  public TsvWriter writeText(String text) {
    String cell = CellText.escapeFormula(text);
    boolean needsQuotes = cell.indexOf(separator) >= 0 && !cell.startsWith("\"");
    startCell().append(needsQuotes ? '"' + cell + '"' : cell);
    return this;
  }

  public TsvWriter writeMissing() {
    startCell().append("NA");
    return this;
  }

  public TsvWriter writeInteger(long value) {
    startCell().append(value);
    return this;
  }

  public TsvWriter writeNumber(double value) {
    if (Double.isInfinite(value)) {
      startCell().append(value > 0 ? "Inf" : "-Inf");
    } else if (Double.isNaN(value)) {
      writeMissing();
    } else {
      startCell().append(value);
    }
    return this;
  }

  /** Writes {@code value} with the significant digits of single precision. */
  public TsvWriter writeNumber(float value) {
    if (!Float.isFinite(value)) {
      return writeNumber((double) value);
    }
    startCell().append(value);
    return this;
  }

  /** Writes the p-value with natural logarithm {@code logP}, even if it underflows a double. */
  public TsvWriter writePValue(double logP) {
    if (!(logP < Math.log(Double.MIN_NORMAL)) || Double.isInfinite(logP)) {
      return writeNumber(Math.exp(logP));
    }
    double log10 = logP / Math.log(10);
    long exponent = (long) Math.floor(log10);
    startCell().append((float) Math.pow(10, log10 - exponent)).append('E').append(exponent);
    return this;
  }

  public void endRow() {
    buffer.append('\n');
    isRowStarted = false;
    if (buffer.length() > BUFFER_CHARS) {
      try {
        writer.append(buffer);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      buffer.setLength(0);
    }
  }

  private StringBuilder startCell() {
    if (isRowStarted) {
      buffer.append(separator);
    }
    isRowStarted = true;
    return buffer;
  }

  @Override
  public void close() {
    try (writer) {
      writer.append(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
