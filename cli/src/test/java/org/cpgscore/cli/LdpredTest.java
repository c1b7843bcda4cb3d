package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LdpredTest {
  private static StudyFixture fixture;

  @TempDir Path tempDirectory;

  @BeforeAll
  static void writeStudy(@TempDir Path inputDirectory) {
    fixture = StudyFixture.writeStudy(inputDirectory, 8);
  }

  private static Path resolveStudyFile(String studyName, String suffix) {
    return resolveFixture("ldpred2/" + studyName + "." + suffix);
  }

  /** Returns a {@code run} command that takes its blocks from the region column of {@code ewas}. */
  private Object[] buildCommand(Path ewas, Path betas, String options) {
    return new Object[] {
      "run --sumstats",
      ewas,
      "--blocks",
      ewas,
      "--methylation",
      betas,
      "--force --out",
      tempDirectory.resolve("out"),
      options
    };
  }

  /** Runs on the fixture {@code studyName} and returns the final scores. */
  private double[] runStudy(String studyName, String options) {
    runExpectingSuccess(
        buildCommand(
            resolveStudyFile(studyName, "ewas.tsv"),
            resolveStudyFile(studyName, "betas.tsv.gz"),
            "--effects given " + options));
    return readOutput("scores.tsv").getDoubles("score");
  }

  private TsvTable readOutput(String fileName) {
    return readTsv(tempDirectory.resolve("out").resolve(fileName));
  }

  private double[] applyWeights(String studyName, Path weights, String weightColumn) {
    Path outputFile = tempDirectory.resolve("applied.tsv");
    runExpectingSuccess(
        "score --weights",
        weights,
        "--columns weight=" + weightColumn,
        "--methylation",
        resolveStudyFile(studyName, "betas.tsv.gz"),
        "--force --out",
        outputFile);
    TsvTable scores = readTsv(outputFile);
    return scores.getDoubles(scores.header().get(1));
  }

  private double[] applyBigsnprWeights(String studyName, String model) {
    return applyWeights(studyName, resolveStudyFile(studyName, "weights.tsv"), model);
  }

  @ParameterizedTest
  @ValueSource(strings = {"powered", "factors"})
  void ldScoreRegressionAndInfinitesimalModelMatchBigsnpr(String studyName) {
    runStudy(studyName, "--methods ldpred2-inf");
    TsvTable expected = readTsv(resolveStudyFile(studyName, "ranges.tsv"));
    TsvTable setup = readOutput("ldpred2/setup.tsv");
    assertThat(setup.getOnlyDouble("ldsc_h2"))
        .isCloseTo(expected.getDoubles("slope")[0], withinPercentage(0.01));
    assertThat(setup.getOnlyDouble("ldsc_intercept"))
        .isCloseTo(expected.getDoubles("intercept")[0], withinPercentage(0.01));
    double[] expectedWeights =
        readTsv(resolveStudyFile(studyName, "weights.tsv")).getDoubles("inf");
    assertThat(readOutput("weights.tsv").getDoubles("weight"))
        .containsExactly(expectedWeights, within(1e-4 * Statistics.sd(expectedWeights)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"powered", "factors"})
  void autoModelMatchesBigsnpr(String studyName) {
    double[] scores = runStudy(studyName, "--methods ldpred2-auto");
    double[] expectedScores = applyBigsnprWeights(studyName, "auto");
    assertThat(Statistics.correlation(scores, expectedScores)).isGreaterThan(0.999);
    assertThat(Statistics.sd(scores)).isCloseTo(Statistics.sd(expectedScores), withinPercentage(2));
    for (String parameter : List.of("p", "h2", "alpha")) {
      double[] expectedRange =
          readTsv(resolveStudyFile(studyName, "ranges.tsv")).getDoubles(parameter);
      assertThat(Statistics.mean(readOutput("ldpred2/chains.tsv").getDoubles(parameter)))
          .as(parameter)
          .isBetween(expectedRange[0] - 1e-4, expectedRange[1] + 1e-4);
    }
    assertThat(readOutput("ldpred2/probes.tsv").getDoubles("probability"))
        .containsExactly(
            readTsv(resolveStudyFile(studyName, "weights.tsv")).getDoubles("probability"),
            within(0.1));
    assertThat(readOutput("ldpred2/traces.tsv").rows()).hasSize(30 * 700);
    double[] noAlphaScores = runStudy(studyName, "--methods ldpred2-auto --no-alpha");
    assertThat(Statistics.correlation(noAlphaScores, applyBigsnprWeights(studyName, "no_alpha")))
        .isGreaterThan(0.999);
  }

  @ParameterizedTest
  @ValueSource(strings = {"powered", "factors"})
  void gridModelMatchesBigsnpr(String studyName) {
    double[] untunedScores = runStudy(studyName, "--methods ldpred2-grid");
    assertThat(Statistics.correlation(untunedScores, applyBigsnprWeights(studyName, "grid_mean")))
        .isGreaterThan(0.999);
    Path phenotypes = resolveStudyFile(studyName, "pheno.tsv");
    runStudy(studyName, "--methods ldpred2-grid --trait y --pheno " + phenotypes);
    double[] tunedScores =
        applyWeights(studyName, tempDirectory.resolve("out/weights.tsv"), "weight");
    assertThat(Statistics.correlation(tunedScores, readTsv(phenotypes).getDoubles("grid_best")))
        .isGreaterThan(0.99);
  }

  @Test
  void weightsDependOnSeedButNotOnThreadCount(@TempDir Path demoDirectory) {
    runExpectingSuccess("demo --out", demoDirectory);
    String command =
        "run --sumstats %1$s/ewas.tsv --methylation %1$s/betas.tsv --manifest %1$s/manifest.tsv"
                .formatted(demoDirectory.resolve("input"))
            + " --methods ldpred2-auto --blocks-by random --chains 35 --burn-in 20 --sweeps 10"
            + " --out";
    runExpectingSuccess(command, tempDirectory.resolve("threads1"), "--threads 1");
    runExpectingSuccess(command, tempDirectory.resolve("threads2"), "--threads 2");
    runExpectingSuccess(command, tempDirectory.resolve("seed2"), "--seed 2");
    Path singleThreadedWeights = tempDirectory.resolve("threads1/weights.tsv");
    assertThat(tempDirectory.resolve("threads2/weights.tsv"))
        .hasSameBinaryContentAs(singleThreadedWeights);
    assertThat(readTsv(tempDirectory.resolve("seed2/weights.tsv")).rows())
        .isNotEqualTo(readTsv(singleThreadedWeights).rows());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--window 5kb",
        "--window 1Mb",
        "--blocks-by random",
        "--blocks-by comeback --min-r 0.2",
        "--blocks-by comeback --drop-singletons"
      })
  void scorePredictsTraitWithEveryBlockStructure(String blockOptions) {
    runExpectingSuccess(
        fixture.buildFullCommand(
            tempDirectory.resolve("out"),
            "--trait trait --methods ldpred2-auto --burn-in 100 --sweeps 50 " + blockOptions));
    double[] trait = readTsv(fixture.files().getPhenotypesPath()).getDoubles("trait");
    assertThat(Statistics.correlation(readOutput("scores.tsv").getDoubles("score"), trait))
        .isGreaterThan(0.15);
    assertThat(readOutput("ldpred2/setup.tsv").getOnlyDouble("n_probes") < 1200)
        .isEqualTo(blockOptions.contains("--drop-singletons"));
  }

  @Test
  void estimatesCorrelationsFromReferenceCohort() throws IOException {
    Path reference = fixture.files().getMethylationPath();
    List<String> subsetLines =
        Files.readAllLines(reference).stream()
            .map(line -> String.join("\t", Arrays.copyOf(line.split("\t"), 12)))
            .toList();
    Path target = Files.write(tempDirectory.resolve("subset.tsv"), subsetLines);
    String options =
        "--methods ldpred2-inf --effects given --manifest " + fixture.files().getManifestPath();
    runExpectingSuccess(fixture.buildMinimalCommand(tempDirectory.resolve("expected"), options));
    runExpectingSuccess(
        "run --sumstats",
        fixture.files().getSumstatsPath(),
        "--methylation",
        target,
        "--reference",
        reference,
        "--out",
        tempDirectory.resolve("out"),
        options);
    assertThat(readOutput("weights.tsv").getDoubles("weight"))
        .containsExactly(
            readTsv(tempDirectory.resolve("expected/weights.tsv")).getDoubles("weight"));
  }

  /**
   * Writes the fixture's EWAS with the columns probe, z, n and region, and all probes in region 1.
   * {@code transformRow} may replace the cells of each row.
   */
  private Path writeSingleBlockEwas(UnaryOperator<String[]> transformRow) throws IOException {
    List<String> lines = new ArrayList<>(List.of("probe\tz\tn\tregion"));
    for (List<String> row : readTsv(fixture.files().getSumstatsPath()).rows()) {
      lines.add(
          String.join("\t", transformRow.apply(new String[] {row.get(0), row.get(3), "800", "1"})));
    }
    return Files.write(tempDirectory.resolve("ewas.tsv"), lines);
  }

  /** Runs ldpred2-auto, asserts that the scores vary and are not NA, and returns both streams. */
  private String runShortChains(Path ewas, String options) {
    Cli.Result result =
        runExpectingSuccess(
            buildCommand(
                ewas,
                fixture.files().getMethylationPath(),
                "--methods ldpred2-auto --chains 4 --burn-in 60 --sweeps 20 " + options));
    double[] scores = readOutput("scores.tsv").getDoubles("score");
    assertThat(scores).doesNotContain(Double.NaN);
    assertThat(Statistics.sd(scores)).isPositive();
    return result.stderr() + result.stdout();
  }

  @Test
  void splitsOversizedBlockAndWarnsOfSingularCorrelations() throws IOException {
    assertThat(runShortChains(writeSingleBlockEwas(cells -> cells), "--memory 16m"))
        .containsPattern("split.*--memory")
        .containsPattern("singular.* 200 samples");
    assertThat(readOutput("ldpred2/setup.tsv").getOnlyDouble("largest_block")).isLessThan(600);
  }

  @Test
  void startsFromMinimumH2WhenLdScoreSlopeIsNegative() throws IOException {
    Path ewas =
        writeSingleBlockEwas(cells -> {
          boolean isSingleton = cells[0].endsWith("0");
          return new String[] {
            cells[0], isSingleton ? "-0.900" : "0.100", "800", isSingleton ? cells[0] : "1"
          };
        });
    assertThat(runShortChains(ewas, "--seed 1")).containsPattern("slope.*h2 = 0\\.001");
  }

  @Test
  void retriesDivergedChainsWithStrongerShrinkage() throws IOException {
    Path ewas =
        writeSingleBlockEwas(cells ->
            new String[] {cells[0], cells[0].hashCode() % 2 == 0 ? "9.000" : "-9.000", "800", "1"});
    assertThat(runShortChains(ewas, "--h2 50")).contains("chain diverged", "top hits");
    assertThat(readOutput("ldpred2/chains.tsv").getDoubles("shrinkage")[0]).isLessThan(0.9);
    assertThat(
            runExpectingError(
                buildCommand(
                    ewas,
                    fixture.files().getMethylationPath(),
                    "--methods ldpred2-grid --h2 5000 --burn-in 5 --sweeps 5")))
        .contains("ldpred2-grid", "diverged");
  }

  @Test
  void excludesConstantProbesAndImputesMissingValues() {
    Path betas =
        writeLines(
            tempDirectory,
            "betas.csv",
            "id,a,b,c,d",
            "cg00000001,0.1,NA,0.3,0.2",
            "cg00000002,0.5,0.5,0.5,0.5",
            "cg00000003,NA,NA,NA,NA",
            "cg00000004,0.2,0.1,NA,0.6");
    Path ewas =
        writeLines(
            tempDirectory,
            "ewas.csv",
            "probe,z,n,region",
            "cg00000001,6.1,500,1",
            "cg00000002,3.1,500,1",
            "cg00000003,2.1,500,1",
            "cg00000004,5.1,500,1");
    assertThat(
            runExpectingSuccess(
                    buildCommand(ewas, betas, "--methods ldpred2-auto,ldpred2-grid,ldpred2-inf"))
                .stderr())
        .contains("2 constant probes");
    assertThat(readOutput("weights.tsv").getStrings("probe"))
        .containsExactly("cg00000001", "cg00000004");
    assertThat(readOutput("scores.tsv").rows().toString()).doesNotContain("NA");
  }
}
