package org.cpgscore.spark;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** Provides access to Hadoop file systems, on the driver or in a task. */
record HadoopStorage(SerializableConfiguration configuration) implements Serializable {
  /** Successive passes read the same files, so each process opens a file only once. */
  private static final Map<Path, FSDataInputStream> OPEN_STREAMS = new ConcurrentHashMap<>();

  HadoopStorage(Configuration configuration) {
    this(new SerializableConfiguration(configuration));
  }

  /**
   * Applies {@code action} to the file system of {@code path}; an I/O error is rethrown unchecked,
   * naming {@code path}.
   */
  <T> T withFileSystem(Path path, IOFunction<FileSystem, T> action) {
    try {
      FileSystem fileSystem = path.getFileSystem(configuration.value());
      // The checksummed local file system reopens the file for every positional read.
      return action.apply(
          fileSystem instanceof LocalFileSystem local ? local.getRaw() : fileSystem);
    } catch (IOException e) {
      throw wrapException(path, e);
    }
  }

  /** Returns {@code length} bytes of {@code file}, starting at {@code position}. Thread-safe. */
  byte[] readBytes(Path file, long position, int length) {
    FSDataInputStream stream =
        OPEN_STREAMS.computeIfAbsent(
            file, _ -> withFileSystem(file, fileSystem -> fileSystem.open(file)));
    try {
      byte[] bytes = new byte[length];
      stream.readFully(position, bytes);
      return bytes;
    } catch (IOException e) {
      // An interrupted task may have closed the stream, so the next attempt must reopen it.
      OPEN_STREAMS.remove(file, stream);
      IOUtils.closeQuietly(stream);
      throw wrapException(file, e);
    }
  }

  private static UncheckedIOException wrapException(Path path, IOException cause) {
    return new UncheckedIOException(path + ": " + cause.getMessage(), cause);
  }
}
