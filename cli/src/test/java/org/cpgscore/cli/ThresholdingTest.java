package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TestFiles.resolvePublicData;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThresholdingTest {
  @TempDir Path tempDirectory;

  private void runThresholding(Path ewas, Path betas, String options) {
    runExpectingSuccess(
        "run --sumstats",
        ewas,
        "--methylation",
        betas,
        "--force --out",
        tempDirectory.resolve("out"),
        options);
  }

  private TsvTable readOutput(String fileName) {
    return readTsv(tempDirectory.resolve("out").resolve(fileName));
  }

  private Path writeEwas(String... lines) {
    return writeLines(tempDirectory, "ewas.csv", lines);
  }

  private Path writeThreeProbeMatrix() {
    return writeLines(
        tempDirectory,
        "betas.csv",
        "id,a,b,c",
        "cg00000001,0.1,0.2,0.4",
        "cg00000002,0.5,0.3,0.2",
        "cg00000003,0.7,0.7,0.9");
  }

  @Test
  void scoresMatchRAtEveryThreshold() {
    Path regions = resolveFixture("thresholding/regions.tsv");
    runThresholding(
        resolveFixture("thresholding/ewas.tsv"),
        resolveFixture("thresholding/betas.tsv"),
        "--methods t,pt,pt-comeback --manifest " + regions + " --regions " + regions);
    TsvTable expected = readTsv(resolveFixture("thresholding/expected.tsv"));
    TsvTable actual = readOutput("threshold_scores.tsv");
    assertThat(actual.header()).hasSizeGreaterThan(40).isEqualTo(expected.header());
    for (String column : expected.header().subList(1, expected.header().size())) {
      double[] expectedScores = expected.getDoubles(column);
      assertThat(actual.getDoubles(column))
          .as(column)
          .containsExactly(expectedScores, within(1e-5 * Statistics.sd(expectedScores)));
    }
  }

  @Test
  void ranksUnderflowingZeroAndCensoredPValues() {
    Path ewas =
        writeEwas(
            "cpg,beta,p", "cg00000001,0.1,5e-1200", "cg00000002,-0.2,0", "cg00000003,0.3,<1E-16");
    runThresholding(ewas, writeThreeProbeMatrix(), "--methods t");
    TsvTable thresholds = readOutput("thresholds.tsv");
    assertThat(thresholds.getStrings("threshold")).containsExactly("5e-2", "5e-17", "5e-1200");
    assertThat(thresholds.getStrings("n_probes")).containsExactly("3", "2", "1");
  }

  @Test
  void usesGenomeWideThresholdWithoutTrait() {
    Path ewas =
        writeEwas(
            "cpg,beta,p", "cg00000001,0.1,9e-8", "cg00000002,-0.2,2e-7", "cg00000003,0.3,1e-30");
    runThresholding(ewas, writeThreeProbeMatrix(), "--methods t");
    assertThat(readOutput("weights.tsv").getDoubles("weight")).containsExactly(0.1, 0.3);
    assertThat(readOutput("scores.tsv").getDoubles("score"))
        .containsExactly(new double[] {0.22, 0.23, 0.31}, within(1e-7));
  }

  @Test
  void usesSmallestThresholdWhenNoProbeIsGenomeWideSignificant() {
    Path ewas =
        writeEwas(
            "cpg,beta,p", "cg00000001,0.1,0.01", "cg00000002,-0.2,0.0001", "cg00000003,0.3,0.5");
    runThresholding(ewas, writeThreeProbeMatrix(), "--methods t");
    assertThat(readOutput("weights.tsv").getStrings("probe")).containsExactly("cg00000002");
  }

  @Test
  void appliesSpecifiedThresholdAndZScoreWeights() {
    Path ewas =
        writeEwas(
            "cpg,beta,se",
            "cg00000001,0.100,0.020",
            "cg00000002,-0.201,0.101",
            "cg00000003,0.300,0.100");
    runThresholding(ewas, writeThreeProbeMatrix(), "--methods t --thresholds 0.01 --weight z");
    assertThat(readOutput("weights.tsv").getDoubles("weight"))
        .containsExactly(new double[] {5, 3}, within(1e-9));
  }

  @Test
  void weightsByCorrelationOverSdWhenEffectScaleDiffers() {
    Random random = new Random(3);
    List<String> ewasLines = new ArrayList<>(List.of("probe,logFC,se,n"));
    List<String> matrixLines = new ArrayList<>(List.of("probe,a,b,c"));
    for (int i = 10; i < 70; i++) {
      ewasLines.add(
          "cg000000%d,%s,%s,402"
              .formatted(
                  i, i == 20 ? 0.75 : 0.001, i == 20 ? 0.05 : 0.05 + 0.01 * random.nextDouble()));
      double mean = i % 2 == 0 ? 0.36 : 0.64;
      matrixLines.add("cg000000%d,%s,%s,%s".formatted(i, mean - i / 200.0, mean, mean + i / 200.0));
    }
    Path ewas = writeEwas(ewasLines.toArray(String[]::new));
    Path betas = writeLines(tempDirectory, "betas.csv", matrixLines.toArray(String[]::new));
    runThresholding(ewas, betas, "--methods t");
    // z = 15, so r = 15 / √(400 + 225) = 0.6, and the SD is 0.1.
    assertThat(readOutput("weights.tsv").getOnlyDouble("weight")).isCloseTo(6, within(1e-5));
    runThresholding(ewas, betas, "--methods t --effects given");
    assertThat(readOutput("weights.tsv").getOnlyDouble("weight")).isEqualTo(0.75);
  }

  @Test
  void publishedSmokingEwasPredictsSmokingInBloodCohort() {
    runThresholding(
        resolvePublicData("sumstats/joehanes2016_current_vs_never_suppl2.csv"),
        resolvePublicData("cohorts/blood_ra/betas.tsv.gz"),
        "--methods t,pt --trait smoking_current --n 9389 --pheno "
            + resolvePublicData("cohorts/blood_ra/pheno.tsv"));
    assertThat(readOutput("metrics.tsv").filterRows("method", "pt").getOnlyDouble("r2"))
        .isBetween(0.35, 0.45);
  }
}
