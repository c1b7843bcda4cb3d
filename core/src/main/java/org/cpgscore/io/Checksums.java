package org.cpgscore.io;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Computes hexadecimal checksums of inputs as they are stored, without decompression. The checksum
 * of a directory covers the relative path, size and content of each of its files.
 */
public final class Checksums {
  private static final int BUFFER_BYTES = 1 << 18;

  private Checksums() {}

  public static String computeSha256(InputSource source) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      streamContent(source, digest::update);
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("The JVM does not provide SHA-256.", e);
    }
  }

  /**
   * Returns the CRC-32C of {@code source}. It is several times as fast as SHA-256, which takes
   * longer than parsing on a large matrix.
   */
  public static String computeCrc32c(InputSource source) {
    if (source.remote().isPresent()) {
      return HexFormat.of().toHexDigits(source.remote().get().computeCrc32c());
    }
    CRC32C crc = new CRC32C();
    streamContent(source, crc::update);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  private static void streamContent(InputSource source, Consumer<ByteBuffer> sink) {
    if (source.remote().isPresent()) {
      source.remote().get().streamContent(sink);
      return;
    }
    ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    for (Path file : source.listFiles()) {
      try (FileChannel channel = FileChannel.open(file)) {
        if (source.isDirectory()) {
          String relativePath =
              source.path().relativize(file).toString().replace(File.separatorChar, '/');
          sink.accept(StandardCharsets.UTF_8.encode(relativePath + "\0" + channel.size() + "\0"));
        }
        while (channel.read(buffer.clear()) >= 0) {
          sink.accept(buffer.flip());
        }
      } catch (IOException e) {
        throw source.createReadError(e);
      }
    }
  }
}
