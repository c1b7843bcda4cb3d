package org.cpgscore.io.annotation;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;

/**
 * Scans a file in UCSC's 2bit format for CpGs, in either byte order and with 32- or 64-bit offsets.
 */
final class TwoBitScanner {
  private static final int SIGNATURE = 0x1a412743;

  /** The dinucleotide CG: C is 01 and G is 11, with the earlier base in the higher bits. */
  private static final int CG_BITS = 0b0111;

  private final MemorySegment segment;
  private final ByteOrder byteOrder;
  private long readOffset;
  private long scannedByteCount;

  private TwoBitScanner(MemorySegment segment) {
    this.segment = segment;
    boolean isLittleEndian = segment.get(ValueLayout.JAVA_BYTE, 0) == (byte) SIGNATURE;
    byteOrder = isLittleEndian ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
  }

  /** Returns whether {@code prefix} starts with the 2bit signature. */
  static boolean canRead(byte[] prefix) {
    int firstWord = prefix.length < Integer.BYTES ? 0 : ByteBuffer.wrap(prefix).getInt();
    return firstWord == SIGNATURE || firstWord == Integer.reverseBytes(SIGNATURE);
  }

  static void scanFile(InputSource source, CpgCollector collector, LongConsumer progressListener) {
    try (FileChannel channel = FileChannel.open(source.path());
        Arena arena = Arena.ofConfined()) {
      TwoBitScanner scanner =
          new TwoBitScanner(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
      if (scanner.readUnsignedInt() != SIGNATURE) {
        throw InputException.of(
            "%s is a compressed 2bit file. Decompress it first.", source.getName());
      }
      scanner.scanAllSequences(collector, progressListener);
    } catch (IndexOutOfBoundsException e) {
      throw source.createReadError(new IOException("an offset exceeds the file size", e));
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  private void scanAllSequences(CpgCollector collector, LongConsumer progressListener)
      throws IOException {
    long version = readUnsignedInt();
    if (version > 1) {
      throw new IOException("unsupported 2bit version " + version);
    }
    long sequenceCount = readUnsignedInt();
    readUnsignedInt(); // Reserved.
    for (long i = 0; i < sequenceCount; i++) {
      int nameLength = Byte.toUnsignedInt(segment.get(ValueLayout.JAVA_BYTE, readOffset++));
      byte[] name = segment.asSlice(readOffset, nameLength).toArray(ValueLayout.JAVA_BYTE);
      readOffset += nameLength;
      long recordOffset = readUnsignedInt();
      if (version == 1) {
        long secondWord = readUnsignedInt();
        recordOffset =
            byteOrder == ByteOrder.LITTLE_ENDIAN
                ? secondWord << 32 | recordOffset
                : recordOffset << 32 | secondWord;
      }
      long nextEntryOffset = readOffset;
      readOffset = recordOffset;
      collector.setChromosome(new String(name, StandardCharsets.US_ASCII));
      progressListener.accept(scanSequence(collector));
      readOffset = nextEntryOffset;
    }
  }

  /** Scans the record at {@code readOffset}, and returns the size of its encoded bases in bytes. */
  private long scanSequence(CpgCollector collector) throws IOException {
    long baseCount = readUnsignedInt();
    // Skips the lists of N blocks and mask blocks. N is encoded as T, so neither affects CpGs.
    for (int listIndex = 0; listIndex < 2; listIndex++) {
      long blockCount = readUnsignedInt();
      readOffset += 2 * blockCount * Integer.BYTES;
    }
    readUnsignedInt(); // Reserved.
    MemorySegment encodedBases = segment.asSlice(readOffset, (baseCount + 3) / 4);
    scannedByteCount += encodedBases.byteSize();
    if (baseCount > Integer.MAX_VALUE || scannedByteCount > segment.byteSize()) {
      throw new IOException("its sequences exceed the file size or 2 billion bases");
    }
    int window = 0;
    for (int i = 0; i < encodedBases.byteSize(); i++) {
      window = window << Byte.SIZE | Byte.toUnsignedInt(encodedBases.get(ValueLayout.JAVA_BYTE, i));
      for (int base = 0; base < 4; base++) {
        if ((window >>> (6 - 2 * base) & 0b1111) == CG_BITS && 4L * i + base < baseCount) {
          collector.addPosition(4 * i + base);
        }
      }
    }
    return encodedBases.byteSize();
  }

  private long readUnsignedInt() {
    int value = segment.get(ValueLayout.JAVA_INT_UNALIGNED.withOrder(byteOrder), readOffset);
    readOffset += Integer.BYTES;
    return Integer.toUnsignedLong(value);
  }
}
