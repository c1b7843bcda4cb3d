package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.concatArguments;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateBlocksTest {
  private static final String SHORT_CHAIN_OPTIONS = "--chains 4 --burn-in 20 --sweeps 20";

  @TempDir Path tempDirectory;

  /** Returns a {@code simulate blocks} command that reads {@code files} instead of simulating. */
  private Object[] buildCommand(SyntheticStudyWriter files, Object... extraArguments) {
    Object[] command = {
      "simulate blocks --sumstats",
      files.getSumstatsPath(),
      "--methylation",
      files.getMethylationPath(),
      "--pheno",
      files.getPhenotypesPath(),
      "--trait trait --manifest",
      files.getManifestPath(),
      SHORT_CHAIN_OPTIONS,
      "--out",
      tempDirectory.resolve("out")
    };
    return concatArguments(command, extraArguments);
  }

  private TsvTable readOutput(String fileName) {
    return readTsv(tempDirectory.resolve("out").resolve(fileName));
  }

  @Test
  void syntheticStudyHasModelsOfSandas2025AndMatchesRun() {
    runExpectingSuccess(
        "simulate blocks --probes 600 --people 300 --train 600 --causal 5 --variance 0.6",
        SHORT_CHAIN_OPTIONS,
        "--out",
        tempDirectory.resolve("out"));
    TsvTable models = readOutput("models.tsv");
    assertThat(models.getStrings("model"))
        .hasSize(21)
        .startsWith("pt-comeback", "pt-comeback-in-sample", "comeback", "comeback-no-singletons")
        .contains("window-5kb", "window-1Mb", "tads", "random-10");
    assertThat(Arrays.stream(models.getDoubles("aic")).skip(11).distinct()).hasSize(10);
    assertThat(readOutput("blocks.tsv").getDoubles("min")).startsWith(1, 2);
    TsvTable tadModel = models.filterRows("model", "tads");
    assertThat(tadModel.getOnlyDouble("gain"))
        .isCloseTo(tadModel.getOnlyDouble("r2") - models.getDoubles("r2")[0], within(1e-12))
        .isBetween(tadModel.getOnlyDouble("gain_low"), tadModel.getOnlyDouble("gain_high"));

    Path inputDirectory = tempDirectory.resolve("out/input");
    runExpectingSuccess(
        "run --sumstats",
        inputDirectory.resolve("ewas.tsv"),
        "--methylation",
        inputDirectory.resolve("betas.cpgm"),
        "--pheno",
        inputDirectory.resolve("pheno.tsv"),
        "--trait case --manifest",
        inputDirectory.resolve("manifest.tsv"),
        "--blocks",
        inputDirectory.resolve("domains.tsv"),
        "--methods ldpred2-auto --permutations 0",
        SHORT_CHAIN_OPTIONS,
        "--out",
        tempDirectory.resolve("run"));
    TsvTable runMetrics =
        readTsv(tempDirectory.resolve("run/metrics.tsv")).filterRows("method", "ldpred2-auto");
    assertThat(tadModel.getOnlyDouble("r2_nagelkerke"))
        .isGreaterThan(0.1)
        .isEqualTo(runMetrics.getOnlyDouble("r2_nagelkerke"));
    assertThat(tadModel.getOnlyDouble("aic")).isEqualTo(runMetrics.getOnlyDouble("aic"));
  }

  @Test
  void blockSizesExcludeProbesOutsideEveryTad() {
    SyntheticStudyWriter files = StudyFixture.writeStudy(tempDirectory, 3).files();
    double[] positions = readTsv(files.getManifestPath()).filterRows("chr", "1").getDoubles("pos");
    Path bedFile =
        writeLines(
            tempDirectory,
            "tads.bed",
            "chr1\t0\t" + (int) positions[9],
            "chr1\t" + (int) positions[9] + "\t" + (int) positions[10],
            "chr1\t" + (int) positions[10] + "\t" + (int) positions[50],
            "chr9\t0\t100");
    runExpectingSuccess(buildCommand(files, "--kinds bed --blocks", bedFile));
    assertThat(readOutput("blocks.tsv").rows())
        .containsExactly(
            List.of(
                "tads",
                "3",
                "1.0",
                "5.5",
                "10.0",
                "17.0",
                "25.0",
                "40.0",
                "" + 50 / 1200.0,
                "1149"));
    TsvTable models = readOutput("models.tsv");
    assertThat(models.getStrings("model")).containsExactly("pt", "pt-in-sample", "tads");
    assertThat(models.getStrings("aic")).containsOnly("NA");
  }

  @Test
  void rejectsMixedOptionsForUserDataAndSyntheticData() {
    Path file = writeLines(tempDirectory, "any.tsv", "probe");
    Path outputDirectory = tempDirectory.resolve("out");
    assertThat(runExpectingError("simulate blocks --sumstats", file, "--out", outputDirectory))
        .contains("--sumstats", "--methylation", "neither");
    assertThat(runExpectingError("simulate blocks --trait x --out", outputDirectory))
        .contains("--trait", "--sumstats", "--methylation");
    assertThat(
            runExpectingError(
                "simulate blocks --people 90 --sumstats",
                file,
                "--methylation",
                file,
                "--out",
                outputDirectory))
        .contains("--people")
        .containsPattern("generated|synthetic");
    assertThat(runExpectingError("simulate blocks --blocks", file, "--out", outputDirectory))
        .contains("--blocks", "--manifest");
    assertThat(outputDirectory).doesNotExist();
  }

  @Test
  void warnsOfSampleOverlapBetweenEwasAndTestCohort() {
    StudyFixture fixture = StudyFixture.writeStudy(tempDirectory, 3);
    try (ExecutionContext context = ExecutionContext.create()) {
      SummaryStatisticsWriter.writeStatistics(
          SyntheticStudy.runEwas(
              fixture.generator().simulateCohort("S", 120, 40, 40), context.executor()),
          fixture.files().getSumstatsPath());
    }
    Cli.Result result =
        runExpectingSuccess(buildCommand(fixture.files(), "--kinds window --windows 20kb"));
    assertThat(result.stderr()).containsPattern("Warning: .*overlap inflates");
    assertThat(tempDirectory.resolve("out/report.html")).content().contains("overlap inflates");
  }
}
