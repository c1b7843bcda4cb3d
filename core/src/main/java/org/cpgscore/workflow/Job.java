package org.cpgscore.workflow;

import java.nio.file.Path;
import java.util.List;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;

/**
 * A unit of work that reads input files, computes a result and writes one output. A job never opens
 * its output path: {@link JobRunner} checks the path, supplies a staging path and commits it. Each
 * subtype declares {@code computeResult} with the arguments that its kind of output provides.
 *
 * @param <R> the type of the result
 */
public sealed interface Job<R> permits FileJob, DirectoryJob, ResumableJob {
  /** Returns every file that the job reads. None of them is overwritten, even when forced. */
  List<InputSource> listInputs();

  /**
   * Writes {@code result} to {@code stagingPath}: a file that does not exist yet for a {@link
   * FileJob}, and otherwise an existing directory.
   */
  void writeResult(R result, Path stagingPath, ExecutionContext context);
}
