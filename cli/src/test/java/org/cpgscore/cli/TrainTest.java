package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainTest {
  private static final Path PHENOTYPES = resolveFixture("train/pheno.tsv");
  private static final TsvTable GLMNET_COEFFICIENTS = readTsv(resolveFixture("train/expected.tsv"));

  @TempDir Path tempDirectory;

  private Object[] buildCommand(Path phenotypes, String options) {
    return new Object[] {
      "train --methylation",
      resolveFixture("train/betas.tsv.gz"),
      "--pheno",
      phenotypes,
      "--force --out",
      tempDirectory.resolve("out"),
      options
    };
  }

  private TsvTable readOutput(String fileName) {
    return readTsv(tempDirectory.resolve("out").resolve(fileName));
  }

  /** Writes a copy of the phenotypes with the first sample's traits, y and ill, replaced. */
  private Path writePhenotypesWithFirstSample(String continuousValue, String binaryValue)
      throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(PHENOTYPES));
    lines.set(
        1,
        lines
            .get(1)
            .replaceFirst("\t[^\t]*\t[^\t]*$", "\t" + continuousValue + "\t" + binaryValue));
    return Files.write(tempDirectory.resolve("modified.tsv"), lines);
  }

  /** Returns the column names of the glmnet fits, each "trait alpha lambda hasCovariates". */
  static Stream<String> listGlmnetFits() {
    return GLMNET_COEFFICIENTS.header().stream().skip(1);
  }

  @ParameterizedTest
  @MethodSource("listGlmnetFits")
  void coefficientsMatchGlmnet(String fitName) {
    String[] settings = fitName.split(" ");
    String options =
        "--folds 3 --trait %s --alpha %s --lambda %s"
            .formatted(settings[0], settings[1], settings[2]);
    runExpectingSuccess(
        buildCommand(
            PHENOTYPES, settings[3].equals("TRUE") ? options + " --covariates age,site" : options));
    double[] expected = GLMNET_COEFFICIENTS.getDoubles(fitName);
    List<String> terms = GLMNET_COEFFICIENTS.getStrings("probe");
    double[] actual = new double[expected.length];
    TsvTable weights = readOutput("weights.tsv");
    for (List<String> row : weights.rows()) {
      actual[terms.indexOf(row.getFirst())] = Double.parseDouble(row.get(1));
    }
    String interceptLine =
        weights.comments().stream()
            .filter(line -> line.startsWith("#intercept="))
            .findFirst()
            .orElseThrow();
    actual[0] = Double.parseDouble(interceptLine.split("=")[1]);
    double maxAbsoluteWeight = Arrays.stream(expected).skip(1).map(Math::abs).max().orElseThrow();
    assertThat(weights.rows()).hasSizeGreaterThan(10);
    assertThat(actual).containsExactly(expected, within(1e-3 * maxAbsoluteWeight));
  }

  @ParameterizedTest
  @ValueSource(strings = {"y", "ill"})
  void outOfFoldScorePredictsTraitWithoutLeakage(String trait) throws IOException {
    String options = "--folds 5 --covariates age --trait " + trait;
    runExpectingSuccess(buildCommand(writePhenotypesWithFirstSample("50", "0"), options));
    double[] originalScores = readOutput("scores.tsv").getDoubles("score");
    assertThat(readOutput("metrics.tsv").filterRows("method", "score").getOnlyDouble("r2"))
        .isBetween(trait.equals("y") ? 0.1 : 0.03, 0.85);
    TsvTable lambdaPath = readOutput("path.tsv");
    assertThat(lambdaPath.filterRows("chosen", "TRUE").getOnlyDouble("deviance"))
        .isEqualTo(Arrays.stream(lambdaPath.getDoubles("deviance")).min().orElseThrow());
    assertThat(tempDirectory.resolve("out/report.html")).content().contains("cross-validation");

    runExpectingSuccess(buildCommand(writePhenotypesWithFirstSample("220", "1"), options));
    double[] modifiedScores = readOutput("scores.tsv").getDoubles("score");
    assertThat(modifiedScores[0]).isCloseTo(originalScores[0], within(1e-9));
    assertThat(modifiedScores).isNotEqualTo(originalScores);
  }

  @Test
  void scoresSampleWithMissingTraitAndSelectsFewerProbesWithOneSeRule() throws IOException {
    Path phenotypes = writePhenotypesWithFirstSample("NA", "NA");
    runExpectingSuccess(buildCommand(phenotypes, "--trait y --folds 5"));
    int defaultProbeCount = readOutput("weights.tsv").rows().size();
    assertThat(readOutput("scores.tsv").getDoubles("score")[0]).isBetween(60.0, 200.0);
    runExpectingSuccess(buildCommand(phenotypes, "--trait y --folds 5 --one-se"));
    assertThat(readOutput("weights.tsv").rows()).hasSizeLessThan(defaultProbeCount);
  }

  @Test
  void warnsWhenProbesDoNotPredictTrait() {
    assertThat(runExpectingSuccess(buildCommand(PHENOTYPES, "--trait age --folds 5")).stderr())
        .containsPattern("Warning: .*\"age\".*no better");
  }

  @Test
  void rejectsLambdaThatSelectsNoProbe() {
    assertThat(runExpectingError(buildCommand(PHENOTYPES, "--trait y --lambda 1000")))
        .contains("smaller", "--lambda");
  }
}
