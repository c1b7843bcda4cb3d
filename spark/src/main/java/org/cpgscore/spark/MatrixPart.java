package org.cpgscore.spark;

import java.util.List;
import org.apache.hadoop.fs.Path;
import org.cpgscore.io.format.binary.CpgmIndex;

/** A .cpgm file that contains part of a matrix. */
record MatrixPart(Path file, CpgmIndex index) {
  /** Reads the index of {@code file}. */
  static MatrixPart open(Path file, HadoopStorage storage) {
    return new MatrixPart(
        file,
        storage.withFileSystem(
            file,
            fileSystem ->
                CpgmIndex.readIndex(
                    file.getName(),
                    fileSystem.getFileStatus(file).getLen(),
                    (position, length) -> storage.readBytes(file, position, length))));
  }

  /**
   * Returns whether all {@code parts} have the same samples in the same order, and so are row
   * ranges of one matrix.
   */
  static boolean haveSameSamples(List<MatrixPart> parts) {
    return parts.stream()
        .allMatch(part -> part.index.sampleIds().equals(parts.getFirst().index.sampleIds()));
  }
}
