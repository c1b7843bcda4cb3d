package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.concatArguments;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares out-of-core with in-memory results. The matrix is 7 MB, and the minimum {@code --memory}
 * leaves 6 MB for it.
 */
class LargerThanMemoryTest {
  @TempDir static Path tempDirectory;
  private static SyntheticStudyWriter files;
  private static Path cpgmFile;

  @BeforeAll
  static void writeStudy() {
    files = new SyntheticStudyWriter(tempDirectory);
    SyntheticStudy study =
        new SyntheticStudy(
            ProbeLayout.generate(9000, 1), new SyntheticStudy.Architecture.Causal(10, 0.6), 1);
    try (ExecutionContext context = ExecutionContext.create()) {
      files.writeStudy(study, 300, new int[] {200}, context);
    }
    cpgmFile = tempDirectory.resolve("betas.cpgm");
    runExpectingSuccess("convert --methylation", files.getMethylationPath(), "--out", cpgmFile);
  }

  @Test
  void runMatchesInMemoryScores() throws IOException {
    assertOutOfCoreMatchesInMemory(
        "run",
        "/scores.tsv",
        "--methods pt,factor --sumstats",
        files.getSumstatsPath(),
        "--manifest",
        files.getManifestPath());
  }

  @Test
  void ewasAndRegionsMatchInMemoryOutput() throws IOException {
    assertOutOfCoreMatchesInMemory("ewas", "", "--trait trait --pheno", files.getPhenotypesPath());
    assertOutOfCoreMatchesInMemory(
        "regions", "", "--by window --manifest", files.getManifestPath());
  }

  @Test
  void forceDeletesStalePlotAndPreservesUserFile() {
    Object[] command = {
      "ewas --force --trait trait --pheno",
      files.getPhenotypesPath(),
      "--methylation",
      cpgmFile,
      "--out",
      tempDirectory.resolve("rerun.tsv")
    };
    runExpectingSuccess(concatArguments(command, "--manifest", files.getManifestPath()));
    Path userFile = writeLines(tempDirectory, "rerun.user.svg", "<svg/>");
    Path manhattanPlot = tempDirectory.resolve("rerun.manhattan.svg");
    assertThat(manhattanPlot).exists();
    runExpectingSuccess(command);
    assertThat(manhattanPlot).doesNotExist();
    assertThat(userFile).exists();
  }

  /** Compares the files whose path is the value of {@code --out} plus {@code resultSuffix}. */
  private static void assertOutOfCoreMatchesInMemory(
      String subcommand, String resultSuffix, Object... options) throws IOException {
    Path scratchDirectory = Files.createTempDirectory(tempDirectory, "scratch");
    Path expected = tempDirectory.resolve(subcommand + "-memory.tsv");
    Object[] command = concatArguments(new Object[] {subcommand}, options);
    runExpectingSuccess(concatArguments(command, "--methylation", cpgmFile, "--out", expected));
    for (Path matrix : List.of(cpgmFile, files.getMethylationPath())) {
      Path actual = tempDirectory.resolve(subcommand + "-" + matrix.getFileName() + ".tsv");
      runExpectingSuccess(
          concatArguments(
              command,
              "--methylation",
              matrix,
              "--out",
              actual,
              "--memory 16m --tmp",
              scratchDirectory));
      assertThat(Path.of(actual + resultSuffix))
          .hasSameTextualContentAs(Path.of(expected + resultSuffix));
    }
    assertThat(scratchDirectory).isEmptyDirectory();
  }
}
