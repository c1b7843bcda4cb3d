package org.cpgscore.report.tables;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.simulation.study.BlockComparison;

/**
 * Writes {@code models.tsv} and {@code blocks.tsv} for a comparison of LDpred2 block definitions.
 */
public final class BlockTables {
  private BlockTables() {}

  public static void writeTables(BlockComparison comparison, Path directory) {
    try (TsvWriter writer = new TsvWriter(directory.resolve("models.tsv"))) {
      writer.writeHeader(
          "model r2_nagelkerke p aic r2 r2_low r2_high gain gain_low gain_high".split(" "));
      for (BlockComparison.Row row : comparison.rows()) {
        writer
            .writeText(row.model())
            .writeNumber(row.nagelkerke())
            .writePValue(row.logP())
            .writeNumber(row.aic());
        Stream.of(row.r2(), row.gain())
            .forEach(estimate ->
                writer
                    .writeNumber(estimate.value())
                    .writeNumber(estimate.low())
                    .writeNumber(estimate.high()));
        writer.endRow();
      }
    }
    try (TsvWriter writer = new TsvWriter(directory.resolve("blocks.tsv"))) {
      writer.writeHeader("model n_blocks min q1 median mean q3 max clustered n_outside".split(" "));
      for (BlockComparison.Sizes row : comparison.sizes()) {
        writer.writeText(row.model()).writeInteger(row.sizes().length);
        Arrays.stream(row.computeSummary()).forEach(writer::writeNumber);
        writer
            .writeNumber(row.computeClusteredFraction())
            .writeInteger(row.unassignedProbeCount())
            .endRow();
      }
    }
  }
}
