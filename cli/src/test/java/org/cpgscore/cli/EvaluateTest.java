package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TestFiles.resolvePublicData;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluateTest {
  private static final Path SCORES = resolveFixture("evaluation/scores.tsv");
  private static final Path PHENOTYPES = resolveFixture("evaluation/pheno.tsv");

  @TempDir Path tempDirectory;
  private final SplittableRandom random = new SplittableRandom(3);

  private Object[] buildCommand(Path scores, Path phenotypes, String options) {
    return new Object[] {
      "evaluate --scores",
      scores,
      "--pheno",
      phenotypes,
      options,
      "--out",
      tempDirectory.resolve("out")
    };
  }

  private Cli.Result evaluateScores(Path scores, Path phenotypes, String options) {
    return runExpectingSuccess(buildCommand(scores, phenotypes, options + " --force"));
  }

  private TsvTable readOutput(String fileName) {
    return readTsv(tempDirectory.resolve("out").resolve(fileName));
  }

  /**
   * Writes a CSV file whose row {@code i} is the ID {@code "p" + i} and {@code indexToCells(i)}.
   */
  private Path writeSampleTable(
      String fileName, String header, int sampleCount, IntFunction<String> indexToCells) {
    Stream<String> rows =
        IntStream.range(0, sampleCount).mapToObj(i -> "p" + i + "," + indexToCells.apply(i));
    return writeLines(
        tempDirectory,
        fileName,
        Stream.concat(Stream.of("id," + header), rows).toArray(String[]::new));
  }

  @ParameterizedTest
  @ValueSource(strings = {"level", "case"})
  void metricsMatchR(String trait) {
    evaluateScores(SCORES, PHENOTYPES, "--covariates age,site --group ancestry --trait " + trait);
    TsvTable expected =
        readTsv(resolveFixture("evaluation/expected.tsv")).filterRows("trait", trait);
    TsvTable metrics = readOutput("metrics.tsv");
    assertThat(metrics.getStrings("method")).isEqualTo(expected.getStrings("method"));
    assertThat(metrics.getStrings("group")).isEqualTo(expected.getStrings("group"));
    for (String column : expected.header().subList(3, expected.header().size())) {
      double[] expectedValues = expected.getDoubles(column);
      for (int i = 0; i < expectedValues.length; i++) {
        // The fixture has DeLong's Wald interval, which the score interval approaches in large
        // samples.
        double maxError = column.startsWith("auc_") ? 0.08 : 1e-8 * Math.abs(expectedValues[i]);
        double tolerance = Double.isNaN(expectedValues[i]) ? 0 : maxError;
        assertThat(metrics.getDoubles(column)[i])
            .as("column %s, row %d", column, i)
            .isCloseTo(expectedValues[i], within(tolerance));
      }
    }
  }

  @Test
  void rocCurveMatchesR() {
    evaluateScores(SCORES, PHENOTYPES, "--trait case --only tied");
    TsvTable expected = readTsv(resolveFixture("evaluation/roc.tsv"));
    for (String column : List.of("sensitivity", "specificity")) {
      assertThat(readOutput("roc.tsv").getDoubles(column))
          .containsExactly(expected.getDoubles(column), within(1e-12));
    }
  }

  @Test
  void intervalsAreIndependentOfRowOrderAndThreadCount() throws IOException {
    evaluateScores(SCORES, PHENOTYPES, "--trait level --group ancestry --threads 1");
    double[] lowerBounds = readOutput("metrics.tsv").getDoubles("r2_low");
    List<String> lines = new ArrayList<>(Files.readAllLines(SCORES).reversed());
    lines.addFirst(lines.removeLast());
    evaluateScores(
        Files.write(tempDirectory.resolve("reversed.tsv"), lines),
        PHENOTYPES,
        "--trait level --group ancestry --threads 3");
    assertThat(readOutput("metrics.tsv").getDoubles("r2_low"))
        .containsExactly(lowerBounds, within(1e-12));
  }

  @Test
  void reproducesBestThresholdOfChen2023() {
    Cli.Result result =
        evaluateScores(
            resolvePublicData("expected/chen2023_MRS.csv"),
            resolvePublicData("expected/chen2023_pheno.csv"),
            "--trait pheno");
    assertThat(readOutput("thresholds.tsv").filterRows("best", "TRUE").getStrings("threshold"))
        .containsExactly("5e-254", "5e-255", "5e-256", "5e-257");
    assertThat(readOutput("metrics.tsv").filterRows("method", "P5e-255").getOnlyDouble("r2"))
        .isCloseTo(0.04126612105, within(1e-10));
    assertThat(result.stdout()).contains("optimistic");
  }

  @Test
  void bestThresholdOfNullScoresIsNotSignificant() {
    String header = String.join(",", IntStream.range(2, 62).mapToObj(k -> "P5e-" + k).toList());
    Path scores =
        writeSampleTable(
            "wide.csv",
            header,
            60,
            _ -> String.join(",", random.doubles(60).mapToObj(Double::toString).toList()));
    evaluateScores(
        scores,
        writeSampleTable("pheno.csv", "y", 60, _ -> "" + random.nextGaussian()),
        "--trait y");
    TsvTable tuned = readOutput("metrics.tsv").filterRows("method", "score");
    assertThat(tuned.getOnlyDouble("r2_in_sample"))
        .isEqualTo(readOutput("thresholds.tsv").filterRows("best", "TRUE").getOnlyDouble("r2"))
        .isGreaterThan(0.05);
    assertThat(tuned.getOnlyDouble("p_permutation")).isGreaterThan(0.05);
    assertThat(tempDirectory.resolve("out/report.html"))
        .content()
        .contains("not statistically significant");
  }

  @Test
  void degenerateGroupsHaveNaWithNoteAndRetainOtherMetrics() {
    List<String> groupNames =
        List.of("regular", "controls", "separated", "collinear", "constant", "all", "small");
    IntFunction<String> group = i -> groupNames.get(i / 30);
    IntFunction<Integer> y = i -> group.apply(i).equals("controls") ? 0 : i % 2;
    Path phenotypes =
        writeSampleTable(
            "pheno.csv",
            "y,g,dose,double_dose",
            188,
            i -> {
              double dose = group.apply(i).equals("collinear") ? y.apply(i) : random.nextInt(50);
              return y.apply(i) + "," + group.apply(i) + "," + dose + "," + 2 * dose;
            });
    Path scores =
        writeSampleTable(
            "scores.csv",
            "s",
            188,
            i ->
                switch (group.apply(i)) {
                  case "constant" -> "0.1";
                  case "separated" -> "" + (20 * y.apply(i) + random.nextGaussian());
                  default -> "" + (y.apply(i) + random.nextGaussian());
                });
    assertThat(
            evaluateScores(scores, phenotypes, "--trait y --group g --covariates dose,double_dose")
                .stderr())
        .containsPattern("NA .*\"small\"");
    TsvTable metrics = readOutput("metrics.tsv");
    assertNaWithNote(metrics.filterRows("group", "small"), "r2", "fewer than 10");
    assertNaWithNote(metrics.filterRows("group", "controls"), "auc", "no cases");
    assertNaWithNote(metrics.filterRows("group", "constant"), "r2", "score does not vary");
    assertNaWithNote(metrics.filterRows("group", "separated"), "r2_nagelkerke", "separates");
    assertNaWithNote(metrics.filterRows("group", "collinear"), "r2_partial", "trait is collinear");
    assertThat(metrics.filterRows("group", "separated").getOnlyDouble("auc")).isEqualTo(1);
    assertThat(metrics.filterRows("group", "collinear").getOnlyDouble("r2")).isPositive();
    assertThat(metrics.filterRows("group", "regular").getOnlyDouble("aic_adjusted")).isPositive();
    assertThat(metrics.filterRows("group", "regular").getStrings("note").getFirst())
        .contains("collinear", "double_dose");
    assertThat(metrics.filterRows("group", "g=all").getOnlyDouble("n")).isEqualTo(30);
    assertThat(metrics.filterRows("group", "all").getOnlyDouble("n")).isEqualTo(188);
  }

  private static void assertNaWithNote(TsvTable row, String column, String expectedCause) {
    assertThat(row.getOnlyDouble(column)).isNaN();
    assertThat(row.getStrings("note").getFirst()).contains(expectedCause);
  }

  @Test
  void warnsWhenGroupConfoundsPooledR2() {
    Path phenotypes =
        writeSampleTable(
            "pheno.csv",
            "y,g",
            200,
            i -> (2 * (i % 2) + random.nextGaussian()) + "," + "AB".charAt(i % 2));
    Path scores =
        writeSampleTable("scores.csv", "s", 200, i -> "" + (2 * (i % 2) + random.nextGaussian()));
    assertThat(evaluateScores(scores, phenotypes, "--trait y --group g").stderr())
        .containsPattern("Warning: .*trait and .*score differ.* group");
    TsvTable metrics = readOutput("metrics.tsv");
    assertThat(metrics.filterRows("group", "all").getOnlyDouble("r2")).isGreaterThan(0.15);
    assertThat(metrics.filterRows("group", "all_standardised").getOnlyDouble("r2"))
        .isLessThan(0.03);
  }

  @Test
  void reversedTraitHasSameR2AndOppositeDirection() {
    evaluateScores(SCORES, PHENOTYPES, "--trait case --covariates age");
    TsvTable expected = readOutput("metrics.tsv");
    Cli.Result result =
        evaluateScores(SCORES, PHENOTYPES, "--trait case --covariates age --case 0");
    assertThat(result.stdout()).contains("negative", "cases have the lower scores");
    assertThat(result.stderr()).doesNotContain("Warning");
    TsvTable metrics = readOutput("metrics.tsv");
    for (String column :
        List.of("r2", "r2_low", "r2_high", "r2_incremental", "r2_incremental_low")) {
      assertThat(metrics.getDoubles(column))
          .containsExactly(expected.getDoubles(column), within(1e-10));
    }
    assertThat(Arrays.stream(metrics.getDoubles("r")).max().orElseThrow()).isNegative();
    assertThat(Arrays.stream(metrics.getDoubles("auc")).max().orElseThrow()).isLessThan(0.5);
  }

  @Test
  void incrementalR2IsFirstEstimateInTerminalAndReport() {
    double[] age = random.doubles(200, 0, 10).toArray();
    Path phenotypes =
        writeSampleTable(
            "pheno.csv", "y,age", 200, i -> (age[i] + random.nextGaussian()) + "," + age[i]);
    Path scores =
        writeSampleTable("scores.csv", "s", 200, i -> "" + (age[i] + random.nextGaussian()));
    assertThat(evaluateScores(scores, phenotypes, "--trait y --covariates age").stdout())
        .containsPattern("incremental R2.*\\n +s +0\\.00\\d .* 0\\.[78]");
    assertThat(tempDirectory.resolve("out/report.html"))
        .content()
        .containsPattern("explained 0\\.\\d% of the variance in y beyond age");
  }

  @Test
  void covariateNamesMayContainEqualsSign() {
    Path phenotypes =
        writeSampleTable(
            "pheno.csv",
            "y,age>=65,site=x",
            40,
            i -> random.nextGaussian() + "," + i % 2 + ",s=" + i % 3);
    Path scores = writeSampleTable("scores.csv", "s", 40, _ -> "" + random.nextGaussian());
    assertThat(evaluateScores(scores, phenotypes, "--trait y --covariates age>=65,site=x").stdout())
        .contains("adjusted for age>=65 and site=x.");
  }

  @Test
  void tunedColumnsOfRunHaveNoPValue() {
    Path scores =
        writeSampleTable(
            "scores.csv",
            "score,untuned,pt,published",
            40,
            _ -> String.join(",", random.doubles(4).mapToObj(Double::toString).toList()));
    Path phenotypes = writeSampleTable("pheno.csv", "y", 40, i -> "" + i % 2);
    assertThat(evaluateScores(scores, phenotypes, "--trait y").stdout()).contains("p of untuned");
    for (String column : List.of("p", "iqr_p", "logistic_p")) {
      assertThat(
              Arrays.stream(readOutput("metrics.tsv").getDoubles(column)).mapToObj(Double::isNaN))
          .containsExactly(true, false, true, false);
    }
  }

  @Test
  void comparesGroupsOfBinaryTraitByAuc() {
    // The classes have the same distributions in both groups, but prevalences of 50% and 5%.
    IntFunction<Integer> y = i -> i % 1000 < (i < 1000 ? 500 : 50) ? 1 : 0;
    Path phenotypes =
        writeSampleTable("pheno.csv", "y,g", 2000, i -> y.apply(i) + (i < 1000 ? ",A" : ",B"));
    Path scores = writeSampleTable("scores.csv", "s", 2000, i -> "" + (i % 10 + 5 * y.apply(i)));
    Cli.Result result = evaluateScores(scores, phenotypes, "--trait y --group g");
    assertThat(result.stderr()).doesNotContain("Warning");
    assertThat(result.stdout())
        .contains("AUC of s in A (n = 1,000): 0.875", "AUC of s in B (n = 1,000): 0.875");
  }

  @Test
  void reportOmitsSampleIdsAndSmallGroups() {
    Path phenotypes =
        writeSampleTable(
            "pheno.csv",
            "y,g",
            75,
            i ->
                i < 60
                    ? i % 2 + ",large"
                    : i < 72 ? (i == 60 ? 1 : 0) + ",oneCase" : "1,onlyCases");
    Path scores = writeSampleTable("scores.csv", "s", 78, _ -> "" + random.nextGaussian());
    assertThat(evaluateScores(scores, phenotypes, "--trait y --group g").stderr())
        .contains("3 samples", "onlyCases");
    assertThat(tempDirectory.resolve("out/report.html"))
        .content()
        .contains("large", "[withheld]")
        .doesNotContain("p75", "p76", "p77", "g: oneCase", "in oneCase", "onlyCases");
  }

  @Test
  void joinsScoreFilesWithRRowNamesBySampleId() {
    Path phenotypes = writeSampleTable("pheno.csv", "y", 20, i -> "" + i);
    Path firstScores = writeSampleTable("a.csv", "s,batch", 20, i -> i + ",plate");
    List<String> lines = new ArrayList<>(List.of("\"\",\"subject\",\"s\""));
    IntStream.range(0, 15)
        .forEach(i -> lines.add("\"" + (i + 1) + "\",\"p" + (14 - i) + "\"," + 3 * (14 - i)));
    Path secondScores = writeLines(tempDirectory, "b.csv", lines.toArray(String[]::new));
    evaluateScores(Path.of(firstScores + "," + secondScores), phenotypes, "--trait y");
    TsvTable metrics = readOutput("metrics.tsv");
    assertThat(metrics.getStrings("method")).containsExactly("a_s", "b_s");
    assertThat(metrics.getDoubles("n")).containsExactly(20, 15);
    assertThat(metrics.getDoubles("r2")).containsExactly(new double[] {1, 1}, within(1e-12));
    assertThat(readOutput("differences.tsv").getOnlyDouble("r2_difference"))
        .isCloseTo(0, within(1e-12));
  }

  /** Semicolons separate the items of {@code scoreLines} and of {@code expectedFragments}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sample,s;S001,1;S002,2;S001,3    | --trait level          | scores.csv;line 4;"S001";line 2
          sample,s;S001,1;S002,2;S003,0.4x | --trait level          | scores.csv;line 4;column s;"0.4x"
          sample,s;S001,1;S002,2;S003,Inf  | --trait level          | scores.csv;line 4;"Inf";finite
          sample,s,s;S001,1,2;S002,2,3     | --trait level          | scores.csv;two columns;"s"
          sample,s;S001,high;S002,low      | --trait level          | scores.csv;no scores;numeric
          sample,s;S001,NA;S002,NA         | --trait level          | scores.csv;no scores;missing
          sample,s;x,1;y,2;z,3             | --trait level          | pheno.tsv;IDs;"x";"S001"
          sample,s;S001,1;S002,2           | --trait level --only t | --only;"t";"s"
          sample,s;S001,1;S002,2           | --group ancestry       | --pheno;--trait
          """)
  void rejectsInvalidInputWithoutWritingOutput(
      String scoreLines, String options, String expectedFragments) {
    Path scores = writeLines(tempDirectory, "scores.csv", scoreLines.split(";"));
    assertThat(runExpectingError(buildCommand(scores, PHENOTYPES, options)))
        .contains(expectedFragments.split(";"));
    assertThat(tempDirectory.resolve("out")).doesNotExist();
  }

  @Test
  void writesPValueThatUnderflowsDouble() {
    // i % 2 and i / 2 % 2 are uncorrelated, so weights of 2 and 1 give t = 2 √df.
    int sampleCount = 1000;
    Path scores =
        writeSampleTable("scores.csv", "score", sampleCount, i -> "" + (2 * (i % 2) + i / 2 % 2));
    evaluateScores(
        scores, writeSampleTable("pheno.csv", "y", sampleCount, i -> "" + i % 2), "--trait y");
    for (String column : List.of("p", "iqr_p")) {
      // From R: (log(2) + pt(-2 * sqrt(998), 998, log.p = TRUE)) / log(10).
      BigDecimal pValue = new BigDecimal(readOutput("metrics.tsv").getStrings(column).getFirst());
      assertThat(Math.log10(pValue.movePointRight(300).doubleValue()) - 300)
          .isCloseTo(-350.335420, within(1e-5));
    }
  }
}
