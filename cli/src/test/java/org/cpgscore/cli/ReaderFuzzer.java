package org.cpgscore.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.io.sumstats.SummaryStatisticsReader;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;

/**
 * The Jazzer target of {@code benchmarks/fuzz}. For any input, each reader must either succeed or
 * throw an {@link InputException} that names the file.
 */
public final class ReaderFuzzer {
  private static Path inputFile;

  private ReaderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    if (inputFile == null) {
      inputFile = Files.createTempFile("cpgscore-fuzz", ".bin");
      inputFile.toFile().deleteOnExit();
    }
    // Recreate the file instead of overwriting it: the previous input may still be memory-mapped.
    Files.delete(inputFile);
    InputSource source = InputSource.of(Files.write(inputFile, bytes));
    try (ExecutionContext context = ExecutionContext.create(1)) {
      runReader(() -> {
        MethylationMatrix matrix = MatrixReader.readMatrix(source, context);
        IntStream.range(0, matrix.getProbeCount()).forEach(matrix::copyRow);
      });
      runReader(() -> PhenotypeReader.readPhenotypes(source));
      runReader(() -> WeightsFile.readWeights(source, ColumnSelection.DEFAULT));
      runReader(() ->
          SummaryStatisticsReader.readStatistics(
              source, ColumnSelection.DEFAULT, RunLog.createSilent()));
      runReader(() -> ManifestReader.readManifest(source));
      runReader(() -> RegionDefinitionReader.readRegionDefinition(source));
      runReader(() -> GenomeReader.readGenome(source, RunLog.createSilent()));
    }
  }

  private static void runReader(Runnable reader) {
    try {
      reader.run();
    } catch (InputException e) {
      if (!e.getMessage().contains(inputFile.getFileName().toString())) {
        throw new AssertionError("The error message does not name " + inputFile + ".", e);
      }
    }
  }
}
