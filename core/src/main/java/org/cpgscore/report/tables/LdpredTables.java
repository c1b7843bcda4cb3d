package org.cpgscore.report.tables;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics.Chain;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics.Sampling;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics.Setup;
import org.cpgscore.stats.Statistics;

/** Writes LDpred2's initial values, chain diagnostics and posterior inclusion probabilities. */
public final class LdpredTables {
  private LdpredTables() {}

  public static void writeTables(
      List<MethodResult> results, List<String> probeIds, Path outputDirectory) {
    for (MethodResult result : results) {
      if (result.diagnostics() instanceof LdpredDiagnostics diagnostics) {
        Path directory = OutputTarget.createSubdirectory(outputDirectory, "ldpred2");
        // The three models have the same setup, so they write identical files.
        writeSetup(diagnostics.setup(), directory.resolve("setup.tsv"));
        diagnostics
            .sampling()
            .ifPresent(sampling -> {
              writeChains(sampling, directory.resolve("chains.tsv"));
              writeTraces(sampling, directory.resolve("traces.tsv"));
              writeProbabilities(sampling, probeIds, directory.resolve("probes.tsv"));
            });
      }
    }
  }

  private static void writeSetup(Setup setup, Path file) {
    int[] blockSizes = setup.blockSizes();
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader(
          "n_probes",
          "n_blocks",
          "n_singletons",
          "largest_block",
          "mean_ld_score",
          "ldsc_intercept",
          "ldsc_h2",
          "starting_h2");
      writer.writeInteger(Arrays.stream(blockSizes).sum()).writeInteger(blockSizes.length);
      writer
          .writeInteger(Arrays.stream(blockSizes).filter(size -> size == 1).count())
          .writeInteger(Arrays.stream(blockSizes).max().orElse(0));
      writer
          .writeNumber(setup.meanLdScore())
          .writeNumber(setup.ldscIntercept())
          .writeNumber(setup.ldscSlope())
          .writeNumber(setup.startingH2())
          .endRow();
    }
  }

  private static void writeChains(Sampling sampling, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader(
          "chain", "starting_p", "diverged", "kept", "range", "shrinkage", "p", "h2", "alpha");
      for (int chainIndex = 0; chainIndex < sampling.chains().size(); chainIndex++) {
        Chain chain = sampling.chains().get(chainIndex);
        writer
            .writeInteger(chainIndex + 1L)
            .writeNumber((float) chain.startingP())
            .writeText(formatLogical(chain.diverged()))
            .writeText(formatLogical(chain.retained()));
        writer.writeNumber((float) chain.range()).writeNumber((float) sampling.shrinkage());
        for (double[] trace : List.of(chain.p(), chain.h2(), chain.alpha())) {
          writer.writeNumber(
              (float) Statistics.mean(Arrays.copyOfRange(trace, sampling.burnIn(), trace.length)));
        }
        writer.endRow();
      }
    }
  }

  private static void writeTraces(Sampling sampling, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("chain", "sweep", "burn_in", "p", "h2", "alpha");
      for (int chainIndex = 0; chainIndex < sampling.chains().size(); chainIndex++) {
        Chain chain = sampling.chains().get(chainIndex);
        for (int sweep = 0; sweep < chain.p().length && !Double.isNaN(chain.p()[sweep]); sweep++) {
          writer
              .writeInteger(chainIndex + 1L)
              .writeInteger(sweep + 1L)
              .writeText(formatLogical(sweep < sampling.burnIn()));
          writer
              .writeNumber((float) chain.p()[sweep])
              .writeNumber((float) chain.h2()[sweep])
              .writeNumber((float) chain.alpha()[sweep])
              .endRow();
        }
      }
    }
  }

  private static void writeProbabilities(Sampling sampling, List<String> probeIds, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("probe", "probability");
      for (int probe = 0; probe < probeIds.size(); probe++) {
        writer
            .writeText(probeIds.get(probe))
            .writeNumber((float) sampling.inclusionProbabilities()[probe])
            .endRow();
      }
    }
  }

  private static String formatLogical(boolean value) {
    return value ? "TRUE" : "FALSE";
  }
}
