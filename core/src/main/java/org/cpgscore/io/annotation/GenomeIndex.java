package org.cpgscore.io.annotation;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.GenomeCpgs;

/**
 * Stores a genome's CpG positions in a file that is memory-mapped without parsing. The big-endian
 * layout is the magic number with the version, the chromosome count, and for each chromosome its
 * name (a 16-bit length and UTF-8), its CpG count and the positions. Counts and positions are
 * 32-bit integers.
 */
final class GenomeIndex {
  /** "CPGI" and version 1. */
  private static final long MAGIC = 0x43504749_00000001L;

  private GenomeIndex() {}

  /**
   * Maps {@code file}. Returns empty if it is missing or corrupt, so that the caller rebuilds it.
   */
  static Optional<GenomeCpgs> readIndex(Path file, String sourceName) {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer buffer = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
      if (buffer.getLong() != MAGIC) {
        return Optional.empty();
      }
      Map<String, IntBuffer> cpgs = new TreeMap<>(Chromosomes.ORDER);
      for (int remainingCount = buffer.getInt(); remainingCount > 0; remainingCount--) {
        byte[] name = new byte[Short.toUnsignedInt(buffer.getShort())];
        int byteCount = buffer.get(name).getInt() * Integer.BYTES;
        cpgs.put(
            new String(name, StandardCharsets.UTF_8),
            buffer.slice(buffer.position(), byteCount).asIntBuffer());
        buffer.position(buffer.position() + byteCount);
      }
      return buffer.hasRemaining()
          ? Optional.empty()
          : Optional.of(new GenomeCpgs(sourceName, cpgs));
    } catch (IOException | BufferUnderflowException | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
  }

  /** Writes {@code genome} to {@code file} atomically, creating its parent directories. */
  static void writeIndex(GenomeCpgs genome, Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Path temporaryFile = file.resolveSibling(UUID.randomUUID() + ".partial");
    try {
      try (DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(temporaryFile)))) {
        out.writeLong(MAGIC);
        out.writeInt(genome.cpgs().size());
        for (Map.Entry<String, IntBuffer> entry : genome.cpgs().entrySet()) {
          IntBuffer positions = entry.getValue().duplicate();
          ByteBuffer buffer = ByteBuffer.allocate(positions.limit() * Integer.BYTES);
          out.writeUTF(entry.getKey());
          out.writeInt(positions.limit());
          buffer.asIntBuffer().put(positions);
          out.write(buffer.array());
        }
      }
      Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }
}
