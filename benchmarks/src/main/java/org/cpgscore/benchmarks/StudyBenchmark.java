package org.cpgscore.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Times one scenario of {@code simulate study} at the size of Chen et al. 2023. */
public final class StudyBenchmark {
  private StudyBenchmark() {}

  /** Prints a Markdown table; {@code args[0]} is the number of replicates (default 1,000). */
  public static void main(String[] args) {
    int replicateCount = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
    Workload workload = new Workload();
    Optional<String> probeTable = Optional.ofNullable(System.getenv("BENCHMARK_PROBES"));
    Path dataDirectory = workload.resolveOutput("chen");
    if (!Files.exists(dataDirectory)) {
      String command = "simulate cohort --people 1199 --ancestry 898,136,165 --format cpgm";
      runCommand(
          command,
          probeTable.isPresent() ? "--regions" : "--probes",
          probeTable.orElse("386362"),
          "--out",
          dataDirectory);
    }
    ProcessRunner.Measurement measurement =
        runCommand(
            "simulate study --group ancestry --replicates " + replicateCount,
            "--methylation",
            dataDirectory.resolve("cohort1/betas.cpgm"),
            "--pheno",
            dataDirectory.resolve("cohort1/pheno.tsv"),
            "--manifest",
            dataDirectory.resolve("manifest.tsv"),
            probeTable.isPresent() ? "--regions" : "--genome",
            probeTable.orElse(dataDirectory.resolve("cpgs.tsv").toString()),
            "--out",
            workload.resolveOutput("study"));
    System.out.println("| Replicates | Seconds | Peak GB |\n|---|---|---|");
    System.out.printf(
        "| %,d | %.0f | %.2f |%n",
        replicateCount, measurement.seconds(), measurement.peakGigabytes());
  }

  private static ProcessRunner.Measurement runCommand(String command, Object... extraArguments) {
    return ProcessRunner.runCpgscore(
        Stream.concat(Stream.of(command.split(" ")), Stream.of(extraArguments)).toArray());
  }
}
