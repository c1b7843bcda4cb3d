package org.cpgscore.runtime;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Optional;

/**
 * Thread-safe positional I/O of little-endian floats. Unlike a memory mapping, it reads only the
 * requested bytes, does not increase the resident set size, and reports a full disk with an
 * exception.
 */
public final class FloatFileChannel implements Closeable {
  private static final int CHUNK_LENGTH = 1 << 16;
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(() ->
          ByteBuffer.allocateDirect(CHUNK_LENGTH * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN));

  private static final int MADV_WILLNEED = 3;

  /** On the few systems with larger pages, {@code madvise} ignores a misaligned address. */
  private static final long PAGE_BYTES = 4096;

  private static final Optional<MethodHandle> MADVISE =
      Linker.nativeLinker()
          .defaultLookup()
          .find("madvise")
          .map(symbol ->
              Linker.nativeLinker()
                  .downcallHandle(
                      symbol, FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT)));

  private final FileChannel channel;

  /** Never dereferenced: it only provides the addresses that {@code madvise} requires. */
  private volatile MemorySegment mapping = MemorySegment.NULL;

  FloatFileChannel(FileChannel channel) {
    this.channel = channel;
  }

  /** Copies {@code length} floats from byte {@code position} to {@code destination[offset]}. */
  public void readFloats(long position, float[] destination, int offset, int length)
      throws IOException {
    for (int start = 0; start < length; start += CHUNK_LENGTH) {
      int count = Math.min(CHUNK_LENGTH, length - start);
      ByteBuffer bytes = BUFFER.get().clear().limit(count * Float.BYTES);
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, position + (long) start * Float.BYTES + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
      bytes.flip().asFloatBuffer().get(destination, offset + start, count);
    }
  }

  /**
   * Starts an asynchronous read of {@code length} floats at byte {@code position}. Many concurrent
   * reads reach the disk's full throughput, regardless of the order in which rows are requested.
   */
  public void prefetchFloats(long position, int length) {
    if (MADVISE.isEmpty()) {
      return;
    }
    long end = position + (long) length * Float.BYTES;
    long start = position - position % PAGE_BYTES;
    try {
      if (end > mapping.byteSize()) {
        mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
      }
      MADVISE.get().invokeExact(mapping.address() + start, end - start, MADV_WILLNEED);
    } catch (Throwable e) {
      throw new IllegalStateException("madvise failed at file position " + position, e);
    }
  }

  /** Writes the first {@code length} elements of {@code values} at byte {@code position}. */
  void writeFloats(long position, float[] values, int length) throws IOException {
    for (int start = 0; start < length; start += CHUNK_LENGTH) {
      int count = Math.min(CHUNK_LENGTH, length - start);
      ByteBuffer bytes = BUFFER.get().clear().limit(count * Float.BYTES);
      bytes.asFloatBuffer().put(values, start, count);
      while (bytes.hasRemaining()) {
        channel.write(bytes, position + (long) start * Float.BYTES + bytes.position());
      }
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
