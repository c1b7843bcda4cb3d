package org.cpgscore.workflow;

import java.nio.file.Path;
import java.util.Map;
import org.cpgscore.runtime.ExecutionContext;

/**
 * A long job whose output is a directory, and which saves partial results in a {@link
 * CheckpointFile}. A later run with the same version, options and inputs resumes from that file.
 *
 * @param <R> the type of the result
 */
public non-sealed interface ResumableJob<R> extends Job<R> {
  /** Returns the command and seed for {@code run.json}. */
  RunDescriptor getRunDescriptor();

  /**
   * Reads the inputs and computes the part of the result that {@code checkpoint} does not contain.
   *
   * @param stagingDirectory where a job that generates its inputs writes them; they are committed
   *     with the result
   */
  R computeResult(Path stagingDirectory, CheckpointFile checkpoint, ExecutionContext context);

  /** Returns the job-specific entries of {@code run.json}. */
  default Map<String, Object> createRunMetadata(R result) {
    return Map.of();
  }
}
