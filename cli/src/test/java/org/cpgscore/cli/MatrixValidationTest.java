package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.GenomicIntervals;
import org.cpgscore.genome.GenomicIntervals.Interval;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.runtime.ExecutionContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MatrixValidationTest {
  private static final int SAMPLE_COUNT = 40;

  @TempDir Path directory;

  /** Writes random betas, with {@code transform} applied from sample {@code firstSample} on. */
  private Path writeMatrix(int firstSample, DoubleUnaryOperator transform) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder text = new StringBuilder("probe");
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
      text.append("\tS").append(sample);
    }
    for (int probe = 0; probe < 60; probe++) {
      text.append("\ncg").append(10_000_000 + probe);
      for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        double beta = random.nextDouble(0.1, 0.9);
        text.append('\t').append(sample < firstSample ? beta : transform.applyAsDouble(beta));
      }
    }
    return Files.writeString(directory.resolve("betas.tsv"), text.append('\n'));
  }

  private static MethylationMatrix readMatrix(Path file, ExecutionContext context) {
    return MatrixReader.readMatrix(InputSource.of(file), context);
  }

  private static void assertRejected(Path file, String message) {
    try (ExecutionContext context = ExecutionContext.create(1)) {
      assertThatThrownBy(() -> MatrixScales.detectScale(readMatrix(file, context)))
          .hasMessageContaining(message);
    }
  }

  @Test
  void rejectsColumnsThatAreNotSamplesOnOneScale() throws IOException {
    assertRejected(writeMatrix(39, beta -> 100 * beta), "S39");
    assertRejected(writeMatrix(30, beta -> Scale.BETA.convert(beta, Scale.M)), "mixes scales");
    assertRejected(writeMatrix(20, beta -> beta / 1000), "detection p-values");
    assertRejected(writeMatrix(0, beta -> beta / 1000), "detection p-values");
    assertRejected(
        writeMatrix(0, beta -> beta < 0.11 ? -9 : Scale.BETA.convert(beta, Scale.M)), "-9");
    assertRejected(
        Files.writeString(
            directory.resolve("summary.tsv"), "probe\tA\tC\tMean\ncg00000001\t0.2\t0.4\t0.3\n"),
        "Mean");
  }

  @Test
  void keepsOnlyRequestedReplicates() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("v2.tsv"),
            "probe\tA\ncg00000001_TC21\t0.25\ncg00000001_TC22\t0.75\n");
    try (ExecutionContext context = ExecutionContext.create(1)) {
      MethylationMatrix matrix =
          MatrixReader.readMatrix(
              List.of(InputSource.of(file)),
              Set.of("cg00000001", "cg00000001_TC22")::contains,
              context);
      assertThat(matrix.probeIds()).containsExactly("cg00000001", "cg00000001_TC22");
      assertThat(matrix.copyRow(0)).containsExactly(0.5f);
      assertThat(matrix.copyRow(1)).containsExactly(0.75f);
      assertThat(readMatrix(file, context).probeIds()).containsExactly("cg00000001");
    }
  }

  @Test
  void readsFirstIntervalAndBuildOfBedFile() throws IOException {
    for (String text :
        List.of(
            "17\t5\t9\t1\n17\t9\t83257441\t2\n",
            "track name=a description=\"b c\"\nchr17 5 9\nchr17 9 83257441\n")) {
      GenomicIntervals bed =
          (GenomicIntervals)
              RegionDefinitionReader.readRegionDefinition(
                  InputSource.of(Files.writeString(directory.resolve("blocks.bed"), text)));
      assertThat(bed.intervals())
          .containsExactly(new Interval("17", 5, 9), new Interval("17", 9, 83_257_441));
      assertThat(bed.build()).isEqualTo(GenomeBuild.HG38);
    }
  }

  /** Writes a trait that is imbalanced across plates, and one that is balanced. */
  private Path writePhenotypes(String traitName, String caseLevel, String controlLevel)
      throws IOException {
    StringBuilder text = new StringBuilder("sample\tplate\tbalanced\t" + traitName + "\n");
    for (int i = 0; i < SAMPLE_COUNT; i++) {
      text.append(
          "S%s\tP%s\t%s\t%s\n"
              .formatted(i, i / 20, i % 2, i >= 4 && i < 24 ? caseLevel : controlLevel));
    }
    return Files.writeString(directory.resolve(traitName + ".tsv"), text);
  }

  @Test
  void rejectsProtectedTraitAfterConversionAndRecoding() throws IOException {
    Path phenotypes = writePhenotypes("status", "1", "0");
    Path binary = directory.resolve("adjusted.cpgm");
    Path text = directory.resolve("adjusted.csv");
    Path readjusted = directory.resolve("readjusted.tsv");
    Path output = directory.resolve("ewas.tsv");
    runExpectingSuccess(
        "adjust --batch plate --keep status,balanced --methylation",
        writeMatrix(0, beta -> beta),
        "--pheno",
        phenotypes,
        "--out",
        binary);
    runExpectingSuccess("convert --methylation", binary, "--out", text);
    runExpectingSuccess(
        "adjust --batch plate --methylation", text, "--pheno", phenotypes, "--out", readjusted);
    assertThat(
            runExpectingError(
                "ewas --trait status --subset plate=P0 --methylation",
                readjusted,
                "--pheno",
                phenotypes,
                "--out",
                output))
        .contains("protected");
    assertThat(
            runExpectingError(
                "train --trait healthy --methylation",
                binary,
                "--pheno",
                writePhenotypes("healthy", "no", "yes"),
                "--out",
                output))
        .contains("protected");
    runExpectingSuccess(
        "ewas --trait balanced --methylation", binary, "--pheno", phenotypes, "--out", output);
  }
}
