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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScoreTest {
  @TempDir Path tempDirectory;

  private Object[] buildCommand(Path weights, Path betas, String options) {
    return new Object[] {
      "score --weights",
      weights,
      "--methylation",
      betas,
      "--out",
      tempDirectory.resolve("scores.tsv"),
      "--force " + options
    };
  }

  private void assertScores(Path weights, Path betas, String options, double... expected) {
    runExpectingSuccess(buildCommand(weights, betas, options));
    TsvTable scores = readTsv(tempDirectory.resolve("scores.tsv"));
    double[] actual = scores.getDoubles(scores.header().get(1));
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      assertThat(actual[i]).isCloseTo(expected[i], within(1e-5));
    }
  }

  private Path writeWeights(String... lines) {
    return writeLines(tempDirectory, "weights.csv", lines);
  }

  private Path writeBetas(String... lines) {
    return writeLines(tempDirectory, "betas.csv", lines);
  }

  @Test
  void imputesAbsentProbesAndMissingValuesWithStoredMeans() {
    Path weights =
        writeWeights(
            "probe,weight,mean",
            "(Intercept),1,",
            "cg00000001,10,0.5",
            "cg00000002,1,0.2",
            "cg00000003,1,0.3");
    Path betas = writeBetas("id,a,b,c", "cg00000001,0.1,0.2,NA", "cg00000002,0.4,NA,0.1");
    assertScores(weights, betas, "", 2.7, 3.5, Double.NaN);
    TsvTable coverage = readTsv(tempDirectory.resolve("scores.coverage.tsv"));
    assertThat(coverage.getDoubles("n_absent")).containsExactly(1, 1, 1);
    assertThat(coverage.getDoubles("n_na")).containsExactly(0, 1, 1);
    assertThat(coverage.getDoubles("coverage"))
        .containsExactly(new double[] {11 / 12.0, 10 / 12.0, 1 / 12.0}, within(1e-6));
  }

  @Test
  void meansAndFillOptionsOverrideCohortMeans() {
    Path weights = writeWeights("probe,weight", "cg00000001,10", "cg00000002,1");
    Path betas = writeBetas("id,a,b", "cg00000001,0.1,0.2", "cg00000002,0.4,NA");
    Path means = writeLines(tempDirectory, "means.csv", "probe,mean", "cg00000002,0.9");
    assertScores(weights, betas, "", 1.4, 2.4);
    assertScores(weights, betas, "--means " + means, 1.4, 2.9);
    assertScores(weights, betas, "--fill zero", 1.4, 2);
  }

  @Test
  void rejectsAbsentProbeWithoutMeanWhenScoreHasIntercept() {
    Path weights = writeWeights("probe,weight", "Intercept,50", "cg00000001,10", "cg00000002,1");
    Path betas = writeBetas("id,a,b", "cg00000001,0.1,0.2");
    assertThat(runExpectingError(buildCommand(weights, betas, "")))
        .contains("cg00000002", "--means");
    assertScores(weights, betas, "--fill omit", 51, 52);
  }

  @Test
  void rejectsLowCoverageAndListsIdsFromBothFiles() {
    Path weights = writeWeights("probe,weight", "cg00000001,1", "cg00000002,1");
    Path betas = writeBetas("id,a", "cg00000009,0.1", "cg00000001,0.1");
    assertThat(runExpectingError(buildCommand(weights, betas, "")))
        .contains("cg00000002", "cg00000009", "--min-coverage", "50.0%");
    assertThat(tempDirectory.resolve("scores.tsv")).doesNotExist();
  }

  @Test
  void averagesReplicateProbesAndDeduplicatesWeights() {
    Path weights = writeWeights("probe,weight", "cg00000001,10", "cg00000002,1", "cg00000002,1");
    Path betas =
        writeBetas(
            "id,a,b",
            "cg00000001_TC21,0.1,0.2",
            "cg00000001_BC11,0.3,NA",
            "cg00000002_TC11,0.5,0.5");
    assertScores(weights, betas, "", 2.5, 2.5);
  }

  @Test
  void requiresScaleOptionForValuesOtherThanBetas() {
    Path weights = writeWeights("probe,weight", "cg00000001,1", "cg00000002,10");
    Path mValues = writeBetas("id,a,b", "cg00000001,-2,-2", "cg00000002,2,0");
    assertThat(runExpectingError(buildCommand(weights, mValues, "")))
        .contains("betas.csv", "M-values", "--scale");
    assertScores(weights, mValues, "--scale m", 8.2, 5.2);
    Path percentages = writeBetas("id,a,b", "cg00000001,20,20", "cg00000002,80,50");
    assertScores(weights, percentages, "--scale percent", 8.2, 5.2);
    Path slightlyOutOfRange =
        writeBetas("id,a,b", "cg00000001,-0.02,0.2", "cg00000002,1.03,0.5", "cg00000003,0.1,0.1");
    assertScores(weights, slightlyOutOfRange, "", 10.28, 5.2);
  }

  @Test
  void rejectsNumericMissingValueCode() {
    Path weights = writeWeights("probe,weight", "cg00000002,1");
    Path betas =
        writeBetas(
            "id,a,b,c,d,e,f",
            "cg00000001,0.1,0.2,0.1,0.2,0.1,0.2",
            "cg00000002,0.4,-999,0.1,0.2,0.1,0.2");
    assertThat(runExpectingError(buildCommand(weights, betas, "")))
        .contains("betas.csv", "cg00000002", "sample b", "-999");
  }

  @Test
  void appliesHorvathAgeTransform() {
    Path weights =
        writeWeights("#transform=horvath", "probe,weight", "Intercept,-1", "cg00000001,2");
    assertScores(
        weights,
        writeBetas("id,child,adult", "cg00000001,0.25,1"),
        "",
        21 * Math.exp(-0.5) - 1,
        41);
  }

  @Test
  void rejectsWeightOfNonProbeTerm() {
    Path weights = writeWeights("probe,weight", "cg00000001,1", "cg00000002,1", "sex,0.01");
    assertThat(runExpectingError(buildCommand(weights, writeBetas("id,a", "cg00000001,0.1"), "")))
        .contains("weights.csv", "line 4", "\"sex\"");
  }

  @Test
  void reportsLocationOfNonNumericCell() {
    Path weights = writeWeights("probe,weight", "cg00000002,1");
    Path betas = writeBetas("id,a,b", "cg00000001,0.1,0.2", "", "cg00000002,0.3,0.41a");
    assertThat(runExpectingError(buildCommand(weights, betas, "")))
        .contains("betas.csv", "line 4", "sample b", "\"0.41a\"", "number");
  }

  @Test
  void rejectsOutputPathThatIsAnInput() {
    Path weights = writeWeights("probe,weight", "cg00000001,1");
    Path betas = writeBetas("id,a", "cg00000001,0.1");
    assertThat(
            runExpectingError(
                "score --weights", weights, "--methylation", betas, "--force --out", betas))
        .contains("betas.csv", "input", "--out");
    assertThat(betas).hasContent("id,a\ncg00000001,0.1");
  }

  @Test
  void writesSampleIdsAsEscapedText() {
    Path weights = writeWeights("probe,weight", "cg00000001,1");
    assertScores(
        weights, writeBetas("id,=1+1,007,a#b", "cg00000001,0.1,0.2,0.3"), "", 0.1, 0.2, 0.3);
    assertThat(readTsv(tempDirectory.resolve("scores.tsv")).getStrings("sample"))
        .containsExactly("'=1+1", "007", "\"a#b\"");
  }

  @Test
  void readsVersion1WeightsFile() {
    assertScores(
        resolveFixture("weights-v1.tsv"),
        writeBetas("id,a", "cg00000001,0.5"),
        "",
        -1.5 + 9 * 0.5 - 0.25);
  }

  @Test
  void readsPublishedPhenoAgeWeights() throws IOException {
    Path weights = resolvePublicData("weights/phenoage2018_s002.csv");
    List<String> matrixLines = new ArrayList<>(List.of("probe,S1"));
    double expectedScore = 60.664;
    for (String line : Files.readAllLines(weights)) {
      String[] cells = line.split(",", -1);
      if (cells[0].startsWith("cg")) {
        double beta = matrixLines.size() % 8 / 8.0;
        matrixLines.add(cells[0] + "," + beta);
        expectedScore += Double.parseDouble(cells[cells.length - 4]) * beta;
      }
    }
    assertThat(matrixLines).hasSize(514);
    assertScores(weights, writeBetas(matrixLines.toArray(String[]::new)), "", expectedScore);
  }
}
