package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.concatArguments;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateStudyTest {
  @TempDir static Path inputDirectory;
  @TempDir Path tempDirectory;

  @BeforeAll
  static void simulateCohort() {
    runExpectingSuccess(
        "simulate cohort --people 300 --ancestry 200,40,60 --probes 400 --force --out",
        inputDirectory);
  }

  private Object[] buildCommand(Path matrix, String outputName, Object... extraArguments) {
    Object[] command = {
      "simulate study --methylation",
      matrix,
      "--pheno",
      inputDirectory.resolve("cohort1/pheno.tsv"),
      "--group ancestry --manifest",
      inputDirectory.resolve("manifest.tsv"),
      "--genome",
      inputDirectory.resolve("cpgs.tsv"),
      "--out",
      tempDirectory.resolve(outputName)
    };
    return concatArguments(command, extraArguments);
  }

  private Object[] buildCommand(String outputName, Object... extraArguments) {
    return buildCommand(inputDirectory.resolve("cohort1/betas.tsv"), outputName, extraArguments);
  }

  /** Runs the simulation into the directory {@code outputName} and returns its study.tsv. */
  private TsvTable runStudy(String outputName, Object... extraArguments) {
    runExpectingSuccess(buildCommand(outputName, extraArguments));
    return readTsv(tempDirectory.resolve(outputName).resolve("study.tsv"));
  }

  @Test
  void outOfFoldEstimatesAreCalibratedAndInSampleEstimatesAreInflated() {
    TsvTable results =
        runStudy(
            "out",
            "--methods t --variance 0.0001,0.8 --ancestry-variance 0.8 --causal 3",
            "--replicates 100 --permutations 19");
    assertThat(results.header())
        .startsWith("scenario", "method", "group", "r2", "power", "type1_error");
    assertThat(results.getStrings("group"))
        .hasSize(15)
        .startsWith("A", "B", "C", "all", "all_standardised");
    assertThat(Statistics.mean(results.getDoubles("type1_error"))).isBetween(0.03, 0.07);
    assertThat(Statistics.mean(results.getDoubles("type1_error_permuted_score")))
        .isBetween(0.03, 0.07);

    TsvTable nullScenario = results.filterRows("variance", "1.0E-4");
    assertThat(Statistics.mean(nullScenario.getDoubles("power"))).isBetween(0.02, 0.08);
    assertThat(Statistics.mean(nullScenario.getDoubles("power_in_sample"))).isGreaterThan(0.06);

    TsvTable highVariance =
        results
            .filterRows("variance", "0.8")
            .filterRows("trait", "methylation")
            .filterRows("group", "C");
    assertThat(highVariance.getOnlyDouble("r2_true")).isCloseTo(0.8, within(0.03));
    assertThat(highVariance.getOnlyDouble("r2"))
        .isBetween(0.5, highVariance.getOnlyDouble("r2_in_sample"));
    assertThat(highVariance.getOnlyDouble("power")).isGreaterThan(0.95);
    assertThat(highVariance.getOnlyDouble("type1_error_in_sample")).isGreaterThan(0.08);

    TsvTable ancestryScenario = results.filterRows("trait", "methylation+ancestry");
    assertThat(ancestryScenario.filterRows("group", "all_standardised").getOnlyDouble("r2"))
        .isLessThan(ancestryScenario.filterRows("group", "A").getOnlyDouble("r2") / 2);
    for (String figureName : List.of("in-regions", "variance", "groups", "groups-ancestry")) {
      assertThat(tempDirectory.resolve("out/figures/" + figureName + ".svg")).isNotEmptyFile();
    }
  }

  @Test
  void r2IncreasesWithEwasSampleSize() {
    Cli.Result result =
        runExpectingSuccess(
            buildCommand(
                "out", "--methods pt --train 150,30 --replicates 10 --pcs 2 --permutations 19"));
    assertThat(result.stdout()).containsPattern("smallest .*80% power.* 150 ");
    TsvTable trainingGroup =
        readTsv(tempDirectory.resolve("out/study.tsv")).filterRows("group", "A");
    assertThat(trainingGroup.getStrings("n_train")).containsExactly("30", "150");
    assertThat(trainingGroup.getDoubles("r2")[1])
        .isGreaterThan(trainingGroup.getDoubles("r2")[0] + 0.1);
  }

  @Test
  void resultsAreIndependentOfThreadCountAndRowOrder() throws IOException {
    List<String> lines = Files.readAllLines(inputDirectory.resolve("cohort1/betas.tsv"));
    Collections.reverse(lines.subList(1, lines.size()));
    Path reversedMatrix = Files.write(tempDirectory.resolve("reversed.tsv"), lines);
    assertThat(runStudy("expected", "--replicates 3 --threads 1").getStrings("method"))
        .containsOnly("t", "pt", "pt-comeback");
    runExpectingSuccess(buildCommand(reversedMatrix, "actual", "--replicates 3 --threads 3"));
    assertThat(tempDirectory.resolve("actual/replicates.tsv"))
        .hasSameTextualContentAs(tempDirectory.resolve("expected/replicates.tsv"));
  }

  @Test
  void thresholdingIsUnaffectedByOtherMethodsAndSimilarWithRobustEwas() {
    String commonOptions = "--replicates 2 --permutations 19 --causal 3 --cells";
    Path fractions = inputDirectory.resolve("cohort1/true-cells.tsv");
    double[] thresholdingR2 =
        runStudy("t", commonOptions, fractions, "--methods t").getDoubles("r2");
    TsvTable allMethods =
        runStudy("all", commonOptions, fractions, "--methods t,ldpred2-inf,lasso,factor --stack");
    assertThat(allMethods.filterRows("method", "t").getDoubles("r2"))
        .containsExactly(thresholdingR2, within(1e-6));
    assertThat(
            allMethods.filterRows("method", "stack").filterRows("group", "all").getOnlyDouble("r2"))
        .isGreaterThan(0.4);
    assertThat(allMethods.getDoubles("failures")).containsOnly(0);
    assertThat(
            runStudy("robust", commonOptions, fractions, "--methods t --robust").getDoubles("r2"))
        .isNotEqualTo(thresholdingR2)
        .containsExactly(thresholdingR2, within(0.1));
  }

  @Test
  void countsReplicateWithoutScoreAsFailure() {
    TsvTable results =
        runStudy("out", "--methods t --variance 0.01 --thresholds 1e-30 --replicates 2");
    assertThat(results.getDoubles("failures")).containsOnly(2);
    assertThat(results.getDoubles("r2")).containsOnly(0);
    assertThat(results.getDoubles("power")).containsOnly(0);
    assertThat(tempDirectory.resolve("out/report.html"))
        .content()
        .containsPattern("\\bt [^.]*no score[^.]* 2 of the 2 ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --train 195                 | --train;195;200
          --train 20 --pcs 15         | --train;--pcs;20
          --train-group Z             | --train-group;"Z";"ancestry"
          --causal 300 --in-regions 1 | --causal;--in-regions;300 regions
          --variance 80               | --variance;must be;80
          --paper --variance 0.5      | --paper;--variance
          --ancestry-effects A=1      | --ancestry-effects;--ancestry-variance
          --permutations 5            | --permutations;at least 19
          --chains 3                  | --chains;ldpred2-auto;--methods
          --trait age                 | --trait;Unknown option
          """)
  void rejectsInvalidDesignWithoutWritingOutput(String options, String expectedFragments) {
    assertThat(runExpectingError(buildCommand("out", options)))
        .contains(expectedFragments.split(";"));
    assertThat(tempDirectory).isEmptyDirectory();
  }
}
