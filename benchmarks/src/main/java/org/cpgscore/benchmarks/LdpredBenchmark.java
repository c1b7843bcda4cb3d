package org.cpgscore.benchmarks;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.benchmarks.ProcessRunner.Measurement;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.GenomicIntervals;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.io.sumstats.SummaryStatisticsReader;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.regions.IntervalRegions;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.RunLog;

/** Times LDpred2-auto against bigsnpr, on the same blocks and statistics. */
public final class LdpredBenchmark {
  private static final int CHAIN_COUNT = 30;
  private static final int BASELINE_CHAIN_COUNT = 2;

  private LdpredBenchmark() {}

  /** Prints a Markdown table; {@code args[0]} is a BED file of TADs. */
  public static void main(String[] args) throws IOException {
    Workload workload = new Workload();
    InputSource tads = InputSource.parse(args[0]);
    Regions blocks =
        IntervalRegions.assignProbes(
            (GenomicIntervals) RegionDefinitionReader.readRegionDefinition(tads),
            workload.getStudy().getLayout().manifest().positions(),
            RunLog.createSilent());
    int[] probeIndices =
        Arrays.stream(blocks.getProbeIndicesByRegion()).flatMapToInt(Arrays::stream).toArray();
    MethylationMatrix matrix = workload.simulateTarget().betas().selectProbes(probeIndices);
    Path stats =
        workload.getOrCreateFile(
            tads.getStem() + ".stats.tsv",
            (file, _) -> writeStats(workload, probeIndices, blocks, file));
    Path matrixFile = workload.getCpgmMatrix(tads.getStem() + ".cpgm", matrix);
    Measurement run =
        workload.measureRun(
            workload.getTextMatrix(4), "--methods", "ldpred2-auto", "--blocks", tads.path());
    Path resultDirectory = workload.resolveOutput("run");
    double samplerSeconds =
        JsonParser.parseString(Files.readString(resultDirectory.resolve("run.json")))
            .getAsJsonObject()
            .getAsJsonObject("timings")
            .get("Method ldpred2-auto")
            .getAsDouble();
    List<String> chainTable = Files.readAllLines(resultDirectory.resolve("ldpred2/chains.tsv"));
    double[] baseline = ProcessRunner.runRscript("ldpred2.R", stats, matrixFile).parseNumbers();
    double baselineSeconds = baseline[0] * CHAIN_COUNT / BASELINE_CHAIN_COUNT;
    System.out.println("| Job | Seconds | Speedup | p | h² |\n|---|---|---|---|---|");
    System.out.printf(
        "| `snp_ldpred2_auto` | %.0f | 1 | %.3f | %.1f |%n",
        baselineSeconds, baseline[1], baseline[2]);
    System.out.printf(
        "| cpgscore sampler | %.1f | %.1f | %.3f | %.1f |%n",
        samplerSeconds,
        baselineSeconds / samplerSeconds,
        computeColumnMean(chainTable, "p"),
        computeColumnMean(chainTable, "h2"));
    System.out.printf(
        "| Complete `run`, peak %.2f GB | %.1f | %.1f | | |%n",
        run.peakGigabytes(), run.seconds(), baselineSeconds / run.seconds());
  }

  private static double computeColumnMean(List<String> table, String column) {
    int columnIndex = List.of(table.getFirst().split("\t")).indexOf(column);
    return table.stream()
        .skip(1)
        .mapToDouble(row -> Double.parseDouble(row.split("\t", -1)[columnIndex]))
        .average()
        .orElseThrow();
  }

  private static void writeStats(Workload workload, int[] probeIndices, Regions blocks, Path file) {
    SummaryStatistics stats =
        SummaryStatisticsReader.readStatistics(
            InputSource.of(workload.getFiles().getSumstatsPath()),
            ColumnSelection.DEFAULT,
            RunLog.createSilent());
    int[] blockLabels = blocks.renumberLabels();
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("beta", "se", "n", "block");
      for (int probe : probeIndices) {
        writer
            .writeNumber(stats.effect()[probe])
            .writeNumber(stats.se()[probe])
            .writeNumber(stats.n()[probe])
            .writeInteger(blockLabels[probe])
            .endRow();
      }
    }
  }
}
