package org.cpgscore.api;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.cpgscore.data.Weights;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.workflow.JobRunner;
import org.cpgscore.workflow.score.EvaluateJob;
import org.cpgscore.workflow.score.RunResult;
import org.cpgscore.workflow.score.ScoreJob;

/**
 * The commands {@code run}, {@code score} and {@code evaluate}, with the same defaults, results and
 * output files as on the command line. Invalid input throws {@link
 * org.cpgscore.runtime.InputException}, and leaves no output. Nothing is printed or overwritten.
 *
 * <p>The JVM requires {@code --add-modules jdk.incubator.vector}.
 *
 * @param warnings receives each warning when a call completes
 * @param threads the number of threads; results do not depend on it
 * @param seed the seed of all random number streams
 */
public record CpgScore(Consumer<String> warnings, int threads, long seed) {
  /**
   * The result of {@link CpgScore#run}.
   *
   * @param scores the final score, named "score", then "untuned", which never used the trait, then
   *     each method's; tuned scores are out-of-fold
   * @param weights the weights of the final score
   * @param accuracy empty without a trait
   */
  public record Run(Scores scores, Weights weights, List<Accuracy> accuracy) {}

  public CpgScore {
    if (threads < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + threads);
    }
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      throw new IllegalStateException("Start Java with --add-modules jdk.incubator.vector.");
    }
  }

  /** Creates an instance that uses all processors and seed 1. */
  public CpgScore(Consumer<String> warnings) {
    this(warnings, Runtime.getRuntime().availableProcessors(), 1);
  }

  /**
   * Builds weights and scores, and writes them with their report to the new directory {@code out}.
   */
  public Run run(Study study, Path out) {
    return callWithContext(context -> {
      RunResult result = JobRunner.of(out, context).runJob(study.createJob(seed));
      Map<String, double[]> columns = new LinkedHashMap<>();
      result
          .getScores()
          .forEach(
              score -> columns.put(score.name(), result.sampleQc().expandValues(score.values())));
      return new Run(
          new Scores(result.sampleQc().sampleIds(), columns),
          result.getScores().getFirst().weights(),
          Accuracy.fromResults(result.scoreResults()));
    });
  }

  /**
   * Applies weight files, and writes the scores to the new file {@code out}, with a coverage table
   * next to it.
   */
  public Scores score(List<Path> weights, Path methylation, Path out) {
    ScoreJob job =
        ScoreJob.of(
            weights.stream().map(CpgScore::parseSource).toList(),
            List.of(parseSource(methylation)));
    ScoreJob.Result result = callWithContext(context -> JobRunner.of(out, context).runJob(job));
    Map<String, double[]> columns = new LinkedHashMap<>();
    result
        .scores()
        .forEach(score ->
            columns.put(score.weights().name(), result.sampleQc().expandValues(score.scores())));
    return new Scores(result.sampleQc().sampleIds(), columns);
  }

  /**
   * Evaluates a table of scores, and writes the metrics with their report to the new directory
   * {@code out}.
   */
  public List<Accuracy> evaluate(Path scores, Trait trait, Path out) {
    EvaluateJob job =
        new EvaluateJob(List.of(parseSource(scores)), List.of(), trait.toOptions(), seed);
    return callWithContext(context -> Accuracy.fromResults(JobRunner.of(out, context).runJob(job)));
  }

  /** Returns the source for {@code file}; {@code FILE:PART} selects one sheet or object. */
  static InputSource parseSource(Path file) {
    return InputSource.parse(file.toString());
  }

  private <T> T callWithContext(Function<ExecutionContext, T> task) {
    try (ExecutionContext context = ExecutionContext.create(threads)) {
      T result = task.apply(context);
      context.log().getEntries().stream()
          .filter(RunLog.Entry::warning)
          .map(RunLog.Entry::text)
          .forEach(warnings);
      return result;
    }
  }
}
