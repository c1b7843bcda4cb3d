package org.cpgscore.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandaloneClusterTest {
  @Test
  void matchesLocalOutputAfterExecutorLoss(@TempDir Path directory) throws Exception {
    SyntheticStudyWriter files = SparkFixtures.writeStudy(directory);
    List<String> arguments =
        SparkFixtures.toArguments(
            "run --sumstats",
            files.getSumstatsPath(),
            "--methylation",
            files.getMethylationPath(),
            "--manifest",
            files.getManifestPath(),
            "--genome",
            files.getGenomePath(),
            "--pheno",
            files.getPhenotypesPath(),
            "--trait trait --group ancestry --out");
    Path log = directory.resolve("driver.log");
    try (StandaloneCluster cluster = new StandaloneCluster(directory)) {
      Process driver =
          cluster.submitApplication(
              log, SparkFixtures.toArguments(arguments, directory.resolve("spark")));
      SparkFixtures.runCommand(Optional.empty(), 0, arguments, directory.resolve("local"));
      StandaloneCluster.waitForLogText(driver, log, "Job 4 finished");
      assertThat(cluster.listExecutors()).hasSize(2);
      ProcessHandle executor = cluster.listExecutors().getFirst();
      // Suspend the executor first, so that it has a running task when it is killed.
      new ProcessBuilder("sh", "-c", "kill -STOP " + executor.pid()).start().waitFor();
      for (long size = -1; size != (size = Files.size(log)); ) {
        Thread.sleep(4000);
      }
      executor.destroyForcibly();

      assertThat(driver.waitFor(5, TimeUnit.MINUTES)).isTrue();
      assertThat(driver.exitValue()).as(Files.readString(log)).isZero();
      // A task ID that ends in ".1" is the second attempt.
      assertThat(Files.readString(log))
          .contains("Lost executor")
          .containsPattern("Finished task \\d+\\.1 in stage");
      assertThat(cluster.getScratchDirectory()).isEmptyDirectory();
    }
    SparkFixtures.assertSameFiles(directory.resolve("spark"), directory.resolve("local"));
    assertThat(directory.resolve("spark/weights").toFile().list())
        .contains("pt-comeback.tsv", "ldpred2-auto.tsv", "lasso.tsv", "factor.tsv");
  }
}
