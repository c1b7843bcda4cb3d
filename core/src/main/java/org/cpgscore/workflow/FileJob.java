package org.cpgscore.workflow;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.runtime.ExecutionContext;

/**
 * A job whose output is one file, plus any companion files named by {@link
 * OutputTarget#resolveSibling}.
 *
 * @param <R> the type of the result
 */
public non-sealed interface FileJob<R> extends Job<R> {
  /** Reads the inputs and computes the result, without writing any output. */
  R computeResult(ExecutionContext context);

  /** Throws an {@code InputException} if the job cannot write the format of {@code outputFile}. */
  default void requireSupportedExtension(Path outputFile) {
    TsvWriter.requireSupportedExtension(outputFile);
  }

  /** Returns the companions of {@code outputFile} that must be writable before the job starts. */
  default List<Path> listCompanionPaths(Path outputFile) {
    return List.of();
  }

  /**
   * Returns a regular expression for the suffixes of companions that only some runs write, such as
   * {@code manhattan\.svg}. A forced run deletes such files of the previous run.
   */
  default Optional<String> getOptionalCompanionPattern() {
    return Optional.empty();
  }
}
