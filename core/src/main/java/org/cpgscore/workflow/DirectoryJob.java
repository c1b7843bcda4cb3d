package org.cpgscore.workflow;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;

/**
 * A job whose output is a directory.
 *
 * @param <R> the type of the result
 */
public non-sealed interface DirectoryJob<R> extends Job<R> {
  /** Returns the command and seed for {@code run.json}, or empty to write no such file. */
  Optional<RunDescriptor> getRunDescriptor();

  /** Returns the name under which the job owns its output. It replaces no other name's output. */
  default String getCommandName() {
    return getRunDescriptor().map(RunDescriptor::command).orElse("");
  }

  /**
   * Reads the inputs and computes the result.
   *
   * @param stagingDirectory where a job that generates its inputs writes them; they are committed
   *     with the result
   */
  R computeResult(Path stagingDirectory, ExecutionContext context);

  /**
   * Returns the generated inputs of {@code result}, which {@code run.json} lists after the others.
   */
  default List<InputSource> listGeneratedInputs(R result) {
    return List.of();
  }

  /** Returns the job-specific entries of {@code run.json}. */
  default Map<String, Object> createRunMetadata(R result) {
    return Map.of();
  }
}
