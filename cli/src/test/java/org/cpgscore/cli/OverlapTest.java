package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.DiscoveryFixtures.resolveTable;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlapTest {
  @TempDir Path tempDirectory;

  private Object[] buildCommand(Path sumstats, Path matrix) {
    return new Object[] {
      "run --methods t --sumstats",
      sumstats,
      "--methylation",
      matrix,
      "--out",
      tempDirectory.resolve("run")
    };
  }

  private void assertFingerprintRejects(Path sumstats, Path matrix) {
    assertThat(runExpectingError(buildCommand(sumstats, matrix)))
        .contains(
            sumstats.getFileName().toString(),
            matrix.getFileName().toString(),
            "fingerprint",
            "overlap");
    assertThat(tempDirectory.resolve("run")).doesNotExist();
  }

  private Path resolveMatrix(int cohortNumber) {
    return tempDirectory.resolve("study/cohort" + cohortNumber + "/betas.cpgm");
  }

  private Path runEwas(int cohortNumber) {
    Path matrix = resolveMatrix(cohortNumber);
    Path outputFile = tempDirectory.resolve("ewas" + cohortNumber + ".tsv");
    runExpectingSuccess(
        "ewas --trait trait --m-values --methylation",
        matrix,
        "--pheno",
        matrix.resolveSibling("pheno.tsv"),
        "--out",
        outputFile);
    return outputFile;
  }

  @Test
  void matchesVersion1Fingerprint() {
    assertFingerprintRejects(resolveTable("ewas-v1"), resolveTable("complete"));
  }

  @Test
  void fingerprintOmitsSampleIdsAndIsPreservedByMetaConvertAndRowFiltering() {
    runExpectingSuccess(
        "simulate cohort --people 40,40,40 --probes 1500 --format cpgm --out",
        tempDirectory.resolve("study"));
    Path metaAnalysis = tempDirectory.resolve("meta.tsv");
    runExpectingSuccess("meta --sumstats", runEwas(1), runEwas(2), "--out", metaAnalysis);
    assertThat(metaAnalysis).content().doesNotContain("C1_0", "C2_0");
    assertFingerprintRejects(metaAnalysis, resolveMatrix(1));

    Path converted = tempDirectory.resolve("converted.tsv");
    runExpectingSuccess("convert --sumstats", metaAnalysis, "--out", converted);
    assertFingerprintRejects(converted, resolveMatrix(2));

    Path topHits =
        readTsv(metaAnalysis)
            .transformRows(rows -> rows.limit(20))
            .writeTsv(tempDirectory.resolve("hits.tsv"));
    assertFingerprintRejects(topHits, resolveMatrix(2));

    runExpectingSuccess(buildCommand(metaAnalysis, resolveMatrix(3)));
  }
}
