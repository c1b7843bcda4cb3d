package org.cpgscore.report.qc;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.qc.ArrayQuality;
import org.cpgscore.qc.Repeats;
import org.cpgscore.qc.SampleQc;

/** Writes {@code qc.tsv}, which has a row for every sample. */
public final class QcTableWriter {
  public static final String FILE_NAME = "qc.tsv";

  private QcTableWriter() {}

  /** Returns the path of the table that is written next to {@code outputFile}. */
  public static Path resolveSiblingPath(Path outputFile) {
    return OutputTarget.resolveSibling(outputFile, "qc", "tsv");
  }

  /**
   * Writes the table to {@code file}.
   *
   * @param extraColumns command-specific columns, with a value for each retained sample
   */
  public static void writeTable(SampleQc qc, List<NumericVariable> extraColumns, Path file) {
    List<NumericVariable> columns =
        Stream.concat(
                qc.repeats().stream().flatMap(QcTableWriter::createRepeatColumns),
                extraColumns.stream())
            .map(column -> new NumericVariable(column.name(), qc.expandValues(column.values())))
            .toList();
    List<String> header =
        new ArrayList<>(
            List.of("sample", "status", "missing_fraction", "profile_r", "outlier_fraction"));
    columns.forEach(column -> header.add(column.name()));
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader(header);
      for (int i = 0; i < qc.sampleIds().size(); i++) {
        ArrayQuality array = qc.arrays().get(i);
        writer.writeText(qc.sampleIds().get(i)).writeText(array.status().getId());
        writeRounded(writer, array.missingFraction());
        writeRounded(writer, array.profileCorrelation());
        writeRounded(writer, array.outlierFraction());
        for (NumericVariable column : columns) {
          writeRounded(writer, column.values()[i]);
        }
        writer.endRow();
      }
    }
  }

  private static void writeRounded(TsvWriter writer, double value) {
    writer.writeNumber(Math.rint(value * 1e4) / 1e4);
  }

  private static Stream<NumericVariable> createRepeatColumns(Repeats repeats) {
    double[] setNumbers = new double[repeats.maxCorrelations().length];
    Arrays.fill(setNumbers, Double.NaN);
    for (int k = 0; k < repeats.clusters().size(); k++) {
      for (int sample : repeats.clusters().get(k)) {
        setNumbers[sample] = k + 1;
      }
    }
    return Stream.of(
        new NumericVariable("nearest_r", repeats.maxCorrelations()),
        new NumericVariable("repeat_set", setNumbers));
  }
}
