package org.cpgscore.io.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.runtime.InputException;

/**
 * Reads a text file in chunks of complete lines. It is thread-safe: one thread reads or
 * decompresses a chunk while the others parse theirs.
 */
final class LineChunkReader implements AutoCloseable {
  /** The bytes after a chunk's capacity, which allow word and vector loads at its end. */
  static final int PADDING = 128;

  /** The reusable buffer of one thread. */
  static final class Chunk {
    private byte[] bytes;
    private int length;
    private int index;

    Chunk(int capacity) {
      bytes = new byte[capacity + PADDING];
    }

    byte[] getBytes() {
      return bytes;
    }

    int getLength() {
      return length;
    }

    /** Returns the position of this chunk in the file, from 0. */
    int getIndex() {
      return index;
    }

    String decodeText(int from, int to) {
      return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }

    /** Returns the offset after the line terminator that starts at {@code lineEnd}. */
    int skipLineTerminator(int lineEnd) {
      return lineEnd
          + (lineEnd + 1 < length && bytes[lineEnd] == '\r' && bytes[lineEnd + 1] == '\n' ? 2 : 1);
    }
  }

  private final InputSource source;
  private final InputStream in;
  private byte[] partialLine = new byte[0];
  private int chunkCount;
  private boolean finished;

  LineChunkReader(InputSource source, LongConsumer progress) {
    this.source = source;
    try {
      this.in = InputStreams.openText(source, progress);
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /** Fills {@code chunk} with the next lines, and returns false if there are none. */
  synchronized boolean readChunk(Chunk chunk) {
    if (finished) {
      return false;
    }
    // Remains set if the read fails, so that the other threads stop too.
    finished = true;
    if (chunk.bytes.length < 2 * partialLine.length + PADDING) {
      chunk.bytes = new byte[2 * partialLine.length + PADDING];
    }
    System.arraycopy(partialLine, 0, chunk.bytes, 0, partialLine.length);
    int byteCount = partialLine.length;
    while (true) {
      int capacity = chunk.bytes.length - PADDING;
      byteCount += readBytes(chunk.bytes, byteCount, capacity - byteCount);
      boolean isEndOfFile = byteCount < capacity;
      chunk.length = isEndOfFile ? byteCount : findPartialLineStart(chunk.bytes, byteCount);
      if (chunk.length > 0 || isEndOfFile) {
        partialLine = Arrays.copyOfRange(chunk.bytes, chunk.length, byteCount);
        finished = isEndOfFile;
        chunk.index = chunkCount++;
        return chunk.length > 0;
      }
      if (capacity >= InputLimits.MAX_LINE_BYTES) {
        throw InputException.of(
            "%s has a line longer than the limit of %d MB.",
            source.getName(), InputLimits.MAX_LINE_BYTES >> 20);
      }
      chunk.bytes = Arrays.copyOf(chunk.bytes, 2 * capacity + PADDING);
    }
  }

  /** Makes all later calls of {@link #readChunk} return false. */
  synchronized void stopReading() {
    finished = true;
  }

  private int readBytes(byte[] destination, int offset, int length) {
    try {
      return in.readNBytes(destination, offset, length);
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  private static int findPartialLineStart(byte[] bytes, int length) {
    // A final CR may be the first byte of a CRLF.
    int start = bytes[length - 1] == '\r' ? length - 1 : length;
    while (start > 0 && bytes[start - 1] != '\n' && bytes[start - 1] != '\r') {
      start--;
    }
    return start;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(in);
  }
}
