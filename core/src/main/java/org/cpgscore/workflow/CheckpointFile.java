package org.cpgscore.workflow;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.runtime.Version;

/**
 * The completed chunks of a {@link ResumableJob}, stored next to its output until that is
 * committed. Each chunk is appended with a checksum, so an interruption loses at most the chunk in
 * progress.
 */
public final class CheckpointFile {
  private static final String MAGIC = "cpgscore progress 1\n";

  /** The checksum and the length that precede each chunk's values. */
  private static final int CHUNK_HEADER_BYTES = 2 * Integer.BYTES;

  /** Options that do not affect the results, and so may differ when a job is resumed. */
  private static final Set<String> IGNORED_OPTIONS =
      Set.of("out", "force", "threads", "memory", "tmp", "quiet");

  private final Path file;
  private final byte[] header;
  private final List<double[]> chunks = new ArrayList<>();

  /** The offset just past the last valid chunk; 0 if there is none. */
  private long endOffset;

  private CheckpointFile(Path file, byte[] header) {
    this.file = file;
    this.header = header;
  }

  /**
   * Reads the checkpoint of a previous run of the same job, if there is one. Nothing is written
   * until a chunk is complete.
   *
   * @param force whether the checkpoint of a different job may be discarded
   */
  public static CheckpointFile open(
      OutputTarget output, RunRecord runRecord, boolean force, List<InputSource> inputs) {
    Map<String, Object> options = new TreeMap<>(runRecord.options());
    options.keySet().removeAll(IGNORED_OPTIONS);
    String jobIdentity =
        String.join(
            "\n",
            Version.getCurrent(),
            runRecord.descriptor().command(),
            options.toString(),
            runRecord.inputs().toString());
    Path file =
        OutputTarget.forFile(Path.of(output.getPath() + ".progress"), true, inputs).getPath();
    CheckpointFile checkpoint =
        new CheckpointFile(file, (MAGIC + jobIdentity + "\n").getBytes(StandardCharsets.UTF_8));
    try {
      if (Files.exists(file) && !checkpoint.loadChunks(Files.readAllBytes(file)) && !force) {
        throw InputException.of(
            "The checkpoint %s was written with different options, input files or cpgscore version."
                + " Repeat the previous command to resume it, change %s, or add %s to restart.",
            file, Parameter.OUT, Parameter.FORCE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return checkpoint;
  }

  /**
   * Loads the chunks before the first corrupt one; returns false if the header is another job's.
   */
  private boolean loadChunks(byte[] content) {
    int mismatchOffset = Arrays.mismatch(content, header);
    if (mismatchOffset != header.length) {
      return mismatchOffset < 0 || mismatchOffset == content.length;
    }
    ByteBuffer buffer = ByteBuffer.wrap(content).position(header.length);
    while (buffer.remaining() >= CHUNK_HEADER_BYTES) {
      int checksum = buffer.getInt();
      int length = buffer.getInt();
      if (length < 0 || length > buffer.remaining() / Double.BYTES) {
        break;
      }
      double[] chunk = new double[length];
      Arrays.setAll(chunk, _ -> buffer.getDouble());
      if (encodeChunk(chunk).getInt() != checksum) {
        break;
      }
      chunks.add(chunk);
      endOffset = buffer.position();
    }
    return true;
  }

  private static ByteBuffer encodeChunk(double[] chunk) {
    ByteBuffer buffer = ByteBuffer.allocate(CHUNK_HEADER_BYTES + chunk.length * Double.BYTES);
    buffer.putInt(0).putInt(chunk.length).asDoubleBuffer().put(chunk);
    CRC32C checksum = new CRC32C();
    checksum.update(buffer.position(Integer.BYTES));
    return buffer.putInt(0, (int) checksum.getValue()).rewind();
  }

  /** Computes and saves the missing chunks in index order, and returns all {@code chunkCount}. */
  public List<double[]> computeRemaining(
      String stepName, int chunkCount, IntFunction<double[]> computeChunk, RunLog log) {
    if (!chunks.isEmpty()) {
      log.addNote(
          "Resuming from the checkpoint %s, which contains %d%% of the work.",
          file.getFileName(), 100L * chunks.size() / chunkCount);
    }
    try (RunLog.Step step = log.startStep(stepName, chunkCount - chunks.size())) {
      while (chunks.size() < chunkCount) {
        appendChunk(computeChunk.apply(chunks.size()));
        step.advance(1);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return chunks;
  }

  private void appendChunk(double[] chunk) throws IOException {
    if (endOffset == 0) {
      Files.createDirectories(file.resolve("..").normalize());
      Files.write(file, header);
      endOffset = header.length;
    }
    try (RandomAccessFile output = new RandomAccessFile(file.toFile(), "rw")) {
      output.seek(endOffset);
      output.write(encodeChunk(chunk).array());
      endOffset = output.getFilePointer();
    }
    chunks.add(chunk);
  }

  void delete() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
