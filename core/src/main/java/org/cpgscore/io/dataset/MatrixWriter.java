package org.cpgscore.io.dataset;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.io.format.EncodedMatrix;
import org.cpgscore.io.format.binary.CpgmFormat;
import org.cpgscore.io.output.DecimalEncoder;
import org.cpgscore.io.table.CellText;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;

/**
 * Writes a methylation matrix, reading and encoding its rows in parallel. Text output has the
 * column {@code probe}, followed by one column per sample.
 */
public final class MatrixWriter {
  /** Small enough that an encoded block fits in a core's cache and is collected while young. */
  private static final int BLOCK_CELLS = 1 << 15;

  /** Matches the file names of the formats and compressions that can be read but not written. */
  private static final Pattern READ_ONLY_FILE_NAME =
      Pattern.compile(
          "(?is).*\\.(rds|rda|rdata|robj|xlsx?|parquet|h5|hdf5|zip|bz2|xz|zst|cpgm\\.gz)");

  private MatrixWriter() {}

  /**
   * Throws an {@link InputException} if the extension of {@code file} denotes a read-only format.
   */
  public static void requireSupportedExtension(Path file) {
    if (READ_ONLY_FILE_NAME.matcher(file.getFileName().toString()).matches()) {
      throw InputException.of(
          "%s: unsupported extension. A matrix can be written as .tsv, .txt or .csv, each"
              + " optionally with .gz, or as .cpgm.",
          file.getFileName());
    }
  }

  /**
   * Writes {@code matrix} as TSV or CSV, optionally gzipped, or as .cpgm, by the extension of
   * {@code file}.
   */
  public static void writeMatrix(MethylationMatrix matrix, Path file, ExecutionContext context) {
    requireSupportedExtension(file);
    if (getLowerCaseName(file).endsWith(".cpgm")) {
      writeToFile(matrix, CpgmFormat.encodeMatrix(matrix), file, context);
    } else {
      writeText(matrix, file, OptionalInt.empty(), context);
    }
  }

  /** Writes {@code matrix} to {@code out} in the .cpgm format. */
  public static void writeCpgm(MethylationMatrix matrix, OutputStream out, ExecutionContext context)
      throws IOException {
    writeToStream(
        matrix, CpgmFormat.encodeMatrix(matrix), out, "Writing " + matrix.name(), context);
  }

  /**
   * Writes {@code matrix} as TSV or CSV, optionally gzipped, by the extension of {@code file}.
   *
   * @param decimals the number of decimals to round to, at most 15; empty for full precision
   */
  public static void writeText(
      MethylationMatrix matrix, Path file, OptionalInt decimals, ExecutionContext context) {
    String name = getLowerCaseName(file);
    TextEncoding encoding =
        new TextEncoding(
            name.matches(".*\\.csv(\\.gz)?") ? ',' : '\t', name.endsWith(".gz"), decimals);
    writeToFile(matrix, encoding.encodeMatrix(matrix), file, context);
  }

  private static void writeToFile(
      MethylationMatrix matrix, EncodedMatrix encoded, Path file, ExecutionContext context) {
    try (OutputStream out = Files.newOutputStream(file)) {
      writeToStream(matrix, encoded, out, "Writing " + file.getFileName(), context);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeToStream(
      MethylationMatrix matrix,
      EncodedMatrix encoded,
      OutputStream out,
      String stepName,
      ExecutionContext context)
      throws IOException {
    out.write(encoded.header());
    try (RunLog.Step step = context.log().startStep(stepName, matrix.getProbeCount())) {
      context
          .executor()
          .runLocalPass(
              IndexRange.partition(
                  matrix.getProbeCount(), Math.ceilDiv(BLOCK_CELLS, matrix.getSampleCount())),
              encoded.rowEncoderFactory()::get,
              (IndexRange probes, byte[] bytes) -> {
                Uncheck.run(() -> out.write(bytes));
                step.advance(probes.getLength());
              });
    }
    out.write(encoded.trailer());
  }

  private static String getLowerCaseName(Path file) {
    return file.getFileName().toString().toLowerCase(Locale.ROOT);
  }

  private record TextEncoding(char separator, boolean gzipped, OptionalInt decimals) {
    EncodedMatrix encodeMatrix(MethylationMatrix matrix) {
      StringBuilder header =
          new StringBuilder(ProtectedColumn.formatLabel(matrix.protectedColumns()));
      matrix.sampleIds().forEach(sampleId -> header.append(separator).append(escapeCell(sampleId)));
      return new EncodedMatrix(
          compressBlock(header.append('\n').toString().getBytes(StandardCharsets.UTF_8)),
          () -> new TextRowEncoder(matrix, this),
          new byte[0]);
    }

    String escapeCell(String text) {
      String cell = CellText.escapeFormula(text);
      return cell.indexOf(separator) >= 0 && !cell.startsWith("\"") ? '"' + cell + '"' : cell;
    }

    /**
     * Returns {@code block}, as a separate gzip member if {@link #gzipped}. Members are compressed
     * in parallel, and their concatenation is a valid gzip file.
     */
    byte[] compressBlock(byte[] block) {
      if (!gzipped) {
        return block;
      }
      ByteArrayOutputStream compressed = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(compressed)) {
        out.write(block);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return compressed.toByteArray();
    }
  }

  /** Encodes ranges of rows with reusable buffers. An instance is not thread-safe. */
  private static final class TextRowEncoder implements Function<IndexRange, byte[]> {
    private final MethylationMatrix matrix;
    private final TextEncoding encoding;
    private final float[] row;
    private byte[] buffer = new byte[0];

    TextRowEncoder(MethylationMatrix matrix, TextEncoding encoding) {
      this.matrix = matrix;
      this.encoding = encoding;
      row = new float[matrix.getSampleCount()];
    }

    @Override
    public byte[] apply(IndexRange probes) {
      int end = 0;
      for (int probe = probes.from(); probe < probes.to(); probe++) {
        byte[] id =
            encoding.escapeCell(matrix.probeIds().get(probe)).getBytes(StandardCharsets.UTF_8);
        int requiredCapacity =
            end + id.length + row.length * (1 + DecimalEncoder.MAX_ENCODED_LENGTH) + 1;
        if (buffer.length < requiredCapacity) {
          buffer = Arrays.copyOf(buffer, end + requiredCapacity);
        }
        System.arraycopy(id, 0, buffer, end, id.length);
        matrix.readRow(probe, row, 0);
        end = encodeValues(end + id.length);
      }
      return encoding.compressBlock(Arrays.copyOf(buffer, end));
    }

    /** Encodes {@code row} and a line feed at {@code offset}, and returns the offset after them. */
    private int encodeValues(int offset) {
      byte separator = (byte) encoding.separator;
      int decimals = encoding.decimals.orElse(-1);
      int end = offset;
      for (float value : row) {
        buffer[end] = separator;
        end =
            decimals < 0
                ? DecimalEncoder.encodeShortest(value, buffer, end + 1)
                : DecimalEncoder.encodeRounded(value, decimals, buffer, end + 1);
      }
      buffer[end] = '\n';
      return end + 1;
    }
  }
}
