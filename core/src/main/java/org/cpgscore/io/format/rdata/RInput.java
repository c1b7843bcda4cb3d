package org.cpgscore.io.format.rdata;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.runtime.Messages;

/** Buffered input of the primitives of an R file. It also tracks the heap that the content uses. */
final class RInput implements Closeable {
  private static final int BUFFER_BYTES = 1 << 18;

  /** Sufficient for decompression to continue while a page is copied off the heap. */
  private static final int MAX_READ_AHEAD_BYTES = 12 << 20;

  private final InputStream in;
  private final boolean compressed;
  private final byte[] bytes = new byte[BUFFER_BYTES];
  private final ByteBuffer buffer = ByteBuffer.wrap(bytes).limit(0);
  private final long maxHeapBytes = Runtime.getRuntime().maxMemory() / 3;
  private long reservedHeapBytes;

  /** The number of bytes that have been read or skipped in {@link #in}. */
  private long streamPosition;

  private RInput(InputStream in, boolean compressed) {
    this.in = in;
    this.compressed = compressed;
  }

  static RInput openSource(InputSource source, LongConsumer progress) throws IOException {
    if (!InputStreams.isCompressed(source)) {
      return new RInput(Files.newInputStream(source.path()), false);
    }
    int readAheadBytes = Math.clamp(source.getByteCount(), 1 << 12, MAX_READ_AHEAD_BYTES);
    return new RInput(
        InputStreams.withReadAhead(InputStreams.openBytes(source, progress), readAheadBytes), true);
  }

  /**
   * Consumes {@code count} doubles or ints, according to {@code elementBytes}, and stores them as
   * floats.
   */
  static void decodeFloats(
      ByteBuffer bytes, int elementBytes, int count, float[] destination, int offset) {
    int start = bytes.position();
    if (elementBytes == Double.BYTES) {
      for (int i = 0; i < count; i++) {
        destination[offset + i] = (float) bytes.getDouble(start + i * Double.BYTES);
      }
    } else {
      for (int i = 0; i < count; i++) {
        int value = bytes.getInt(start + i * Integer.BYTES);
        destination[offset + i] = value == RObject.NA_INTEGER ? Float.NaN : value;
      }
    }
    bytes.position(start + count * elementBytes);
  }

  /** Returns the offset of the next byte in the decompressed file. */
  long getPosition() {
    return streamPosition - buffer.remaining();
  }

  ByteOrder getByteOrder() {
    return buffer.order();
  }

  void setByteOrder(ByteOrder order) {
    buffer.order(order);
  }

  /** Returns the buffer, with at least {@code count} bytes remaining. */
  ByteBuffer requireBytes(int count) throws IOException {
    if (buffer.remaining() < count) {
      int retainedBytes = buffer.compact().position();
      int bytesRead = in.readNBytes(bytes, retainedBytes, BUFFER_BYTES - retainedBytes);
      streamPosition += bytesRead;
      buffer.position(0).limit(retainedBytes + bytesRead);
      if (buffer.remaining() < count) {
        throw new EOFException();
      }
    }
    return buffer;
  }

  int readInt() throws IOException {
    return requireBytes(Integer.BYTES).getInt();
  }

  /** Reads the length of a vector, which is encoded as three integers from 2³¹ upwards. */
  long readLength() throws IOException {
    long length = readInt();
    if (length == -1) {
      length = (long) readInt() << Integer.SIZE | Integer.toUnsignedLong(readInt());
    }
    if (length < 0 || length > 1L << 48) {
      throw new IOException("invalid vector length " + length);
    }
    return length;
  }

  /**
   * Consumes {@code length} bytes. Truncates a string longer than the buffer, which no ID or cell
   * is.
   */
  String readString(int length, Charset charset) throws IOException {
    if (length < 0) {
      throw new IOException("invalid string length " + length);
    }
    int decodedLength = Math.min(length, BUFFER_BYTES);
    int start = requireBytes(decodedLength).position();
    String text = new String(bytes, start, decodedLength, charset);
    skipBytes(length);
    reserveHeap(48L + decodedLength);
    return text;
  }

  void skipBytes(long count) throws IOException {
    // A compressed stream is read instead, so that the limit on its decompressed size applies.
    if (!compressed && count > buffer.remaining()) {
      long unbufferedBytes = count - buffer.remaining();
      in.skipNBytes(unbufferedBytes);
      streamPosition += unbufferedBytes;
      buffer.limit(0);
      return;
    }
    for (long remaining = count; remaining > 0; ) {
      int length = (int) Math.min(remaining, requireBytes(1).remaining());
      buffer.position(buffer.position() + length);
      remaining -= length;
    }
  }

  /** Reads to the end of the stream, which verifies the checksum of a compressed file. */
  void consumeRemainder() throws IOException {
    IOUtils.consume(in);
  }

  /** Returns whether {@code byteCount} more bytes fit within {@code fraction} of the heap limit. */
  boolean canReserveHeap(long byteCount, double fraction) {
    return reservedHeapBytes + byteCount <= fraction * maxHeapBytes;
  }

  /** Accounts for an allocation in advance, so that no declared length can exhaust the heap. */
  void reserveHeap(long byteCount) throws IOException {
    if (!canReserveHeap(byteCount, 1)) {
      throw new IOException(
          Messages.format(
              "its strings and lists require over %,d MB of memory, a third of the heap",
              maxHeapBytes >> 20));
    }
    reservedHeapBytes += byteCount;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
