package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.concatArguments;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.DiscoveryFixtures.readTable;
import static org.cpgscore.cli.DiscoveryFixtures.resolveTable;
import static org.cpgscore.cli.NumericAssertions.assertAllClose;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PcaTest {
  @TempDir Path tempDirectory;

  /** Runs {@code pca} and returns the component scores. */
  private TsvTable runPca(Object... options) {
    Path outputFile = tempDirectory.resolve("pcs.tsv");
    Object[] command = {"pca --methylation", resolveTable("complete"), "--out", outputFile};
    runExpectingSuccess(concatArguments(command, options));
    return readTsv(outputFile);
  }

  private static void assertCloseUpToSign(double[] actual, double[] expected) {
    double sign = Math.signum(actual[0] * expected[0]);
    assertAllClose(Arrays.stream(actual).map(score -> sign * score).toArray(), expected, 1e-5, 1);
  }

  @Test
  void scoresVariancesAndAssociationsMatchR() {
    TsvTable scores = runPca("--pcs 4 --group plate --trait age --pheno", resolveTable("pheno"));
    assertThat(scores.header()).containsExactly("sample", "PC1", "PC2", "PC3", "PC4");
    for (String component : scores.header().subList(1, 5)) {
      assertCloseUpToSign(
          scores.getDoubles(component), readTable("expected-pca").getDoubles(component));
    }
    TsvTable expected = readTable("expected-pca-variance");
    TsvTable variances = readTsv(tempDirectory.resolve("pcs.variance.tsv"));
    for (String column : List.of("variance", "share")) {
      assertAllClose(variances.getDoubles(column), expected.getDoubles(column), 1e-5, 0);
    }
    TsvTable plateAssociations =
        readTsv(tempDirectory.resolve("pcs.associations.tsv")).filterRows("phenotype", "plate");
    assertAllClose(plateAssociations.getDoubles("r2"), expected.getDoubles("r2_plate"), 1e-5, 1);
    assertAllClose(plateAssociations.getDoubles("p"), expected.getDoubles("p_plate"), 1e-3, 0);
    assertThat(tempDirectory.resolve("pcs.by-plate.svg")).content().contains("PC1 (");
    assertThat(tempDirectory.resolve("pcs.by-age.svg")).exists();
  }

  @Test
  void standardisedScoresMatchR() {
    assertCloseUpToSign(
        runPca("--standardise").getDoubles("PC1"), readTable("expected-pca").getDoubles("scaled"));
  }

  @Test
  void defaultsToAllPhenotypesAndLimitsComponentCountToRank() {
    assertThat(runPca("--pcs 100 --pheno", resolveTable("pheno")).header()).endsWith("PC35");
    TsvTable associations = readTsv(tempDirectory.resolve("pcs.associations.tsv"));
    assertThat(associations.filterRows("component", "PC1").getStrings("phenotype"))
        .containsExactly("age", "sex", "date", "site", "plate", "proxy");
  }
}
