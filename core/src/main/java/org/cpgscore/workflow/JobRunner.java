package org.cpgscore.workflow;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.runtime.ExecutionContext;

/**
 * Runs a {@link Job}: checks the output path before any work, records the inputs, computes and
 * writes the result, and commits it atomically. A job that fails leaves no output.
 *
 * @param force whether the output of a previous run may be replaced
 * @param specifiedOptions the options as the user specified them; they are written to {@code
 *     run.json}, and a checkpoint is resumed only if they match
 */
public record JobRunner(
    Path outputPath,
    boolean force,
    Map<String, Object> specifiedOptions,
    ExecutionContext context) {

  /** Returns a runner that replaces no existing output and records no options. */
  public static JobRunner of(Path outputPath, ExecutionContext context) {
    return new JobRunner(outputPath, false, Map.of(), context);
  }

  /** Runs {@code job} and returns its result once the output is committed. */
  public <R> R runJob(Job<R> job) {
    return switch (job) {
      case FileJob<R> fileJob -> runFileJob(fileJob);
      case DirectoryJob<R> directoryJob -> runDirectoryJob(directoryJob);
      case ResumableJob<R> resumableJob -> runResumableJob(resumableJob);
    };
  }

  private <R> R runFileJob(FileJob<R> job) {
    List<InputSource> inputs = job.listInputs();
    job.requireSupportedExtension(outputPath);
    OutputTarget fileTarget = OutputTarget.forFile(outputPath, force, inputs);
    OutputTarget target =
        job.getOptionalCompanionPattern().map(fileTarget::withCompanions).orElse(fileTarget);
    // The factory throws if the companion cannot be written.
    job.listCompanionPaths(outputPath).forEach(path -> OutputTarget.forFile(path, force, inputs));
    R result = job.computeResult(context);
    target.writeFile(stagingFile -> job.writeResult(result, stagingFile, context));
    return result;
  }

  private <R> R runDirectoryJob(DirectoryJob<R> job) {
    List<InputSource> inputs = job.listInputs();
    return OutputTarget.forDirectory(outputPath, job.getCommandName(), force, inputs)
        .writeDirectory(stagingDirectory -> {
          // The input checksums are computed concurrently with the result.
          Optional<Supplier<RunRecord>> pendingRecord =
              job.getRunDescriptor()
                  .map(descriptor ->
                      context
                          .executor()
                          .runInBackground(
                              () -> RunRecord.create(descriptor, specifiedOptions, inputs)));
          R result = job.computeResult(stagingDirectory, context);
          job.writeResult(result, stagingDirectory, context);
          pendingRecord.ifPresent(runRecord ->
              runRecord
                  .get()
                  .addInputs(job.listGeneratedInputs(result))
                  .writeJson(job.createRunMetadata(result), stagingDirectory, context));
          return result;
        });
  }

  private <R> R runResumableJob(ResumableJob<R> job) {
    List<InputSource> inputs = job.listInputs();
    OutputTarget target =
        OutputTarget.forDirectory(outputPath, job.getRunDescriptor().command(), force, inputs);
    // The input checksums identify the checkpoint, so they precede the computation.
    RunRecord runRecord = RunRecord.create(job.getRunDescriptor(), specifiedOptions, inputs);
    CheckpointFile checkpoint = CheckpointFile.open(target, runRecord, force, inputs);
    R committedResult =
        target.writeDirectory(stagingDirectory -> {
          R result = job.computeResult(stagingDirectory, checkpoint, context);
          job.writeResult(result, stagingDirectory, context);
          runRecord.writeJson(job.createRunMetadata(result), stagingDirectory, context);
          return result;
        });
    checkpoint.delete();
    return committedResult;
  }
}
