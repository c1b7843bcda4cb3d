package org.cpgscore.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cpgscore.benchmarks.ProcessRunner.Measurement;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;

/**
 * Times {@code run}, {@code score} and {@code ewas} on the reference workload in memory, and on ten
 * times as many samples with a memory limit of 4 GB. The large matrix is evicted from the page
 * cache every second, so that each pass reads it from the disk, as on a machine of that size. It
 * occupies 19 GB in {@code BENCHMARK_DATA} until the benchmark ends.
 */
public final class ScaleBenchmark {
  private static final int[] GROUP_SIZES = {9260, 1360, 1650};
  private static final List<String> JOBS = List.of("run", "score", "ewas");

  private ScaleBenchmark() {}

  /** Prints a Markdown table. */
  public static void main(String[] args) throws IOException {
    Workload workload = new Workload();
    ProcessRunner.runCpgscore("inspect", "--genome", workload.getFiles().getGenomePath());
    List<Measurement> referenceRuns =
        measureJobs(
            workload,
            workload.getCpgmMatrix(),
            workload.getFiles().getPhenotypesPath(),
            ProcessRunner::runCpgscore);
    SyntheticStudy.SimulatedCohort cohort = workload.getStudy().simulateCohort("L", GROUP_SIZES);
    SyntheticStudyWriter largeFiles =
        new SyntheticStudyWriter(Files.createDirectories(workload.resolveOutput("large")));
    largeFiles.writePhenotypes(cohort, List.of(), List.of());
    Path largeMatrix = workload.getCpgmMatrix("large.cpgm", cohort.betas());
    try {
      // Only pages that have been written to the disk can be evicted.
      ProcessRunner.runProgram("sync", largeMatrix);
      Measurement diskRead =
          ProcessRunner.runProgram(
              "dd", "if=" + largeMatrix, "of=/dev/null", "iflag=direct", "bs=16M");
      Thread.ofPlatform().daemon().start(() -> evictFromPageCachePeriodically(largeMatrix));
      List<Measurement> largeRuns =
          measureJobs(
              workload,
              largeMatrix,
              largeFiles.getPhenotypesPath(),
              job -> ProcessRunner.runCpgscoreWithMemoryLimit(4, job));
      System.out.printf(
          "Reading the large matrix from the disk takes %.1f s.%n%n", diskRead.seconds());
      System.out.println(
          "| Job | 1,227 samples (s) | 12,270 samples (s) | Ratio per cell | Peak GB |\n"
              + "|---|---|---|---|---|");
      for (int job = 0; job < JOBS.size(); job++) {
        double referenceSeconds = referenceRuns.get(job).seconds();
        Measurement largeRun = largeRuns.get(job);
        System.out.printf(
            "| `%s` | %.1f | %.1f | %.2f | %.2f |%n",
            JOBS.get(job),
            referenceSeconds,
            largeRun.seconds(),
            largeRun.seconds() / referenceSeconds / 10,
            largeRun.peakGigabytes());
      }
    } finally {
      Files.delete(largeMatrix);
    }
  }

  private static List<Measurement> measureJobs(
      Workload workload, Path matrix, Path phenotypeFile, Function<Object[], Measurement> program) {
    SyntheticStudyWriter files = workload.getFiles();
    Path resultDirectory = workload.resolveOutput("scale");
    List<Object> trait = List.of("--pheno", phenotypeFile, "--trait", "trait");
    return Stream.of(
            concatenate(
                List.of(
                    "run",
                    "--sumstats",
                    files.getSumstatsPath(),
                    "--manifest",
                    files.getManifestPath()),
                List.of(
                    "--genome",
                    files.getGenomePath(),
                    "--group",
                    "ancestry",
                    "--out",
                    resultDirectory),
                trait),
            concatenate(
                List.of("score", "--weights", resultDirectory.resolve("weights.tsv")),
                List.of("--out", workload.resolveOutput("scores.tsv"))),
            concatenate(List.of("ewas", "--out", workload.resolveOutput("ewas.tsv")), trait))
        .map(job -> program.apply(concatenate(job, List.of("--methylation", matrix)).toArray()))
        .toList();
  }

  private static List<Object> concatenate(List<?>... lists) {
    return Stream.of(lists).<Object>flatMap(List::stream).toList();
  }

  private static void evictFromPageCachePeriodically(Path file) {
    try {
      while (new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0").start().waitFor()
          == 0) {
        Thread.sleep(1000);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
