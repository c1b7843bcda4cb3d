package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.cpgscore.api.CpgScore;
import org.cpgscore.api.Scores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens files that cpgscore 0.1.0 wrote. {@code released/write-fixtures} has the commands. */
class ReleasedFormatsTest {
  private static final Path FIXTURES = Path.of("src/test/resources/released/0.1.0");
  private static final Path TARGET_MATRIX = FIXTURES.resolve("target.cpgm");
  private static final int MIN_CACHED_GENOME_BYTES = 4 << 20;

  @TempDir Path tempDirectory;

  /** Runs the program, asserts {@code expectedExitCode} and returns the standard error. */
  private static String runProgram(int expectedExitCode, Object... arguments) {
    StringWriter standardError = new StringWriter();
    int exitCode =
        Main.execute(
            new PrintWriter(new StringWriter()),
            new PrintWriter(standardError),
            Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
    assertThat(exitCode).as(standardError.toString()).isEqualTo(expectedExitCode);
    return standardError.toString();
  }

  /** Reads one column of a TSV file, without the header and the metadata lines. */
  private static List<String> readColumn(Path table, int columnIndex) throws IOException {
    return Files.readAllLines(table).stream()
        .filter(line -> !line.startsWith("#"))
        .skip(1)
        .map(line -> line.split("\t")[columnIndex])
        .toList();
  }

  @Test
  void reproducesReleasedScoresFromWeightsAndBinaryMatrix() throws IOException {
    Scores scores =
        new CpgScore(_ -> {})
            .score(
                List.of(FIXTURES.resolve("weights.tsv")),
                TARGET_MATRIX,
                tempDirectory.resolve("scores.tsv"));

    Path releasedScores = FIXTURES.resolve("scores.tsv");
    double[] expected =
        readColumn(releasedScores, 1).stream().mapToDouble(Double::parseDouble).toArray();
    assertThat(scores.samples()).hasSize(60).isEqualTo(readColumn(releasedScores, 0));
    assertThat(scores.column("weights")).containsExactly(expected, within(1e-9));
  }

  /** The FASTA file has no CpG, so the command can succeed only by reading the cached index. */
  @Test
  void readsCpgPositionsFromCachedIndex() throws IOException {
    Path cacheDirectory = Path.of(Objects.requireNonNullElse(System.getenv("CPGSCORE_CACHE"), ""));
    assumeTrue(cacheDirectory.endsWith("test-cache"), "CPGSCORE_CACHE must be the build's cache.");
    byte[] fasta =
        (">chr1\n" + "A".repeat(MIN_CACHED_GENOME_BYTES)).getBytes(StandardCharsets.US_ASCII);
    Path genome = Files.write(tempDirectory.resolve("released.fa"), fasta);
    CRC32C checksum = new CRC32C();
    checksum.update(fasta);
    String cacheKey =
        "released-" + fasta.length + "-" + HexFormat.of().toHexDigits((int) checksum.getValue());
    Path index =
        Files.createDirectories(cacheDirectory.resolve("genomes")).resolve(cacheKey + ".cpgi");
    Path regions = tempDirectory.resolve("regions.tsv");
    Object[] arguments = {
      "regions",
      "--methylation=" + TARGET_MATRIX,
      "--manifest=" + FIXTURES.resolve("manifest.tsv"),
      "--genome=" + genome,
      "--out=" + regions
    };

    Files.deleteIfExists(index);
    assertThat(runProgram(2, arguments)).contains("released.fa");

    Files.copy(FIXTURES.resolve("genome.cpgi"), index);
    runProgram(0, arguments);
    Path releasedRegions = FIXTURES.resolve("regions.tsv");
    assertThat(readColumn(regions, 0)).hasSize(200).isEqualTo(readColumn(releasedRegions, 0));
    assertThat(readColumn(regions, 3)).isEqualTo(readColumn(releasedRegions, 3));
  }

  private String runWithReleasedEwas(int expectedExitCode, Path matrix) {
    return runProgram(
        expectedExitCode,
        "run",
        "--methods=t",
        "--sumstats=" + FIXTURES.resolve("ewas.tsv"),
        "--methylation=" + matrix,
        "--out=" + tempDirectory.resolve("results"));
  }

  @Test
  void fingerprintRejectsDiscoveryCohort() {
    assertThat(runWithReleasedEwas(2, FIXTURES.resolve("discovery.cpgm")))
        .contains("discovery.cpgm", "ewas.tsv", "fingerprint");
    assertThat(tempDirectory.resolve("results")).doesNotExist();
  }

  @Test
  void fingerprintAcceptsIndependentCohort() throws IOException {
    runWithReleasedEwas(0, TARGET_MATRIX);
    assertThat(readColumn(tempDirectory.resolve("results/scores.tsv"), 0))
        .isEqualTo(readColumn(FIXTURES.resolve("scores.tsv"), 0));
  }
}
