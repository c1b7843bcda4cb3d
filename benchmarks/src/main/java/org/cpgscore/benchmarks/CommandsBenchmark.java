package org.cpgscore.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;
import org.cpgscore.runtime.Messages;

/**
 * Times every command in each interface that offers it, at each {@link WorkloadSize}, against its R
 * baseline.
 *
 * <p>Arguments select sizes and cases by name, and {@code alone} skips the baselines. By default
 * the seed is random and the files of each size are deleted after use; a numeric argument sets the
 * seed and retains the files.
 */
public final class CommandsBenchmark {
  private CommandsBenchmark() {}

  /** Prints a Markdown table, and logs each result to standard error when it is measured. */
  public static void main(String[] args) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(args));
    Optional<Long> specifiedSeed =
        arguments.stream()
            .filter(argument -> argument.matches("\\d+"))
            .map(Long::valueOf)
            .findAny();
    long seed = specifiedSeed.orElseGet(() -> new SplittableRandom().nextLong(1_000_000));
    List<WorkloadSize> sizes =
        Arrays.stream(WorkloadSize.values())
            .filter(size -> arguments.removeIf(size.name()::equalsIgnoreCase))
            .toList();
    boolean skipBaselines = arguments.remove("alone");
    arguments.removeIf(argument -> argument.matches("\\d+"));
    Map<String, String> rows = new LinkedHashMap<>();
    String header = "| Job | Baseline |";
    for (WorkloadSize size : sizes.isEmpty() ? List.of(WorkloadSize.values()) : sizes) {
      Workload workload = new Workload(size, seed);
      header += Messages.format(" %,d × %,d |", size.rowCount, size.sampleCount);
      for (BenchmarkCases.Case benchmarkCase : new BenchmarkCases(workload).listCases()) {
        if (arguments.isEmpty() || arguments.contains(benchmarkCase.name())) {
          String cell = measureCase(benchmarkCase, skipBaselines);
          System.err.println(size + ", " + benchmarkCase.name() + ": " + cell);
          rows.merge(
              "| " + benchmarkCase.label() + " | " + benchmarkCase.baselineLabel() + " |",
              cell,
              String::concat);
        }
      }
      if (specifiedSeed.isEmpty()) {
        FileUtils.deleteDirectory(workload.getFiles().directory().toFile());
      }
    }
    System.out.println("Seed " + seed + ". Seconds, and speedup over the baseline.\n");
    System.out.println(header + "\n" + header.replaceAll("[^|]+", "---"));
    rows.forEach((label, cells) -> System.out.println(label + cells));
  }

  /** Runs a case and returns its table cell. */
  private static String measureCase(BenchmarkCases.Case benchmarkCase, boolean skipBaselines) {
    double seconds = benchmarkCase.timer().getAsDouble();
    double speedup =
        skipBaselines ? Double.NaN : benchmarkCase.baselineTimer().getAsDouble() / seconds;
    return Messages.format(" %.1f", seconds)
        + (Double.isNaN(speedup)
            ? ""
            : Messages.format(speedup < 9.95 ? " (%.2g×)" : " (%.0f×)", speedup))
        + " |";
  }
}
