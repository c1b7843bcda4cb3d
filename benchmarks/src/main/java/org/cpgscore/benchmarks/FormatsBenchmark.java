package org.cpgscore.benchmarks;

import java.nio.file.Path;
import java.util.List;
import org.cpgscore.benchmarks.ProcessRunner.Measurement;

/**
 * Times {@code inspect}, which loads a whole matrix and passes over it once, against {@code
 * readRDS}; and {@code score} on a .cpgm. Arguments select from {@code gzip}, {@code plain} and
 * {@code cpgm}.
 */
public final class FormatsBenchmark {
  private FormatsBenchmark() {}

  /** Prints a Markdown table. */
  public static void main(String[] args) {
    List<String> formats = args.length == 0 ? List.of("gzip", "plain", "cpgm") : List.of(args);
    Workload workload = new Workload();
    Path cpgm = workload.getCpgmMatrix();
    System.out.println("| File | Job | Seconds | Peak GB |\n|---|---|---|---|");
    for (String format : formats) {
      if (format.equals("cpgm")) {
        Path weights = workload.getWeights("one-weight.tsv", 1, 1);
        Path outputFile = workload.resolveOutput("scores.tsv");
        printRow(
            ".cpgm",
            "`score`, one probe",
            ProcessRunner.measureMedian(
                3,
                () ->
                    ProcessRunner.runCpgscore(
                        "score",
                        "--weights",
                        weights,
                        "--methylation",
                        cpgm,
                        "--out",
                        outputFile)));
      } else {
        Path rds =
            workload.getOrCreateFile(
                "betas-" + format + ".rds",
                (file, _) ->
                    ProcessRunner.runRscript("saveRDS.R", cpgm, file, format.equals("gzip")));
        Measurement baseline = ProcessRunner.runRscript("readRDS.R", rds);
        printRow(
            ".rds, " + format,
            "`readRDS`",
            new Measurement(baseline.parseNumbers()[0], baseline.peakGigabytes(), ""));
        printRow(
            ".rds, " + format,
            "`inspect`",
            ProcessRunner.runCpgscore("inspect", "--methylation", rds));
      }
    }
  }

  private static void printRow(String file, String job, Measurement measurement) {
    System.out.printf(
        "| %s | %s | %.2f | %.2f |%n",
        file, job, measurement.seconds(), measurement.peakGigabytes());
  }
}
