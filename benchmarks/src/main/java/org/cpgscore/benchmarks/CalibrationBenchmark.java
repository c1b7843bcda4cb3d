package org.cpgscore.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.apache.commons.io.file.PathUtils;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.report.tables.SampleTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Statistics;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionOptions;
import org.cpgscore.workflow.score.ComparisonOptions;
import org.cpgscore.workflow.score.RunJob;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;

/**
 * Measures the type 1 error of {@code run}: of the ordinary test of the untuned score, and of the
 * permutation test of the final score. In each cohort the EWAS has causal probes, and the target's
 * trait is independent of its methylation.
 */
public final class CalibrationBenchmark {

  private static final int PROBE_COUNT = 200;
  private static final int SAMPLE_COUNT = 80;
  private static final int DISCOVERY_SIZE = 400;
  private static final int PERMUTATION_COUNT = 99;
  private static final double ALPHA = 0.05;

  private CalibrationBenchmark() {}

  /** Prints a Markdown table; {@code args[0]} is the number of cohorts (default 1,000). */
  public static void main(String[] args) throws IOException {
    int cohortCount = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
    Path directory = Files.createTempDirectory("cpgscore-calibration");
    try (ParallelExecutor executor =
        new ParallelExecutor(Runtime.getRuntime().availableProcessors())) {
      List<List<Metrics>> results =
          executor.map(
              cohortCount,
              seed ->
                  analyseNullCohort(
                      seed, OutputTarget.createSubdirectory(directory, "cohort" + seed)));
      List<List<Metrics>> accepted =
          results.stream().filter(metrics -> !metrics.isEmpty()).toList();
      System.out.println(
          "| Cohorts | Stopped by QC | Test of `untuned` | Permutation test |\n|---|---|---|---|");
      System.out.printf(
          "| %,d | %d | %.1f%% | %.1f%% |%n",
          cohortCount,
          cohortCount - accepted.size(),
          computeRejectionPercentage(
              accepted, ScoreSelector.UNTUNED_SCORE_NAME, row -> row.adjusted().getP()),
          computeRejectionPercentage(
              accepted, ScoreSelector.FINAL_SCORE_NAME, Metrics::getPermutationP));
    } finally {
      PathUtils.deleteDirectory(directory);
    }
  }

  private static double computeRejectionPercentage(
      List<List<Metrics>> results, String scoreName, ToDoubleFunction<Metrics> pValue) {
    return 100.0
        * results.stream()
            .flatMap(List::stream)
            .filter(row ->
                row.predictor().name().equals(scoreName) && pValue.applyAsDouble(row) <= ALPHA)
            .count()
        / results.size();
  }

  /** Returns the pooled metrics; none if the run is rejected. Odd seeds have a binary trait. */
  private static List<Metrics> analyseNullCohort(int seed, Path directory) {
    try (ExecutionContext context = ExecutionContext.create(1)) {
      SyntheticStudy study =
          new SyntheticStudy(
              ProbeLayout.generate(PROBE_COUNT, seed),
              new SyntheticStudy.Architecture.Causal(10, 0.5),
              seed);
      SyntheticStudyWriter files = new SyntheticStudyWriter(directory);
      files.writeStudy(study, DISCOVERY_SIZE, new int[] {SAMPLE_COUNT}, context);
      double[] nullTrait = study.simulateCohort("N", SAMPLE_COUNT).trait();
      if (seed % 2 == 1) {
        double cutoff = Statistics.quantile(nullTrait, 0.7);
        Arrays.setAll(nullTrait, i -> nullTrait[i] > cutoff ? 1 : 0);
      }
      Path phenotypes = directory.resolve("null.tsv");
      SampleTableWriter.writeTable(
          study.simulateCohort("S", SAMPLE_COUNT).betas().sampleIds(),
          List.of(new NumericVariable("y", nullTrait)),
          phenotypes);
      MethodOptions methods =
          new MethodOptions(
              Set.of(),
              MethodSettings.DEFAULT,
              Optional.empty(),
              new ScoreSelector.Options(ScoreSelector.Options.DEFAULT.rule(), PERMUTATION_COUNT),
              Set.of(),
              seed);
      RunJob job =
          new RunJob(
              RunJob.Ewas.of(InputSource.of(files.getSumstatsPath())),
              RunJob.Methylation.of(InputSource.of(files.getMethylationPath())),
              PhenotypeOptions.of(List.of(InputSource.of(phenotypes)), Optional.of("y")),
              RegionOptions.of(
                  Optional.of(InputSource.of(files.getManifestPath())), Optional.empty()),
              methods,
              ComparisonOptions.NONE);
      return job.computeResult(directory, context)
          .scoreResults()
          .evaluation()
          .orElseThrow()
          .getPooledMetrics();
    } catch (InputException e) {
      System.err.println("Cohort " + seed + ": " + e.getMessage());
      return List.of();
    }
  }
}
