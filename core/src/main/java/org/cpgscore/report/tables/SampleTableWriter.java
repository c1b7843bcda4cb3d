package org.cpgscore.report.tables;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.io.output.TsvWriter;

/**
 * Writes numeric columns with one row per sample, in a layout that is valid as a phenotype table.
 */
public final class SampleTableWriter {
  private SampleTableWriter() {}

  public static void writeTable(List<String> sampleIds, List<NumericVariable> columns, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader(
          Stream.concat(Stream.of("sample"), columns.stream().map(NumericVariable::name)).toList());
      for (int i = 0; i < sampleIds.size(); i++) {
        writer.writeText(sampleIds.get(i));
        for (NumericVariable column : columns) {
          writer.writeNumber(column.values()[i]);
        }
        writer.endRow();
      }
    }
  }
}
