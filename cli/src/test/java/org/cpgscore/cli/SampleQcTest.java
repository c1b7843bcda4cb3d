package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingSuccess;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleQcTest {
  private static final int SAMPLE_COUNT = 60;
  private static final int PROBE_COUNT = 300;

  @TempDir Path directory;

  /** The matrices differ in a last sample of uniform noise; "repeated" has every sample twice. */
  @BeforeEach
  void writeInputs() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    double[] trait = DoubleStream.generate(random::nextGaussian).limit(SAMPLE_COUNT).toArray();
    StringBuilder phenotypes = new StringBuilder("sample\ty\nfailed1\t9\n");
    StringBuilder header = new StringBuilder();
    for (int i = 0; i < SAMPLE_COUNT; i++) {
      header.append("\tS").append(i);
      phenotypes.append("S" + i + "\t" + trait[i] + "\nT" + i + "\t" + trait[i] + "\n");
    }
    StringBuilder clean = new StringBuilder("probe" + header + "\n");
    StringBuilder failed = new StringBuilder("probe" + header + "\tfailed1\n");
    StringBuilder repeated =
        new StringBuilder("probe" + header + header.toString().replace('S', 'T') + "\n");
    StringBuilder hits = new StringBuilder("probe\tbeta\tse\tn\n");
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
      String id = "cg" + (10_000_000 + probe);
      double mean = random.nextDouble(0.15, 0.85);
      double effect = probe < 5 ? 0.02 : 0;
      String cells =
          Arrays.stream(trait)
              .mapToObj(y -> "\t" + (float) (mean + effect * y + 0.02 * random.nextGaussian()))
              .collect(Collectors.joining());
      clean.append(id + cells + "\n");
      failed.append(id + cells + "\t" + random.nextFloat() + "\n");
      repeated.append(id + cells + cells + "\n");
      hits.append(id + "\t" + (effect + 0.002) + "\t0.001\t1000\n");
    }
    Files.writeString(directory.resolve("pheno.tsv"), phenotypes);
    Files.writeString(directory.resolve("clean.tsv"), clean);
    Files.writeString(directory.resolve("failed.tsv"), failed);
    Files.writeString(directory.resolve("repeated.tsv"), repeated);
    Files.writeString(directory.resolve("hits.tsv"), hits);
  }

  private Path runWithTrait(String matrixName, String outputName, Object... command) {
    Path output = directory.resolve(outputName);
    runExpectingSuccess(
        Cli.concatArguments(
            command,
            "--methylation",
            directory.resolve(matrixName + ".tsv"),
            "--pheno",
            directory.resolve("pheno.tsv"),
            "--trait y --out",
            output));
    return output;
  }

  private static void assertOnlyAddsMissingRow(Path expected, Path actual) throws IOException {
    List<String> lines = Files.readAllLines(actual);
    assertThat(lines.subList(0, lines.size() - 1)).isEqualTo(Files.readAllLines(expected));
    assertThat(lines.getLast()).matches("failed1(\tNA)+");
  }

  @Test
  void runAndScoreExcludeFailedArray() throws IOException {
    Object[] command = {
      "run --methods t --permutations 0 --sumstats", directory.resolve("hits.tsv")
    };
    Path expected = runWithTrait("clean", "expected", command);
    Path actual = runWithTrait("failed", "actual", command);
    for (String table : List.of("scores.tsv", "threshold_scores.tsv")) {
      assertOnlyAddsMissingRow(expected.resolve(table), actual.resolve(table));
    }
    assertThat(actual.resolve("metrics.tsv"))
        .hasSameTextualContentAs(expected.resolve("metrics.tsv"));
    assertThat(actual.resolve("qc.tsv")).content().contains("failed1\tdiscordant");
    assertThat(actual.resolve("report.html"))
        .content()
        .contains("1 failed array", "Sample quality control")
        .doesNotContain("failed1");

    Path weights = directory.resolve("weights.tsv");
    Files.writeString(
        weights,
        IntStream.range(0, 100)
            .mapToObj(i -> "cg" + (10_000_000 + i) + "\t0.5\n")
            .collect(Collectors.joining("", "probe\tweight\n", "")));
    for (String name : List.of("clean", "failed")) {
      runExpectingSuccess(
          "score --weights",
          weights,
          "--methylation",
          directory.resolve(name + ".tsv"),
          "--out",
          directory.resolve(name + "-scores.tsv"));
    }
    assertOnlyAddsMissingRow(
        directory.resolve("clean-scores.tsv"), directory.resolve("failed-scores.tsv"));
    assertThat(directory.resolve("failed-scores.qc.tsv")).content().contains("failed1\tdiscordant");
  }

  @Test
  void trainExcludesFailedArrayAndStatesFoldCount() throws IOException {
    Path expected = runWithTrait("clean", "expected", "train --folds 3");
    Path actual = runWithTrait("failed", "actual", "train --folds 3");
    assertOnlyAddsMissingRow(expected.resolve("scores.tsv"), actual.resolve("scores.tsv"));
    assertThat(actual.resolve("report.html"))
        .content()
        .contains("3-fold")
        .doesNotContain("10-fold");
  }

  @Test
  void trainAssignsRepeatsToOneFold() throws IOException {
    List<String> scores =
        Files.readAllLines(
            runWithTrait("repeated", "results", "train --folds 3").resolve("scores.tsv"));
    for (int i = 1; i <= SAMPLE_COUNT; i++) {
      assertThat(scores.get(i + SAMPLE_COUNT)).isEqualTo(scores.get(i).replace('S', 'T'));
    }
  }

  @Test
  void ewasExcludesFailedArraysAndRepeats() throws IOException {
    List<String> expected = readRows(runWithTrait("clean", "expected.tsv", "ewas"));
    assertThat(readRows(runWithTrait("failed", "first.tsv", "ewas"))).isEqualTo(expected);
    assertThat(readRows(runWithTrait("repeated", "second.tsv", "ewas"))).isEqualTo(expected);
    assertThat(directory.resolve("second.qc.tsv")).content().contains("repeat_set\tin_model");
  }

  private static List<String> readRows(Path file) throws IOException {
    return Files.readAllLines(file).stream().filter(line -> !line.startsWith("#")).toList();
  }
}
