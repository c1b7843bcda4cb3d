package org.cpgscore.io.format.rdata;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.function.LongFunction;
import org.apache.commons.io.IOUtils;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.matrix.FloatColumn;

/** Reads the vectors of an uncompressed R file on demand from the file itself, from any thread. */
final class FileVectorSpool implements VectorSpool {
  private static final int BUFFER_BYTES = 1 << 16;

  private final InputSource source;
  private final FileChannel channel;
  private final ThreadLocal<ByteBuffer> buffer =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));

  FileVectorSpool(InputSource source) {
    this.source = source;
    channel = source.readOrThrow(() -> FileChannel.open(source.path()));
  }

  @Override
  public LongFunction<FloatColumn> spoolVector(RInput in, int elementBytes, long length)
      throws IOException {
    long position = in.getPosition();
    ByteOrder order = in.getByteOrder();
    in.skipBytes(length * elementBytes);
    int blockLength = BUFFER_BYTES / elementBytes;
    return start ->
        (fromRow, count, destination, offset) -> {
          for (int copied = 0; copied < count; copied += blockLength) {
            int elementCount = Math.min(count - copied, blockLength);
            ByteBuffer bytes =
                readBytes(
                    position + (start + fromRow + copied) * elementBytes,
                    elementCount * elementBytes);
            RInput.decodeFloats(
                bytes.order(order), elementBytes, elementCount, destination, offset + copied);
          }
        };
  }

  private ByteBuffer readBytes(long position, int length) {
    ByteBuffer bytes = buffer.get().clear().limit(length);
    try {
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, position + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw source.createReadError(e);
    }
    return bytes.flip();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(channel);
  }
}
