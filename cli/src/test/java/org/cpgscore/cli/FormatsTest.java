package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.concatArguments;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests every matrix format. make.R and make.py generate the fixtures from betas.tsv. */
class FormatsTest {
  @TempDir Path tempDirectory;

  private static Path resolveFormatFixture(String fileName) {
    return resolveFixture("formats/" + fileName);
  }

  private TsvTable convertToTsv(String inputOption, Path source, Object... extraArguments) {
    Path outputFile = tempDirectory.resolve("out.tsv");
    Object[] command = {"convert --force " + inputOption, source, "--out", outputFile};
    runExpectingSuccess(concatArguments(command, extraArguments));
    return readTsv(outputFile);
  }

  private TsvTable convertMatrix(Path source) {
    return convertToTsv("--methylation", source);
  }

  private String convertMatrixExpectingError(Path source) {
    return runExpectingError(
        "convert --methylation", source, "--out", tempDirectory.resolve("rejected.tsv"));
  }

  private static String inspectFixture(String fileName) {
    return runExpectingSuccess("inspect", resolveFormatFixture(fileName)).stdout();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gzip.rds",
        "bzip2.rds",
        "xz.rds",
        "zstd.rds",
        "plain-v2.rds",
        "native.rds",
        "turned.rds",
        "frame.rds",
        "tibble.rds",
        "latin1.rds",
        "workspace.RData:study",
        "workspace.RData:study$betas",
        "ratios.rds",
        "eset.rds",
        "snappy.parquet",
        "index.parquet",
        "turned.parquet",
        "plain.h5",
        "chunked.h5",
        "betas.xlsx",
        "v1.cpgm"
      })
  void readsSameMatrixFromEveryFormat(String fileName) {
    assertThat(convertMatrix(resolveFormatFixture(fileName)))
        .isEqualTo(readTsv(resolveFormatFixture("betas.tsv")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          workspace.RData        | workspace.RData;several;"study$betas";"other"
          workspace.RData:absent | workspace.RData;no object;"absent"
          ascii.rds              | ascii.rds;ascii = TRUE
          unnamed.rds            | unnamed.rds;sample IDs
          channels.rds           | channels.rds;preprocessNoob
          toptable.rds           | toptable.rds;--sumstats
          betas.tsv:sheet        | betas.tsv;no sheets
          """)
  void rejectsUnusableMatrixWithoutWritingOutput(String fileName, String expectedFragments) {
    assertThat(convertMatrixExpectingError(resolveFormatFixture(fileName)))
        .contains(expectedFragments.split(";"));
    assertThat(tempDirectory.resolve("rejected.tsv")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"m.cpgm", "m.csv", "m.tsv.gz", "m.csv.gz"})
  void roundTripsEveryOutputFormat(String fileName) {
    Path source =
        writeLines(tempDirectory, "in.tsv", "probe\ta,b\t=c", "cg00000001\t0.12345679\tNA");
    runExpectingSuccess("convert --methylation", source, "--out", tempDirectory.resolve(fileName));
    assertThat(convertMatrix(tempDirectory.resolve(fileName))).isEqualTo(convertMatrix(source));
  }

  @Test
  void writesCpgmIdenticalToVersion1Fixture() {
    Path outputFile = tempDirectory.resolve("m.cpgm");
    runExpectingSuccess(
        "convert --methylation", resolveFormatFixture("betas.tsv"), "--out", outputFile);
    assertThat(outputFile).hasSameBinaryContentAs(resolveFormatFixture("v1.cpgm"));
  }

  @Test
  void rejectsUnsupportedOutputExtension() {
    assertThat(
            runExpectingError(
                "convert --methylation",
                resolveFormatFixture("betas.tsv"),
                "--out",
                tempDirectory.resolve("m.rds")))
        .contains("m.rds", ".cpgm");
  }

  @Test
  void computesBetasOfMethylSetWithoutOffset() {
    assertThat(convertMatrix(resolveFormatFixture("signals.rds")).getDoubles("007"))
        .containsExactly(new double[] {1 / 15.0, 2 / 15.0, 3 / 15.0, 4 / 15.0}, within(1e-6));
  }

  @Test
  void convertsMValuesToBetasOnRequest() {
    TsvTable betas =
        convertToTsv("--methylation", resolveFormatFixture("ratios.rds:M"), "--scale m --to beta");
    assertThat(betas.getDoubles("007"))
        .containsExactly(new double[] {0.0625, 0.125, 0.1875, 0.25}, within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain-v2.rds", "gzip.rds", "xz.rds", "bzip2.rds", "zstd.rds", "v1.cpgm"})
  void rejectsFileTruncatedAtAnyLength(String fileName) throws IOException {
    byte[] bytes = Files.readAllBytes(resolveFormatFixture(fileName));
    try (ExecutionContext context = ExecutionContext.create(1)) {
      for (int length = 0; length < bytes.length; length++) {
        InputSource truncated =
            InputSource.of(
                Files.write(
                    tempDirectory.resolve("prefix" + length), Arrays.copyOf(bytes, length)));
        assertThatThrownBy(() -> MatrixReader.readMatrix(truncated, context))
            .as("%d bytes", length)
            .isInstanceOf(InputException.class)
            .hasMessageContaining(truncated.getName());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy.parquet", "plain.h5", "betas.xlsx"})
  void rejectsTruncatedFileReadByThirdPartyLibrary(String fileName) throws IOException {
    byte[] bytes = Files.readAllBytes(resolveFormatFixture(fileName));
    Path truncated =
        Files.write(tempDirectory.resolve(fileName), Arrays.copyOf(bytes, bytes.length / 3));
    assertThat(convertMatrixExpectingError(truncated)).contains(fileName, "truncated");
  }

  @Test
  void corruptBytesCauseOnlyInputExceptions() throws IOException {
    Random random = new Random(1);
    for (String fileName : List.of("workspace.RData", "v1.cpgm", "tiny.2bit")) {
      for (int i = 0; i < 60; i++) {
        byte[] bytes = Files.readAllBytes(resolveFormatFixture(fileName));
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        assertThatCode(() -> ReaderFuzzer.fuzzerTestOneInput(bytes)).doesNotThrowAnyException();
      }
    }
  }

  @Test
  void rejectsInputThatExceedsLimit() throws IOException {
    ByteBuffer nestedLists =
        ByteBuffer.allocate(8014)
            .put("X\n".getBytes(StandardCharsets.US_ASCII))
            .putInt(2)
            .putLong(0);
    while (nestedLists.hasRemaining()) {
      nestedLists.putInt(19).putInt(1);
    }
    assertThat(
            convertMatrixExpectingError(
                Files.write(tempDirectory.resolve("deep.rds"), nestedLists.array())))
        .contains("deep.rds", "nested", "limit", " 500");
    assertThat(convertMatrixExpectingError(writePaddedGzip("long.gz", new byte[0], 'x', 65)))
        .contains("long.gz", "line", "limit", "64 MB");
    byte[] longVectorHeader = nestedLists.putInt(14, 24).putInt(18, Integer.MAX_VALUE).array();
    assertThat(convertMatrixExpectingError(writePaddedGzip("padded.rds", longVectorHeader, 0, 260)))
        .contains("padded.rds", "compression", "256 MB");
    assertThat(
            convertMatrixExpectingError(
                writeLines(tempDirectory, "comments.txt", "#\n".repeat(100_001))))
        .contains("comments.txt", "limit", "100,000");
    assertThat(
            convertMatrixExpectingError(
                writeLines(tempDirectory, "wide.csv", "a,".repeat(4_000_001))))
        .contains("wide.csv", "limit")
        .containsPattern(InputLimits.MAX_COLUMNS / 1_000_000 + ",?000,?000");
  }

  /** Writes a gzip file of {@code prefix} followed by {@code paddingMegabytes} of one byte. */
  private Path writePaddedGzip(
      String fileName, byte[] prefix, int paddingByte, int paddingMegabytes) throws IOException {
    byte[] padding = new byte[1 << 20];
    Arrays.fill(padding, (byte) paddingByte);
    byte[] compressedPadding = compressBytes(padding);
    Path file = tempDirectory.resolve(fileName);
    try (OutputStream output = Files.newOutputStream(file)) {
      output.write(compressBytes(prefix));
      for (int i = 0; i < paddingMegabytes; i++) {
        output.write(compressedPadding);
      }
    }
    return file;
  }

  private static byte[] compressBytes(byte[] bytes) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream output = new GZIPOutputStream(compressed)) {
      output.write(bytes);
    }
    return compressed.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({"'',false", "'',true", "--memory 16m,false", "--memory 16m,true"})
  void transposesRMatrixLargerThanMemoryLimit(String memoryOption, boolean isCompressed)
      throws IOException {
    // Three column stripes, the last narrower than the others, and a partial last block of probes.
    int probeCount = 13_001;
    int sampleCount = 1000;
    int valueCount = probeCount * sampleCount;
    ByteBuffer rds =
        ByteBuffer.allocate(8 * valueCount + (1 << 20))
            .put("X\n".getBytes(StandardCharsets.US_ASCII));
    rds.putInt(2).putLong(0).putInt(14 | 1 << 9).putInt(valueCount);
    IntStream.range(0, valueCount).forEach(i -> rds.putDouble(i / (double) (1 << 24)));
    putRString(rds.putInt(2 | 1 << 10).putInt(1), "dim")
        .putInt(13)
        .putInt(2)
        .putInt(probeCount)
        .putInt(sampleCount);
    putRString(rds.putInt(2 | 1 << 10).putInt(1), "dimnames")
        .putInt(19)
        .putInt(2)
        .putInt(16)
        .putInt(probeCount);
    IntStream.range(0, probeCount).forEach(i -> putRString(rds, "cg%08d".formatted(i)));
    rds.putInt(16).putInt(sampleCount);
    IntStream.range(0, sampleCount).forEach(i -> putRString(rds, "S" + i));
    Path rdsFile = tempDirectory.resolve("large.rds");
    try (OutputStream fileOutput = Files.newOutputStream(rdsFile);
        OutputStream output =
            isCompressed
                ? new GZIPOutputStream(fileOutput) {
                  {
                    def.setLevel(1);
                  }
                }
                : fileOutput) {
      output.write(rds.putInt(254).array());
    }
    Path cpgmFile = tempDirectory.resolve("large.cpgm");
    runExpectingSuccess(
        ("convert " + memoryOption).strip(), "--methylation", rdsFile, "--out", cpgmFile);
    FloatBuffer values =
        ByteBuffer.wrap(Files.readAllBytes(cpgmFile))
            .position(64)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asFloatBuffer();
    long mismatchCount =
        IntStream.range(0, valueCount)
            .filter(i -> values.get(i % probeCount * sampleCount + i / probeCount) * (1 << 24) != i)
            .count();
    assertThat(mismatchCount).isZero();
  }

  private static ByteBuffer putRString(ByteBuffer rds, String value) {
    return rds.putInt(9).putInt(value.length()).put(value.getBytes(StandardCharsets.US_ASCII));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ID_REF A A_pval B B_pval\ncg00000001 0.25 <1E-16 0.5 0.2",
        "ID_REF\tA\tDetection Pval\tB\tDetection Pval\ncg00000001\t0.25\t0\t0.5\t0",
        "[Header]\n"
            + "GSGX Version\t1.1\n"
            + "[Sample Methylation Profile]\n"
            + "TargetID\tA.AVG_Beta\tA.Signal_A\tA.Signal_B\tB.AVG_Beta\tB.Signal_A\tB.Signal_B"
            + "\tCHR\t\n"
            + "cg00000001\t0.25\t1\t2\t0.5\t3\t4\t7\t",
        "ID_REF,A Unmethylated Signal,A Methylated signal,A Detection Pval,B Unmethylated Signal,B"
            + " Methylated signal,B Detection Pval\n"
            + "cg00000001,500,200,0,300,400,0",
        "TargetID,A.Signal_A,A.Signal_B,B.Signal_A,B.Signal_B\ncg00000001,500,200,300,400",
        "!Series_title\t\"x\"\n"
            + "!Sample_geo_accession\t\"A\"\t\"B\"\n"
            + "!series_matrix_table_begin\n"
            + "\"ID_REF\"\t\"A\"\t\"B\"\n"
            + "\"cg00000001\"\t0.25\t0.5\n"
            + "!series_matrix_table_end",
        "sep=;\nprobe;A;B;Nearest\ncg00000001;0,25;0,5;AHRR\nTotal;0,25;0,5;",
        "\"A\" \"B\"\n\"cg00000001\" 0.25 0.5"
      })
  void readsBetasFromGenomeStudioGeoAndSupplementLayouts(String content) {
    assertThat(convertMatrix(writeLines(tempDirectory, "m.txt", content)))
        .isEqualTo(
            new TsvTable(
                List.of(),
                List.of("probe", "A", "B"),
                List.of(List.of("cg00000001", "0.25", "0.5"))));
  }

  @Test
  void requiresEntryNameForZipWithSeveralTables() throws IOException {
    Path zipFile = tempDirectory.resolve("m.zip");
    try (ZipOutputStream output = new ZipOutputStream(Files.newOutputStream(zipFile))) {
      output.putNextEntry(new ZipEntry("README.txt"));
      output.write(0);
      for (String fileName : List.of("betas.tsv", "turned.rds")) {
        output.putNextEntry(new ZipEntry("data/" + fileName));
        Files.copy(resolveFormatFixture(fileName), output);
      }
    }
    assertThat(convertMatrixExpectingError(zipFile))
        .contains("m.zip", "\"data/betas.tsv\"", "\"data/turned.rds\"")
        .doesNotContain("README");
    TsvTable expected = readTsv(resolveFormatFixture("betas.tsv"));
    assertThat(convertMatrix(Path.of(zipFile + ":betas.tsv"))).isEqualTo(expected);
    assertThat(convertMatrix(Path.of(zipFile + ":turned.rds"))).isEqualTo(expected);
  }

  @Test
  void joinsFilesSplitByChromosomeOrBatch() {
    Path first = writeLines(tempDirectory, "a.csv", "probe,A,B", "cg00000001,0.1,0.2");
    Path otherChromosome = writeLines(tempDirectory, "b.csv", "probe,B,A", "cg00000002,0.4,0.3");
    Path otherBatch =
        writeLines(tempDirectory, "c.csv", "sample,cg00000002,cg00000001", "C,0.6,0.5");
    assertThat(convertMatrix(Path.of(first + "," + otherChromosome + "," + otherBatch)).rows())
        .containsExactly(
            List.of("cg00000001", "0.1", "0.2", "0.5"), List.of("cg00000002", "0.3", "0.4", "0.6"));
    assertThat(convertMatrixExpectingError(Path.of(first + "," + first)))
        .contains("a.csv", "same probes");
    Path disjoint = writeLines(tempDirectory, "d.csv", "probe,XA", "cg00000002,0.4");
    assertThat(convertMatrixExpectingError(Path.of(first + "," + disjoint)))
        .contains("a.csv", "in common", "\"A\"");
    Path mValues = writeLines(tempDirectory, "e.csv", "probe,C", "cg00000001,-3.2");
    assertThat(convertMatrixExpectingError(Path.of(first + "," + mValues)))
        .contains("a.csv", "e.csv", "M-values", "scale");
  }

  @Test
  void preservesFactorsRowNamesAndPrecisionOfRTables() {
    for (String fileName : List.of("workspace.RData", "ratios.rds", "eset.rds")) {
      assertThat(convertToTsv("--pheno", resolveFormatFixture(fileName)).rows())
          .containsExactly(
              List.of("007", "30.5", "m", "TRUE"),
              List.of("S-2", "NA", "f", "FALSE"),
              List.of("Åsa", "52", "f", "NA"));
    }
    assertThat(convertToTsv("--pheno", resolveFormatFixture("altrep.rds")).rows().getLast())
        .containsExactly("13", "3", "2.5", "2020-02-02");
    TsvTable statistics = convertToTsv("--sumstats", resolveFormatFixture("toptable.rds"));
    assertThat(Math.log10(statistics.getDoubles("p")[0])).isCloseTo(-300, within(1e-9));
    TsvTable weights = convertToTsv("--weights", resolveFormatFixture("coefficients.rds"));
    assertThat(weights.comments()).contains("#intercept=1.0");
    assertThat(weights.getDoubles("weight")).containsExactly(2, -4);
    assertThat(convertToTsv("--manifest", resolveFormatFixture("locations.rds")).getDoubles("pos"))
        .containsExactly(100, 200, 300, 400);
    assertThat(inspectFixture("regions.rds")).contains("--regions", "4 (", "1 of two or more");
  }

  @Test
  void readsParquetColumnNamesThatContainDots() {
    TsvTable statistics = convertToTsv("--sumstats", resolveFormatFixture("dots.parquet"));
    assertThat(statistics.getOnlyDouble("p")).isCloseTo(0.01, within(1e-12));
    assertThat(statistics.getOnlyDouble("n")).isEqualTo(500);
  }

  @Test
  void inspectDetectsContentTypeAndSummarisesIt() {
    assertThat(inspectFixture("gzip.rds"))
        .contains("R, gzip", "--methylation", "betas", "1 (8.33%)");
    assertThat(inspectFixture("toptable.rds")).contains("--sumstats", "effect = \"logFC\"", " --n");
    assertThat(inspectFixture("coefficients.rds")).contains("--weights");
    assertThat(inspectFixture("altrep.rds")).contains("--pheno", "mean 1.50");
    assertThat(inspectFixture("tiny.2bit")).contains("--genome").containsPattern("CpGs: +2");
  }
}
