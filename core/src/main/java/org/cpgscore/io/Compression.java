package org.cpgscore.io;

import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** The supported single-file compression formats. */
public enum Compression {
  GZIP("1f8b"),
  BZIP2("425a683.(314159|177245)"),
  XZ("fd377a585a00"),
  ZSTD("28b52ffd|5.2a4d18");

  static final int SIGNATURE_BYTES = 8;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int XZ_MEMORY_LIMIT_KIB = 128 << 10;

  /** A regular expression that matches the first bytes of a file in hexadecimal. */
  private final String signatureRegex;

  Compression(String signatureRegex) {
    this.signatureRegex = signatureRegex;
  }

  /** Returns the format whose signature {@code prefix} starts with, if any. */
  public static Optional<Compression> detectCompression(byte[] prefix) {
    String hex = HexFormat.of().formatHex(prefix);
    return Arrays.stream(values())
        .filter(format -> hex.matches("(" + format.signatureRegex + ").*"))
        .findFirst();
  }

  InputStream openDecompressor(InputStream in) throws IOException {
    return this == GZIP
        ? new GZIPInputStream(in, BUFFER_BYTES)
        : LibraryCodecs.openDecompressor(this, in);
  }

  /** A separate class, so that the codec libraries are loaded only when a file requires them. */
  private static final class LibraryCodecs {
    static InputStream openDecompressor(Compression format, InputStream in) throws IOException {
      return switch (format) {
        case BZIP2 -> new BZip2CompressorInputStream(in, true);
        case XZ ->
            XZCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .setMemoryLimitKiB(XZ_MEMORY_LIMIT_KIB)
                .get();
        default -> new ZstdInputStream(in);
      };
    }
  }
}
