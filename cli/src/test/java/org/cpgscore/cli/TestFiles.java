package org.cpgscore.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Creates and locates the input files of tests. */
final class TestFiles {
  private static final Path PUBLIC_DATA_DIRECTORY = Path.of("../../shared/data");

  private TestFiles() {}

  /** Writes {@code lines}, each terminated by LF, to {@code fileName} and returns its path. */
  static Path writeLines(Path directory, String fileName, String... lines) {
    try {
      return Files.writeString(directory.resolve(fileName), String.join("\n", lines) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Resolves {@code relativePath} against {@code src/test/resources}. */
  static Path resolveFixture(String relativePath) {
    return Path.of("src/test/resources", relativePath);
  }

  /**
   * Resolves {@code relativePath} against the directory of public data that the repository may not
   * redistribute. Skips the calling test if that directory does not exist.
   */
  static Path resolvePublicData(String relativePath) {
    assumeTrue(
        Files.isDirectory(PUBLIC_DATA_DIRECTORY),
        "The public data directory " + PUBLIC_DATA_DIRECTORY + " does not exist.");
    return PUBLIC_DATA_DIRECTORY.resolve(relativePath);
  }
}
