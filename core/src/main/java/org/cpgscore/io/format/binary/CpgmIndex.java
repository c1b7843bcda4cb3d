package org.cpgscore.io.format.binary;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.runtime.InputException;

/** The IDs and row offsets of a .cpgm file, which may be local or on a cluster. */
public record CpgmIndex(
    List<String> probeIds, List<String> sampleIds, List<ProtectedColumn> protectedColumns) {
  static final String MAGIC = "CPGM";
  static final int VERSION = 1;

  /** The version of a file with protected columns, which readers of version 1 must reject. */
  static final int PROTECTED_VERSION = 2;

  static final int HEADER_BYTES = 64;

  /** Random access to the bytes of a file. */
  @FunctionalInterface
  public interface RangeReader {
    byte[] readRange(long position, int length);
  }

  /** Returns whether a file that starts with {@code prefix} is in the .cpgm format. */
  public static boolean isCpgm(byte[] prefix) {
    return InputStreams.startsWith(prefix, MAGIC) && (prefix.length < 8 || prefix[7] == 0);
  }

  /** Returns the byte offset of {@code row} in a file with {@code sampleCount} samples. */
  public static long computeRowOffset(int row, int sampleCount) {
    return HEADER_BYTES + (long) row * sampleCount * Float.BYTES;
  }

  /** Reads and validates the header and the IDs of a file of {@code fileBytes} bytes. */
  public static CpgmIndex readIndex(String fileName, long fileBytes, RangeReader file) {
    try {
      return parseIndex(fileName, fileBytes, file);
    } catch (IOException e) {
      throw InputSource.createReadError(fileName, e);
    }
  }

  private static CpgmIndex parseIndex(String fileName, long fileBytes, RangeReader file)
      throws IOException {
    if (fileBytes < HEADER_BYTES) {
      throw new EOFException();
    }
    ByteBuffer header =
        ByteBuffer.wrap(file.readRange(0, HEADER_BYTES))
            .order(ByteOrder.LITTLE_ENDIAN)
            .position(MAGIC.length());
    int version = header.getInt();
    if (version != VERSION && version != PROTECTED_VERSION) {
      throw InputException.of(
          "%s is in version %d of the .cpgm format, which this release cannot read. Upgrade"
              + " cpgscore.",
          fileName, version);
    }
    int probeCount = header.getInt();
    int sampleCount = header.getInt();
    int idBytes = header.getInt();
    if (Math.min(probeCount, sampleCount) < 1
        || Math.max(probeCount, sampleCount) > InputLimits.MAX_IDS
        || idBytes < 0
        || fileBytes != computeRowOffset(probeCount, sampleCount) + idBytes) {
      throw new IOException("its size does not match its header");
    }
    byte[] encodedIds = file.readRange(fileBytes - idBytes, idBytes);
    if (header.getInt() != computeChecksum(encodedIds)) {
      throw new IOException("its IDs do not match their checksum");
    }
    int idCount = probeCount + sampleCount;
    List<String> ids = splitIds(encodedIds, version == VERSION ? idCount : idCount + 1);
    List<String> sampleIds = ids.subList(probeCount, idCount);
    MatrixBuilder.requireDistinctSampleIds(fileName, sampleIds);
    return new CpgmIndex(
        ids.subList(0, probeCount),
        sampleIds,
        version == VERSION ? List.of() : ProtectedColumn.parseLabel(ids.getLast()));
  }

  private static List<String> splitIds(byte[] encodedIds, int expectedCount) throws IOException {
    List<String> ids = new ArrayList<>();
    for (int start = 0, end = 0; end < encodedIds.length && ids.size() <= expectedCount; end++) {
      if (encodedIds[end] == 0) {
        ids.add(new String(encodedIds, start, end - start, StandardCharsets.UTF_8));
        start = end + 1;
      }
    }
    if (ids.size() != expectedCount) {
      throw new IOException("it does not have an ID for each probe and sample");
    }
    return ids;
  }

  static int computeChecksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
