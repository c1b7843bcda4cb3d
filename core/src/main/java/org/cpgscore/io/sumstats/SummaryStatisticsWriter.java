package org.cpgscore.io.sumstats;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.output.TsvWriter;

/** Writes summary statistics as a TSV file that {@link SummaryStatisticsReader} reads. */
public final class SummaryStatisticsWriter {
  private static final List<String> STANDARD_COLUMNS =
      List.of("probe", "beta", "se", "z", "p", "n");

  /** An additional column, whose {@code values} are indexed by probe. */
  public record ExtraColumn(String name, IntToDoubleFunction values) {}

  private SummaryStatisticsWriter() {}

  /** Writes the standard columns, then the positions if {@code statistics} has them. */
  public static void writeStatistics(SummaryStatistics statistics, Path file) {
    writeStatistics(statistics, List.of(), file);
  }

  /** Writes the standard columns, then {@code extraColumns}, then the positions if present. */
  public static void writeStatistics(
      SummaryStatistics statistics, List<ExtraColumn> extraColumns, Path file) {
    List<String> header = new ArrayList<>(STANDARD_COLUMNS);
    extraColumns.forEach(column -> header.add(column.name));
    statistics.positions().ifPresent(_ -> header.addAll(List.of("chr", "pos")));
    try (TsvWriter writer = new TsvWriter(file)) {
      statistics.metadata().forEach(writer::writeMetadata);
      writer.writeHeader(header);
      for (int i = 0; i < statistics.getProbeCount(); i++) {
        writer
            .writeText(statistics.probeIds().get(i))
            .writeNumber(statistics.effect()[i])
            .writeNumber(statistics.se()[i])
            .writeNumber(statistics.z()[i])
            .writePValue(statistics.logP()[i]);
        writeIntegerOrDecimal(writer, statistics.n()[i]);
        for (ExtraColumn column : extraColumns) {
          writeIntegerOrDecimal(writer, column.values.applyAsDouble(i));
        }
        if (statistics.positions().isPresent()) {
          writePosition(writer, statistics.positions().get(), i);
        }
        writer.endRow();
      }
    }
  }

  private static void writeIntegerOrDecimal(TsvWriter writer, double value) {
    if (value == (int) value) {
      writer.writeInteger((int) value);
    } else {
      writer.writeNumber(value);
    }
  }

  private static void writePosition(TsvWriter writer, ProbePositions positions, int probeIndex) {
    if (positions.hasPosition(probeIndex)) {
      writer
          .writeText(positions.getChromosomeName(probeIndex))
          .writeInteger(positions.coordinates()[probeIndex]);
    } else {
      writer.writeMissing().writeMissing();
    }
  }
}
