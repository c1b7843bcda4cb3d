package org.cpgscore.workflow.files;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.cpgscore.data.PhenotypeTable;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.data.Weights;
import org.cpgscore.genome.Manifest;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.annotation.ManifestWriter;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.io.sumstats.SummaryStatisticsReader;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.workflow.FileJob;

/**
 * The {@code convert} command for a table: rewrites it as TSV or CSV.
 *
 * @param <R> the content of the table
 */
public sealed interface ConvertTableJob<R> extends FileJob<R> {
  /** Returns the file to convert. */
  InputSource source();

  @Override
  default List<InputSource> listInputs() {
    return List.of(source());
  }

  /**
   * Converts summary statistics.
   *
   * @param sampleSize replaces the sample sizes in the file
   */
  record ForSummaryStatistics(
      InputSource source, ColumnSelection columnSelection, OptionalDouble sampleSize)
      implements ConvertTableJob<SummaryStatistics> {
    @Override
    public SummaryStatistics computeResult(ExecutionContext context) {
      SummaryStatistics statistics =
          SummaryStatisticsReader.readStatistics(source, columnSelection, context.log());
      return statistics.withSampleSizes(
          Arrays.stream(statistics.n()).map(sampleSize::orElse).toArray());
    }

    @Override
    public void writeResult(
        SummaryStatistics statistics, Path stagingFile, ExecutionContext context) {
      SummaryStatisticsWriter.writeStatistics(statistics, stagingFile);
    }
  }

  /** Converts a weight file. */
  record ForWeights(InputSource source, ColumnSelection columnSelection)
      implements ConvertTableJob<Weights> {
    @Override
    public Weights computeResult(ExecutionContext context) {
      return WeightsFile.readWeights(source, columnSelection);
    }

    @Override
    public void writeResult(Weights weights, Path stagingFile, ExecutionContext context) {
      WeightsFile.writeWeights(weights, stagingFile);
    }
  }

  /** Converts a phenotype table, writing its numbers with decimal points. */
  record ForPhenotypes(InputSource source) implements ConvertTableJob<PhenotypeTable> {
    @Override
    public PhenotypeTable computeResult(ExecutionContext context) {
      return PhenotypeReader.readPhenotypes(source);
    }

    @Override
    public void writeResult(PhenotypeTable table, Path stagingFile, ExecutionContext context) {
      List<PhenotypeTable.Column> columns = table.columns();
      try (TsvWriter writer = new TsvWriter(stagingFile)) {
        writer.writeHeader(
            columns.stream()
                .map(column -> column.name().isEmpty() ? "row" : column.name())
                .toList());
        for (int row = 0; row < columns.getFirst().cells().size(); row++) {
          for (PhenotypeTable.Column column : columns) {
            writeCell(column.cells().get(row), writer);
          }
          writer.endRow();
        }
      }
    }

    private static void writeCell(PhenotypeTable.Cell cell, TsvWriter writer) {
      if (cell.missing()) {
        writer.writeMissing();
      } else if (cell.parseError() != null || cell.text().matches("\\d[\\deE]*")) {
        // A string of digits may be an ID, so it is copied verbatim.
        writer.writeText(cell.text());
      } else {
        writer.writeNumber(cell.number());
      }
    }
  }

  /** Converts a manifest. */
  record ForManifest(InputSource source) implements ConvertTableJob<Manifest> {
    @Override
    public Manifest computeResult(ExecutionContext context) {
      return ManifestReader.readManifest(source);
    }

    @Override
    public void writeResult(Manifest manifest, Path stagingFile, ExecutionContext context) {
      ManifestWriter.writeManifest(manifest, stagingFile);
    }
  }
}
