package org.cpgscore.io.format.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.MemberSelector;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.table.Delimiter;
import org.cpgscore.io.table.RowReader;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.jspecify.annotations.Nullable;

/** Text with any {@link Delimiter}. Having no signature, this format accepts every file. */
public final class DelimitedTextFormat implements TableFormat, MatrixFormat {
  // Limits on the text from which the delimiter is detected.
  private static final int MAX_DETECTION_LINES = 200;
  private static final int MAX_DETECTION_BYTES = 1 << 20;
  private static final int MIN_DETECTION_LINES = 6;

  private static final Pattern BROWSER_LINE =
      Pattern.compile("track +\\w+=.*|browser +(position|hide|dense|pack|squish|full) .*");

  @Override
  public boolean canRead(InputSource source, byte[] prefix) {
    return !Files.isDirectory(source.path());
  }

  @Override
  public String describeFormat(InputSource source) {
    return "text, " + detectDelimiter(source).name().toLowerCase(Locale.ROOT) + "-separated";
  }

  @Override
  public TableReader openTable(InputSource source, Predicate<TableReader> isCandidate) {
    return TableReader.openTable(source.getName(), openRows(source, detectDelimiter(source)));
  }

  @Override
  public MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    Delimiter delimiter = detectDelimiter(source);
    try (TableReader table = TableReader.openTable(source.getName(), openRows(source, delimiter))) {
      return new TextMatrixReader(source, delimiter, table, isRequested, context).readMatrix();
    }
  }

  private static RowReader openRows(InputSource source, Delimiter delimiter) {
    try {
      InputStreamReader text =
          new InputStreamReader(InputStreams.openText(source, _ -> {}), StandardCharsets.UTF_8);
      return new CsvRowReader(source, delimiter, delimiter.createReader(text));
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  private static Delimiter detectDelimiter(InputSource source) {
    MemberSelector.requireNoMember(source);
    List<String> lines = new ArrayList<>();
    try (LineChunkReader reader = new LineChunkReader(source, _ -> {})) {
      LineChunkReader.Chunk chunk = new LineChunkReader.Chunk(1 << 14);
      long byteCount = 0;
      while (lines.size() < MAX_DETECTION_LINES
          && (byteCount < MAX_DETECTION_BYTES || lines.size() < MIN_DETECTION_LINES)
          && reader.readChunk(chunk)) {
        String text = chunk.decodeText(0, chunk.getLength());
        if (text.indexOf(0) >= 0) {
          throw InputException.of(
              "%s is not in a format that cpgscore reads. %s",
              source.getName(), suggestConversion(source));
        }
        text.lines()
            .filter(line -> !line.startsWith("!") && !BROWSER_LINE.matcher(line).matches())
            .forEach(lines::add);
        byteCount += text.startsWith("!") ? 0 : chunk.getLength();
      }
    }
    return Delimiter.detectDelimiter(lines);
  }

  /** Returns the remedy for a binary file in an unsupported format. */
  private static String suggestConversion(InputSource source) {
    byte[] prefix = InputStreams.readPrefix(source, PREFIX_LENGTH);
    if (InputStreams.startsWith(prefix, "\u00d0\u00cf\u0011\u00e0")) {
      return "It is an .xls or password-protected Excel workbook; save it as an unprotected .xlsx.";
    }
    return InputStreams.startsWith(prefix, "IDAT")
        ? "It contains the raw intensities of one array; compute betas with minfi or sesame."
        : "Save it as text, .rds, .xlsx or Parquet.";
  }

  /** Returns whether {@code cells} are a {@code track} or {@code browser} line of a BED file. */
  private static boolean isBrowserLine(List<String> cells) {
    return !cells.isEmpty()
        && (cells.getFirst().startsWith("track") || cells.getFirst().startsWith("browser"))
        && BROWSER_LINE.matcher(String.join(" ", cells)).matches();
  }

  private static final class CsvRowReader implements RowReader {
    private final InputSource source;
    private final Delimiter delimiter;
    private final CsvReader<CsvRecord> reader;
    private final Iterator<CsvRecord> records;

    CsvRowReader(InputSource source, Delimiter delimiter, CsvReader<CsvRecord> reader) {
      this.source = source;
      this.delimiter = delimiter;
      this.reader = reader;
      this.records = reader.iterator();
    }

    @Override
    public @Nullable Row readRow() {
      try {
        while (records.hasNext()) {
          CsvRecord record = records.next();
          List<String> cells = delimiter.extractCells(record);
          if (!isBrowserLine(cells)) {
            return new Row(record.getStartingLineNumber(), cells);
          }
        }
        return null;
      } catch (UncheckedIOException e) {
        throw source.createReadError(new IOException(String.valueOf(e.getCause()), e));
      } catch (CsvParseException e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        throw new InputException(source.getName() + ": " + cause.getMessage(), e);
      }
    }

    @Override
    public void close() {
      IOUtils.closeQuietly(reader);
    }
  }
}
