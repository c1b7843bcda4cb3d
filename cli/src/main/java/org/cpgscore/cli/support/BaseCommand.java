package org.cpgscore.cli.support;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.MemoryBudget;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.workflow.Job;
import org.cpgscore.workflow.JobRunner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The base of all commands: declares the common options, creates the execution context and prints
 * the summary.
 */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    requiredOptionMarker = '*',
    footerHeading = "%nExample:%n")
public abstract class BaseCommand implements Callable<Integer> {
  /** The help lists the common options after each command's options. */
  private static final int COMMON_ORDER = 1000;

  private static final long MIN_MEMORY_BYTES = 16L << 20;

  @Spec protected CommandSpec spec;

  @Option(
      names = "--force",
      order = COMMON_ORDER,
      description = "Overwrite the output of a previous run.")
  protected boolean force;

  @Option(
      names = "--seed",
      order = COMMON_ORDER + 1,
      paramLabel = "N",
      description = "Random seed (default 1).")
  protected long seed = 1;

  @Option(
      names = "--threads",
      order = COMMON_ORDER + 2,
      paramLabel = "N",
      description = "Number of threads (default: all cores). Results do not depend on it.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--memory",
      order = COMMON_ORDER + 3,
      paramLabel = "SIZE",
      converter = OptionConverters.ByteCount.class,
      description = "Memory limit, such as 4g (default: that of the machine or cluster job).")
  @Nullable Long memoryBytes;

  @Option(
      names = "--tmp",
      order = COMMON_ORDER + 4,
      paramLabel = "DIR",
      description =
          "Scratch directory for matrices that exceed the memory limit (default: TMPDIR).")
  @Nullable Path scratchDirectory;

  @Option(
      names = "--quiet",
      order = COMMON_ORDER + 5,
      description = "Suppress progress and notes; warnings are still shown.")
  boolean quiet;

  @Option(
      names = {"-h", "--help"},
      order = COMMON_ORDER + 6,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Optional<ClusterPlatform> platform = Optional.empty();

  /** Makes this command run its passes on the cluster of {@code platform}. */
  public final void setPlatform(ClusterPlatform platform) {
    this.platform = Optional.of(platform);
  }

  /** Runs {@code job} with this command's options, and commits its output to {@code outputPath}. */
  protected final <R> R runJob(Job<R> job, Path outputPath, ExecutionContext context) {
    return new JobRunner(outputPath, force, getSpecifiedOptions(), context).runJob(job);
  }

  /** Runs the command and returns the lines of its summary. */
  protected abstract List<String> execute(ExecutionContext context);

  @Override
  public final Integer call() {
    if (scratchDirectory != null && !Files.isDirectory(scratchDirectory)) {
      throw InputException.of("%s is not a directory.", Parameter.TMP.withValue(scratchDirectory));
    }
    if (memoryBytes != null && memoryBytes < MIN_MEMORY_BYTES) {
      throw InputException.of(
          "%s is %,d bytes, below the minimum of 16m. Include a unit, as in 4g.",
          Parameter.MEMORY, memoryBytes);
    }
    MemoryBudget budget =
        new MemoryBudget(
            memoryBytes == null ? OptionalLong.empty() : OptionalLong.of(memoryBytes),
            scratchDirectory == null
                ? ExecutionContext.getDefaultScratchDirectory()
                : scratchDirectory);
    ParallelExecutor executor =
        new ParallelExecutor(
            OptionConverters.requireInRange("--threads", threads, 1, 1024),
            platform.map(ClusterPlatform::getClusterExecutor));
    List<String> summary = new ArrayList<>();
    try (ProgressDisplay display = new ProgressDisplay(spec.commandLine().getErr(), quiet);
        ExecutionContext context = new ExecutionContext(executor, budget, new RunLog(display))) {
      List<String> results = execute(context);
      if (!quiet) {
        summary.addAll(formatInterpretations(context.log()));
      }
      summary.addAll(results);
    }
    PrintWriter out = spec.commandLine().getOut();
    summary.stream().map(Messages::sanitise).forEach(out::println);
    return 0;
  }

  private static List<String> formatInterpretations(RunLog log) {
    List<String> lines = new ArrayList<>();
    log.getInterpretations().forEach((subject, text) -> lines.add("  " + subject + ": " + text));
    if (!lines.isEmpty()) {
      lines.addFirst("How your inputs were read");
      lines.add("");
    }
    return lines;
  }

  /** Returns whether the user specified {@code option}, such as {@code --seed}. */
  public final boolean isSpecified(String option) {
    return spec.commandLine().getParseResult().hasMatchedOption(option);
  }

  /** Returns the options as the user specified them, for {@code run.json}. */
  private Map<String, Object> getSpecifiedOptions() {
    Map<String, Object> options = new LinkedHashMap<>();
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      String name = option.longestName().substring(2);
      options.put(
          name, option.arity().max() == 0 ? true : String.join(",", option.originalStringValues()));
    }
    return options;
  }
}
