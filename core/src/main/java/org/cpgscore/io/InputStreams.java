package org.cpgscore.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ReadAheadInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.cpgscore.runtime.InputException;

/** Opens inputs as byte streams, with transparent decompression. */
public final class InputStreams {
  private static final int BUFFER_BYTES = 1 << 16;

  private static final int WEB_PAGE_PREFIX_BYTES = 2048;

  /** Matches the start of an HTML document, or of the XML error that a file server returns. */
  private static final Pattern WEB_PAGE =
      Pattern.compile(
          "(?is)\\uFEFF?\\s*+(<\\?xml[^>]*+>\\s*+)?((?><!--.*?-->)\\s*+)*+"
              + "<(!doctype\\s+html|html|head|body|meta|script|title|div|table|error)[\\s>]");

  private InputStreams() {}

  /**
   * Returns up to {@code length} leading bytes of {@code source} after decompression, or none for a
   * directory. Every reader detects its format from them.
   *
   * @throws InputException if {@code source} is a web page
   */
  public static byte[] readPrefix(InputSource source, int length) {
    if (source.isDirectory()) {
      return new byte[0];
    }
    try (InputStream in = openBytes(source, _ -> {})) {
      byte[] prefix = in.readNBytes(Math.max(length, WEB_PAGE_PREFIX_BYTES));
      if (WEB_PAGE.matcher(new String(prefix, StandardCharsets.UTF_8)).lookingAt()) {
        throw InputException.of(
            "%s is a saved web page (HTML), not a data file. Download the file itself: on GitHub,"
                + " from its Raw link.",
            source.getName());
      }
      return Arrays.copyOf(prefix, Math.min(length, prefix.length));
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /**
   * Opens the decompressed content of {@code source}.
   *
   * @param progressListener receives the number of file bytes that each read consumed
   * @throws InputException if {@code source} is a directory
   */
  public static InputStream openBytes(InputSource source, LongConsumer progressListener)
      throws IOException {
    source.requireFile();
    BufferedInputStream in =
        new BufferedInputStream(
            withReadListener(
                ZipArchive.isArchive(source)
                    ? ZipArchive.openEntry(source)
                    : Files.newInputStream(source.path()),
                progressListener),
            BUFFER_BYTES);
    try {
      in.mark(Compression.SIGNATURE_BYTES);
      Optional<Compression> compression =
          Compression.detectCompression(in.readNBytes(Compression.SIGNATURE_BYTES));
      in.reset();
      AtomicLong decompressedBytes = new AtomicLong();
      return withReadListener(
          compression.isPresent() ? compression.get().openDecompressor(in) : in,
          byteCount ->
              InputLimits.requireDecompressedSizeWithinLimit(
                  source, decompressedBytes.addAndGet(byteCount)));
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static InputStream withReadListener(InputStream in, LongConsumer listener)
      throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(in)
        .setAfterRead(byteCount -> listener.accept(Math.max(0, byteCount)))
        .get();
  }

  /** Returns a stream that reads and decompresses {@code in} on a background thread. */
  public static InputStream withReadAhead(InputStream in, int bufferBytes) throws IOException {
    return ReadAheadInputStream.builder().setInputStream(in).setBufferSize(bufferBytes).get();
  }

  /** Returns the leading bytes of {@code source} before decompression, or none for a directory. */
  public static byte[] readRawPrefix(InputSource source) {
    if (source.isDirectory()) {
      return new byte[0];
    }
    try (InputStream in = Files.newInputStream(source.path())) {
      return in.readNBytes(Compression.SIGNATURE_BYTES);
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /** Returns whether {@code prefix} starts with the ISO 8859-1 bytes of {@code signature}. */
  public static boolean startsWith(byte[] prefix, String signature) {
    return new String(prefix, StandardCharsets.ISO_8859_1).startsWith(signature);
  }

  /** Returns whether {@code source} is a compressed file or a zip archive. */
  public static boolean isCompressed(InputSource source) {
    return Compression.detectCompression(readRawPrefix(source)).isPresent()
        || ZipArchive.isArchive(source);
  }

  /** Rejects a compressed {@code source}, for formats that require random access. */
  public static void requireUncompressed(InputSource source) {
    if (isCompressed(source)) {
      throw InputException.of(
          "%s is compressed, but its format requires random access. Decompress it first.",
          source.getName());
    }
  }

  /** Opens the decompressed content of {@code source} as UTF-8 without a byte order mark. */
  public static InputStream openText(InputSource source, LongConsumer progressListener)
      throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(openBytes(source, progressListener))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return !in.hasBOM() || in.hasBOM(ByteOrderMark.UTF_8)
        ? in
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(in, in.getBOMCharsetName()))
            .setCharset(StandardCharsets.UTF_8)
            .get();
  }
}
