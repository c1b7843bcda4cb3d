package org.cpgscore.spark;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.util.Utils;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.MemoryBudget;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;

/**
 * Creates one .cpgm part. It copies its input to the executor's local disk and parses it with the
 * single-machine reader.
 *
 * @param ranges byte ranges of one file whose concatenation is a valid file of the same format
 * @param memberSuffix {@code :NAME} to select a sheet or an R object, or empty
 */
record ConversionTask(List<FileRange> ranges, String memberSuffix, Path outputPath)
    implements Serializable {
  /** Spark allows an executor little off-heap memory, so larger matrices spill to disk. */
  private static final long MEMORY_BYTES = 256L << 20;

  /** Writes the part and returns the reader's log entries. */
  List<RunLog.Entry> convertPart(HadoopStorage storage) {
    return storage.withFileSystem(
        outputPath,
        fileSystem -> {
          java.nio.file.Path directory =
              Files.createTempDirectory(
                  java.nio.file.Path.of(Utils.getLocalDir(SparkEnv.get().conf())), "cpgscore-");
          try (ExecutionContext context =
              new ExecutionContext(
                  new ParallelExecutor(1),
                  new MemoryBudget(OptionalLong.of(MEMORY_BYTES), directory),
                  RunLog.createSilent())) {
            java.nio.file.Path localCopy = directory.resolve(ranges.getFirst().file().getName());
            try (OutputStream output = Files.newOutputStream(localCopy)) {
              for (FileRange range : ranges) {
                range.streamBytes(storage, bytes -> output.write(bytes.array(), 0, bytes.limit()));
              }
            }
            writePart(InputSource.parse(localCopy + memberSuffix), fileSystem, context);
            return context.log().getEntries();
          } finally {
            FileUtils.deleteQuietly(directory.toFile());
          }
        });
  }

  /** Writes to a unique path and renames it, because attempts of one task may run concurrently. */
  private void writePart(InputSource source, FileSystem fileSystem, ExecutionContext context)
      throws IOException {
    Path attemptPath = new Path(outputPath.getParent(), "_" + UUID.randomUUID());
    try (OutputStream output = fileSystem.create(attemptPath)) {
      MatrixWriter.writeCpgm(MatrixReader.readUnmergedMatrix(source, context), output, context);
    }
    if (!fileSystem.rename(attemptPath, outputPath) && !fileSystem.exists(outputPath)) {
      throw new IOException("cannot rename " + attemptPath + " to this path");
    }
  }
}
