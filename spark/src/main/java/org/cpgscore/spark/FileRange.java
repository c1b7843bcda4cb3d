package org.cpgscore.spark;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** The bytes of {@code file} from {@code from} (inclusive) to {@code to} (exclusive). */
record FileRange(Path file, long from, long to) implements Serializable {
  private static final int BUFFER_BYTES = 1 << 18;

  long getLength() {
    return to - from;
  }

  /** Returns consecutive subranges of {@code chunkBytes} bytes; the last may be shorter. */
  List<FileRange> partition(long chunkBytes) {
    return LongStream.iterate(from, offset -> offset < to, offset -> offset + chunkBytes)
        .mapToObj(offset -> new FileRange(file, offset, Math.min(to, offset + chunkBytes)))
        .toList();
  }

  /** Passes the bytes to {@code consumer} in order, reusing one buffer. */
  void streamBytes(HadoopStorage storage, IOConsumer<ByteBuffer> consumer) {
    storage.withFileSystem(
        file,
        fileSystem -> {
          try (FSDataInputStream input = fileSystem.open(file)) {
            input.seek(from);
            byte[] buffer = new byte[BUFFER_BYTES];
            for (FileRange chunk : partition(BUFFER_BYTES)) {
              input.readFully(buffer, 0, (int) chunk.getLength());
              consumer.accept(ByteBuffer.wrap(buffer, 0, (int) chunk.getLength()));
            }
          }
          return this;
        });
  }

  /**
   * Returns the offset that follows the first line feed at or after {@code position}, or {@code to}
   * if there is none.
   */
  long findLineEnd(long position, HadoopStorage storage) {
    for (long offset = position; offset < to; offset += BUFFER_BYTES) {
      byte[] bytes = storage.readBytes(file, offset, (int) Math.min(BUFFER_BYTES, to - offset));
      int lineFeedIndex = ArrayUtils.indexOf(bytes, (byte) '\n');
      if (lineFeedIndex >= 0) {
        return offset + lineFeedIndex + 1;
      }
    }
    return to;
  }
}
