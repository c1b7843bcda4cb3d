package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/tutorial-consortium.md. */
class TutorialTest {
  @TempDir Path tempDirectory;

  @Test
  void commandsBuildScoreThatPredictsThirdCohort() throws IOException {
    String markdown = DocumentationPages.readPage("docs/tutorial-consortium.md");
    List<Object[]> commands =
        DocumentationPages.extractCommands(markdown, "consortium.*", tempDirectory);
    assertThat(commands.stream().map(command -> command[0]))
        .containsSubsequence("simulate", "cells", "ewas", "meta", "run");
    commands.forEach(Cli::runExpectingSuccess);
    Path studyDirectory = tempDirectory.resolve("consortium");
    double correlation =
        Statistics.correlation(
            readTsv(studyDirectory.resolve("results/scores.tsv")).getDoubles("score"),
            readTsv(studyDirectory.resolve("cohort3/pheno.tsv")).getDoubles("trait"));
    assertThat(correlation * correlation).isBetween(0.25, 0.5);
    assertThat(
            runExpectingError(
                "run --sumstats",
                studyDirectory.resolve("meta.tsv"),
                "--methylation",
                studyDirectory.resolve("cohort2/betas.tsv"),
                "--out",
                studyDirectory.resolve("rejected")))
        .contains("meta.tsv", "betas.tsv", "fingerprint", "overlap");
  }
}
