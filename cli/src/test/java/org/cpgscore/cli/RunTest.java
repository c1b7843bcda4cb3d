package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
  private static StudyFixture fixture;

  @TempDir Path tempDirectory;

  @BeforeAll
  static void writeStudy(@TempDir Path inputDirectory) {
    fixture = StudyFixture.writeStudy(inputDirectory, 5);
  }

  @Test
  void writtenWeightsReproduceStandardisedScores() {
    Path outputDirectory = tempDirectory.resolve("out");
    runExpectingSuccess(
        fixture.buildFullCommand(outputDirectory, "--trait trait --group ancestry"));
    Path appliedFile = tempDirectory.resolve("applied.tsv");
    runExpectingSuccess(
        "score --weights",
        outputDirectory.resolve("weights.tsv"),
        "--methylation",
        fixture.files().getMethylationPath(),
        "--out",
        appliedFile);
    double[] appliedScores = readTsv(appliedFile).getDoubles("weights");
    double[] outOfFoldScores = readTsv(outputDirectory.resolve("scores.tsv")).getDoubles("score");
    assertThat(Statistics.mean(appliedScores)).isCloseTo(0, within(1e-4));
    assertThat(Statistics.sd(appliedScores)).isCloseTo(1, within(1e-4));
    assertThat(Statistics.correlation(appliedScores, outOfFoldScores)).isGreaterThan(0.95);
    assertThat(readTsv(outputDirectory.resolve("thresholds.tsv")).getStrings("group"))
        .contains("A", "B", "C", "all");
  }

  @Test
  void scoresWithMinimalInputsAndReportsSkippedMethods() {
    Path outputDirectory = tempDirectory.resolve("out");
    assertThat(runExpectingSuccess(fixture.buildMinimalCommand(outputDirectory)).stdout())
        .containsPattern("Skipped pt: .*positions.*--manifest");
    TsvTable scores = readTsv(outputDirectory.resolve("scores.tsv"));
    assertThat(scores.header()).startsWith("sample", "score", "untuned", "t").doesNotContain("pt");
    double[] trait = readTsv(fixture.files().getPhenotypesPath()).getDoubles("trait");
    assertThat(Statistics.correlation(scores.getDoubles("score"), trait)).isGreaterThan(0.3);
  }

  @Test
  void resultsAreIndependentOfThreadCountAndMemoryLimit() {
    Path expected = tempDirectory.resolve("threads1");
    Path actual = tempDirectory.resolve("threads3");
    runExpectingSuccess(fixture.buildFullCommand(expected, "--trait case --threads 1"));
    runExpectingSuccess(fixture.buildFullCommand(actual, "--trait case --threads 3 --memory 16m"));
    for (String fileName : List.of("scores.tsv", "weights.tsv", "metrics.tsv")) {
      assertThat(actual.resolve(fileName)).hasSameBinaryContentAs(expected.resolve(fileName));
    }
  }

  @Test
  void warnsOfReversedTraitCodingWithoutNegatingScore() {
    Path outputDirectory = tempDirectory.resolve("out");
    assertThat(
            runExpectingSuccess(
                    fixture.buildFullCommand(outputDirectory, "--trait case --case 0 --methods t"))
                .stderr())
        .contains("negatively", "\"case\"", "--case");
    assertThat(readTsv(outputDirectory.resolve("metrics.tsv")).getDoubles("r2")).containsOnly(0);
  }

  @Test
  void forceReplacesPreviousOutputAndPreservesUserFiles() throws IOException {
    Path outputDirectory = tempDirectory.resolve("out");
    runExpectingSuccess(fixture.buildFullCommand(outputDirectory, "--trait trait --methods t,pt"));
    Path userFile = Files.writeString(outputDirectory.resolve("notes.txt"), "user content");
    assertThat(runExpectingError(fixture.buildMinimalCommand(outputDirectory)))
        .contains(outputDirectory.toString(), "--force");
    runExpectingSuccess(fixture.buildMinimalCommand(outputDirectory, "--methods t --force"));
    assertThat(userFile).hasContent("user content");
    assertThat(outputDirectory.resolve("weights/pt.tsv")).doesNotExist();
    assertThat(outputDirectory.resolve("weights/t.tsv")).exists();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --trait absent                           | pheno.tsv;no column;"absent"
          --trait ancestry                         | "ancestry";--case
          --trait ancestry --case Z                | --case;"Z";"ancestry"
          --trait trait --covariates trait         | "trait";--covariates
          --trait trait --methods t --prune-r2 0.5 | --prune-r2; pt;--methods
          --trait trait --methods unknown          | "unknown";not a method
          --trait trait --n 2                      | --n
          --trait trait --threads 0                | --threads;from 1
          --trait trait --min-r 3                  | --min-r;must be;3
          --trait trait --reference missing.csv    | missing.csv;no such file
          --seed 2                                 | --pheno;--trait
          """)
  void rejectsInvalidOptionsWithoutCreatingDirectories(String options, String expectedFragments) {
    assertThat(
            runExpectingError(
                fixture.buildFullCommand(tempDirectory.resolve("parent/out"), options)))
        .contains(expectedFragments.split(";"));
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void rejectsRequestedMethodWithMissingInputs() {
    assertThat(
            runExpectingError(
                fixture.buildMinimalCommand(tempDirectory.resolve("out"), "--methods pt-comeback")))
        .contains("pt-comeback", "--regions", "--genome");
  }

  @Test
  void helpOfEverySubcommandHasExample() {
    String commandList =
        runExpectingSuccess("--help").stdout().split("Commands:")[1].split("Example:")[0];
    List<String> subcommands =
        commandList
            .lines()
            .filter(line -> line.matches("  \\w.*"))
            .map(line -> line.strip().split(" ")[0])
            .toList();
    assertThat(subcommands).contains("demo", "run", "score", "regions");
    for (String subcommand : subcommands) {
      assertThat(runExpectingSuccess(subcommand, "--help").stdout())
          .contains("Example:", "  cpgscore " + subcommand);
    }
  }
}
