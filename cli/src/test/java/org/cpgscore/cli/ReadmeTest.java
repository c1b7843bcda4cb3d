package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of README.md on synthetic files with the documented names and formats. */
class ReadmeTest {
  @TempDir Path tempDirectory;

  /** Copies {@code tsvFile} as CSV, with the column "trait" renamed to "smoking". */
  private void copyAsCsv(Path tsvFile, String csvFileName) throws IOException {
    Files.writeString(
        tempDirectory.resolve(csvFileName),
        Files.readString(tsvFile).replace('\t', ',').replace("trait", "smoking"));
  }

  @Test
  void commandsBuildScoreThatPredictsIndependentCohort() throws IOException {
    StudyFixture fixture =
        StudyFixture.writeStudy(Files.createDirectory(tempDirectory.resolve("study")), 5);
    copyAsCsv(fixture.files().getSumstatsPath(), "ewas.csv");
    copyAsCsv(fixture.files().getPhenotypesPath(), "pheno.csv");
    RdsWriter.writeMatrix(
        fixture.generator().simulateCohort("S", 120, 40, 40).betas(),
        tempDirectory.resolve("betas.rds"));
    SyntheticStudy.SimulatedCohort independentCohort = fixture.generator().simulateCohort("N", 200);
    RdsWriter.writeMatrix(independentCohort.betas(), tempDirectory.resolve("new.rds"));

    List<Object[]> commands =
        DocumentationPages.extractCommands(
            DocumentationPages.readPage("README.md"), "results|.*\\.[a-z]{3}", tempDirectory);
    assertThat(commands.stream().map(command -> command[0]))
        .containsExactly("demo", "run", "score");
    // demo is run with --out, because its default output directory would be in the source tree.
    assertThat(commands.getFirst()).hasSize(1);
    assertThat(runExpectingSuccess("demo --out", tempDirectory.resolve("demo")).stdout())
        .containsPattern("out.of.fold");
    TsvTable demoMetrics =
        readTsv(tempDirectory.resolve("demo/metrics.tsv")).filterRows("method", "score");
    assertThat(demoMetrics.filterRows("group", "all").getOnlyDouble("r2")).isBetween(0.2, 0.5);
    assertThat(tempDirectory.resolve("demo/run.json"))
        .content()
        .contains("\"sha256\"", "\"Probes used\": 10000");

    commands.stream().skip(1).forEach(Cli::runExpectingSuccess);
    assertThat(tempDirectory.resolve("results/report.html")).content().contains("smoking");
    assertThat(readTsv(tempDirectory.resolve("results/scores.tsv")).rows()).hasSize(200);
    double[] appliedScores = readTsv(tempDirectory.resolve("scores.tsv")).getDoubles("weights");
    assertThat(Statistics.correlation(appliedScores, independentCohort.trait())).isGreaterThan(0.5);
  }
}
