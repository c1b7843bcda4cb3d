package org.cpgscore.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.preprocess.ComBat;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Statistics;

/**
 * Times the EWAS, ComBat and principal components against limma, sva and bigstatsr, on two threads
 * and with the matrix in memory: the workload's probes, 762 samples and 11 terms.
 *
 * <p>Arguments select from ls, robust, combat and pca. With the suffix {@code :N}, the R baseline
 * runs on every Nth probe and its time is multiplied by N; with {@code :0} it is skipped.
 */
public final class DiscoveryBenchmark {
  private static final int SAMPLE_COUNT = 762;
  private static final int COVARIATE_COUNT = 9;

  private static final int RUN_COUNT = 3;

  /** The mean distance between missing values in a row, in the second EWAS of each estimator. */
  private static final int MEAN_MISSING_INTERVAL = 200;

  private final Workload workload = new Workload();
  private final SyntheticStudy.SimulatedCohort cohort =
      workload.getStudy().simulateCohort("B", SAMPLE_COUNT);
  private final List<NumericVariable> terms = new ArrayList<>();
  private final CategoricalVariable batch = Workload.createBatchVariable(SAMPLE_COUNT);

  private DiscoveryBenchmark() {
    for (float[] factor : Arrays.copyOf(cohort.factors(), COVARIATE_COUNT)) {
      terms.add(
          new NumericVariable(
              "x" + terms.size(),
              IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> factor[i]).toArray()));
    }
    terms.add(new NumericVariable("trait", cohort.trait()));
  }

  /** Prints a Markdown table. */
  public static void main(String[] args) {
    System.out.println(
        "| Job | First run (s) | Median of 3 (s) | Baseline (s) | Baseline / first run |\n"
            + "|---|---|---|---|---|");
    try (ExecutionContext context = ExecutionContext.create(2)) {
      new DiscoveryBenchmark()
          .runJobs(
              args.length > 0 ? List.of(args) : List.of("ls", "robust:100", "combat:4", "pca"),
              context);
    }
  }

  private void runJobs(List<String> jobs, ExecutionContext context) {
    Path file = workload.getCpgmMatrix("discovery.cpgm", cohort.betas());
    MethylationMatrix mapped = MatrixReader.readMatrix(InputSource.of(file), context);

    Path design = workload.getOrCreateFile("discovery-design.tsv", (path, _) -> writeDesign(path));
    // This pass loads the matrix into the page cache.
    Cohort.computeMoments(mapped, Scale.BETA, context.executor());
    for (String job : jobs) {
      String name = job.replaceFirst(":.*", "");
      int thinningFactor = job.contains(":") ? Integer.parseInt(job.replaceFirst(".*:", "")) : 1;
      double[] seconds = measureSeconds(() -> runJob(name, mapped, context));
      double baselineSeconds =
          thinningFactor == 0
              ? Double.NaN
              : ProcessRunner.runRscript("discovery.R", name, file, thinningFactor, design)
                  .parseNumbers()[0];
      System.out.printf(
          "| %s | %.2f | %.2f | %.1f | %.1f |%n",
          job,
          seconds[0],
          Statistics.median(seconds),
          baselineSeconds,
          baselineSeconds / seconds[0]);
      if (name.equals("ls") || name.equals("robust")) {
        double[] secondsWithMissing =
            measureSeconds(() -> runJob(name, withMissingValues(mapped), context));
        System.out.printf(
            "| %s, 0.5%% missing | %.2f | %.2f | | |%n",
            name, secondsWithMissing[0], Statistics.median(secondsWithMissing));
      }
    }
  }

  private void runJob(String job, MethylationMatrix matrix, ExecutionContext context) {
    switch (job) {
      case "ls" ->
          EwasAnalysis.runAnalysis(
              matrix,
              DesignMatrix.createWithIntercept(terms, SAMPLE_COUNT),
              EwasKernel.Estimator.LEAST_SQUARES,
              context);
      case "robust" ->
          EwasAnalysis.runAnalysis(
              matrix,
              DesignMatrix.createWithIntercept(terms, SAMPLE_COUNT),
              EwasKernel.Estimator.HUBER,
              context);
      // Corrected rows are computed as they are read, so all of them are read.
      case "combat" ->
          Cohort.computeMoments(
              ComBat.correctBatches(matrix, batch, terms, context.executor()).matrix(),
              Scale.BETA,
              context.executor());
      case "pca" ->
          PrincipalComponents.computeComponents(
              Cohort.computeMoments(matrix, Scale.BETA, context.executor()),
              PrincipalComponents.Options.of(10, false),
              context);
      default ->
          throw new IllegalArgumentException(
              "Unknown job \"" + job + "\"; expected ls, robust, combat or pca.");
    }
  }

  private static double[] measureSeconds(Runnable job) {
    double[] seconds = new double[RUN_COUNT];
    for (int run = 0; run < RUN_COUNT; run++) {
      long start = System.nanoTime();
      job.run();
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    return seconds;
  }

  private static MethylationMatrix withMissingValues(MethylationMatrix matrix) {
    return matrix.withRowSource((probe, destination, offset) -> {
      matrix.readRow(probe, destination, offset);
      SplittableRandom random = new SplittableRandom(probe);
      for (double position = MEAN_MISSING_INTERVAL * random.nextExponential();
          position < SAMPLE_COUNT;
          position += MEAN_MISSING_INTERVAL * random.nextExponential()) {
        destination[offset + (int) position] = Float.NaN;
      }
    });
  }

  private void writeDesign(Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader(
          Stream.concat(terms.stream().map(NumericVariable::name), Stream.of(batch.name()))
              .toList());
      for (int i = 0; i < SAMPLE_COUNT; i++) {
        for (NumericVariable term : terms) {
          writer.writeNumber(term.values()[i]);
        }
        writer.writeText(batch.levels().get(batch.codes()[i])).endRow();
      }
    }
  }
}
