package org.cpgscore.spark;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;

/**
 * Writes a directory of .cpgm parts. The directory appears only when complete, and replaces only a
 * directory that contains nothing but parts.
 *
 * @param outputDirectory a fully qualified path in {@code fileSystem}
 * @param force whether existing parts may be replaced
 */
record PartDirectoryWriter(Path outputDirectory, FileSystem fileSystem, boolean force) {
  private static final String PART_NAME_REGEX = "part-\\d+\\.cpgm";

  /** Converts {@code matrix} and returns the number of parts written. */
  int writeParts(
      HadoopMatrix matrix, ScratchDirectories scratchDirectories, ExecutionContext context)
      throws IOException {
    requireReplaceable();
    Path stagingDirectory = scratchDirectories.createDirectory(outputDirectory.getParent());
    List<MatrixPart> parts = matrix.convertToParts(() -> stagingDirectory, context);
    Path partDirectory = parts.getFirst().file().getParent();
    if (!partDirectory.getParent().equals(stagingDirectory)) {
      throw InputException.of(
          "The matrix in %s is already in .cpgm format; use it without conversion.", partDirectory);
    }
    for (FileStatus abandonedAttempt : listNonParts(partDirectory)) {
      fileSystem.delete(abandonedAttempt.getPath(), false);
    }
    if ((fileSystem.exists(outputDirectory)
            && !fileSystem.rename(outputDirectory, new Path(stagingDirectory, "earlier")))
        || !fileSystem.rename(partDirectory, outputDirectory)) {
      throw new IOException("cannot move the parts from " + partDirectory + " to this path");
    }
    return parts.size();
  }

  private FileStatus[] listNonParts(Path directory) throws IOException {
    return fileSystem.listStatus(directory, path -> !path.getName().matches(PART_NAME_REGEX));
  }

  private void requireReplaceable() throws IOException {
    if (!fileSystem.exists(outputDirectory)) {
      return;
    }
    if (!fileSystem.getFileStatus(outputDirectory).isDirectory()
        || listNonParts(outputDirectory).length > 0) {
      throw InputException.of(
          "%s exists and is not a directory of .cpgm parts. Set %s to another path.",
          outputDirectory, Parameter.OUT);
    }
    if (!force && fileSystem.listStatus(outputDirectory).length > 0) {
      throw InputException.of(
          "%s is not empty. Set %s to another path, or add %s to replace it.",
          outputDirectory, Parameter.OUT, Parameter.FORCE);
    }
  }
}
