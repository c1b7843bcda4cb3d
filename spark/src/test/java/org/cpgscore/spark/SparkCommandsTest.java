package org.cpgscore.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.cpgscore.cli.support.ClusterPlatform;
import org.cpgscore.io.Checksums;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests each command and input type in Spark's local mode, which still serialises the kernels. */
class SparkCommandsTest {
  @TempDir static Path rootDirectory;
  private static SyntheticStudyWriter files;
  private static Optional<ClusterPlatform> spark;
  private static Path parts;

  @BeforeAll
  static void startSpark() {
    files = SparkFixtures.writeStudy(rootDirectory);
    spark =
        Optional.of(
            new SparkMain(
                new SparkConf()
                    .setMaster("local[2]")
                    .set("spark.driver.host", "127.0.0.1")
                    .set("spark.ui.enabled", "false")
                    .set("spark.cpgscore.scratch", rootDirectory.resolve("scratch").toString())));
    parts = rootDirectory.resolve("parts");
    SparkFixtures.runCommand(
        spark, 0, "convert --methylation", files.getMethylationPath(), "--out", parts.toUri());
  }

  @Test
  void commandsOnPartsMatchLocalOutput() throws IOException {
    assertThat(parts.toFile().list()).hasSizeGreaterThan(2);
    Path textMatrix = files.getMethylationPath();
    assertMatchesLocalRun(parts, textMatrix, "pca");
    assertMatchesLocalRun(
        parts,
        textMatrix,
        "ewas --trait trait --pcs 3 --robust --pheno",
        files.getPhenotypesPath());
    assertMatchesLocalRun(
        parts,
        textMatrix,
        "regions --by comeback --manifest",
        files.getManifestPath(),
        "--genome",
        files.getGenomePath());
    assertMatchesLocalRun(
        parts, textMatrix, "train --trait trait --pheno", files.getPhenotypesPath());
    List<String> weights = new ArrayList<>(List.of("probe\tweight"));
    Files.readAllLines(textMatrix).stream()
        .skip(1)
        .forEach(line -> weights.add(line.split("\t")[0] + "\t" + (line.length() % 7 - 3)));
    assertMatchesLocalRun(
        parts,
        textMatrix,
        "score --weights",
        Files.write(rootDirectory.resolve("weights.tsv"), weights));
  }

  @Test
  void readsParquetWrittenBySpark() throws IOException {
    Path directory = rootDirectory.resolve("betas.parquet");
    SparkSession.builder()
        .getOrCreate()
        .read()
        .option("sep", "\t")
        .option("header", true)
        .option("inferSchema", true)
        .csv(files.getMethylationPath().toString())
        .write()
        .option("maxRecordsPerFile", 1000)
        .parquet(directory.toString());
    assertMatchesLocalRun(directory, files.getMethylationPath(), "pca");
  }

  @Test
  void readsPreambleAndReplicatesAcrossSplits() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(files.getMethylationPath()));
    lines.add(
        lines.get(1).split("\t")[0] + "_TC21" + lines.get(2).substring(lines.get(2).indexOf('\t')));
    Path replicated = Files.write(rootDirectory.resolve("replicated.tsv"), lines);
    assertMatchesLocalRun(replicated, replicated, "pca");
    lines.addFirst("# Normalised betas");
    Path commented = Files.write(rootDirectory.resolve("commented.tsv"), lines);
    assertMatchesLocalRun(commented, commented, "pca");
  }

  @Test
  void joinsSampleBatches() throws IOException {
    Path directory = Files.createDirectory(rootDirectory.resolve("batches"));
    List<List<String>> rows =
        Files.readAllLines(files.getMethylationPath()).stream()
            .map(line -> List.of(line.split("\t")))
            .toList();
    for (int batch = 0; batch < 2; batch++) {
      int from = 1 + 60 * batch;
      Files.write(
          directory.resolve(batch + ".tsv"),
          rows.stream()
              .map(row -> row.getFirst() + "\t" + String.join("\t", row.subList(from, from + 60)))
              .toList());
    }
    assertMatchesLocalRun(directory, files.getMethylationPath(), "pca");
  }

  @Test
  void reportsSameInputErrorsAsLocalRun() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(files.getMethylationPath()));
    lines.set(2000, lines.get(2000) + "x");
    List<String> arguments =
        SparkFixtures.toArguments(
            "pca --quiet --methylation",
            Files.write(rootDirectory.resolve("bad.tsv"), lines),
            "--out",
            rootDirectory.resolve("no.tsv"));
    assertThat(SparkFixtures.runCommand(spark, 2, arguments))
        .contains("line 2001")
        .isEqualTo(SparkFixtures.runCommand(Optional.empty(), 2, arguments));
    assertThat(
            SparkFixtures.runCommand(
                spark,
                2,
                "pca --methylation",
                rootDirectory.resolve("absent"),
                "--out",
                rootDirectory.resolve("no.tsv")))
        .contains("no such file");
  }

  @Test
  void convertReplacesOnlyPartsAndDeletesStaleScratchDirectories() throws IOException {
    Path directory = Files.createDirectory(rootDirectory.resolve("again"));
    Path staleDirectory = Files.createDirectories(directory.resolve(".cpgscore-scratch-dead"));
    Files.setLastModifiedTime(staleDirectory, FileTime.fromMillis(0));
    List<String> arguments =
        SparkFixtures.toArguments("convert --methylation", files.getMethylationPath(), "--out");
    SparkFixtures.runCommand(spark, 0, arguments, directory.resolve("parts"));
    assertThat(staleDirectory).doesNotExist();
    assertThat(SparkFixtures.runCommand(spark, 2, arguments, directory.resolve("parts")))
        .contains("--force");
    SparkFixtures.runCommand(spark, 0, arguments, directory.resolve("parts"), "--force");
    assertThat(SparkFixtures.runCommand(spark, 2, arguments, directory, "--force"))
        .contains(directory.toString(), "--out");
  }

  @Test
  void tasksNameParametersAsCommandLineOptions() {
    List<String> names = new ArrayList<>();
    spark
        .orElseThrow()
        .getClusterExecutor()
        .runPass(
            List.of(Parameter.SCALE),
            () -> Parameter::toString,
            (Parameter _, String name) -> names.add(name));
    assertThat(names).containsExactly("--scale");
  }

  @Test
  void checksumsMatchLocalFile() throws IOException {
    Path directory = Files.createDirectory(rootDirectory.resolve("halves"));
    Files.writeString(directory.resolve("a"), "the first half, ");
    Files.writeString(directory.resolve("b"), "and the second");
    InputSource local =
        InputSource.of(
            Files.writeString(rootDirectory.resolve("both"), "the first half, and the second"));
    InputSource remote = spark.orElseThrow().resolveMatrix(directory.toString());
    assertThat(Checksums.computeCrc32c(remote)).isEqualTo(Checksums.computeCrc32c(local));
    assertThat(Checksums.computeSha256(remote)).isEqualTo(Checksums.computeSha256(local));
  }

  private static void assertMatchesLocalRun(Path sparkInput, Path localInput, Object... arguments)
      throws IOException {
    Path directory = Files.createTempDirectory(rootDirectory, "out");
    SparkFixtures.runCommand(
        spark,
        0,
        SparkFixtures.toArguments(arguments),
        "--methylation",
        sparkInput.toUri(),
        "--out",
        directory.resolve("spark/out.tsv"));
    SparkFixtures.runCommand(
        Optional.empty(),
        0,
        SparkFixtures.toArguments(arguments),
        "--methylation",
        localInput,
        "--out",
        directory.resolve("local/out.tsv"));
    SparkFixtures.assertSameFiles(directory.resolve("spark"), directory.resolve("local"));
  }
}
