package org.cpgscore.benchmarks;

import java.nio.file.Path;
import org.cpgscore.benchmarks.ProcessRunner.Measurement;

/** Times {@code run} with the three thresholding methods, against {@code fread}. */
public final class ThresholdingBenchmark {
  private static final int RUN_COUNT = 3;

  private ThresholdingBenchmark() {}

  /** Prints a Markdown table. */
  public static void main(String[] args) {
    Workload workload = new Workload();
    System.out.println(
        "| Decimals | Job | Seconds | Ratio to fread | Peak GB |\n|---|---|---|---|---|");
    for (int decimals : new int[] {4, 15}) {
      Path matrix = workload.getTextMatrix(decimals);
      // This first run builds the genome's index and loads the file into the page cache.
      workload.measureRun(matrix, "--methods", "pt-comeback");
      Measurement fread =
          ProcessRunner.measureMedian(RUN_COUNT, () -> ProcessRunner.runFread(matrix));
      Measurement run =
          ProcessRunner.measureMedian(
              RUN_COUNT, () -> workload.measureRun(matrix, "--methods", "t,pt,pt-comeback"));
      printRow(decimals, "`fread`, reading only", fread, fread);
      printRow(decimals, "`run --methods t,pt,pt-comeback`", run, fread);
    }
  }

  private static void printRow(
      int decimals, String job, Measurement measurement, Measurement fread) {
    System.out.printf(
        "| %d | %s | %.1f | %.2f | %.2f |%n",
        decimals,
        job,
        measurement.seconds(),
        measurement.seconds() / fread.seconds(),
        measurement.peakGigabytes());
  }
}
