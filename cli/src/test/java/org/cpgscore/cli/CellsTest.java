package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.DiscoveryFixtures.readTable;
import static org.cpgscore.cli.DiscoveryFixtures.resolveTable;
import static org.cpgscore.cli.NumericAssertions.assertAllClose;
import static org.cpgscore.cli.NumericAssertions.assertLeadingRowsClose;
import static org.cpgscore.cli.TestFiles.resolvePublicData;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CellsTest {
  @TempDir Path tempDirectory;

  private Object[] buildCommand(Path matrix, Path reference, String method) {
    return new Object[] {
      "cells --force --methylation",
      matrix,
      "--cell-reference",
      reference,
      "--method",
      method,
      "--out",
      tempDirectory.resolve("cells.tsv")
    };
  }

  private TsvTable readFractions() {
    return readTsv(tempDirectory.resolve("cells.tsv"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rpc", "cp"})
  void fractionsMatchR(String method) {
    runExpectingSuccess(buildCommand(resolveTable("mixed"), resolveTable("pure"), method));
    for (String cellType : List.of("A", "B", "C")) {
      assertAllClose(
          readFractions().getDoubles(cellType),
          readTable("expected-cells").getDoubles(method + "_" + cellType),
          1e-6,
          1);
    }
  }

  @Test
  void bloodFractionsMatchPublishedMethod() {
    Path matrix = resolvePublicData("cells/LiuDataSub.m.rda");
    runExpectingSuccess(
        buildCommand(matrix, resolvePublicData("cells/centDHSbloodDMC.m.rda"), "rpc"));
    assertLeadingRowsClose(
        readFractions(), readTsv(resolvePublicData("expected/LiuDataSub_RPC.tsv")), 1e-5);
    assertThat(
            runExpectingError(
                buildCommand(matrix, resolvePublicData("cells/cent12CT450k.m.rda"), "rpc")))
        .contains("cent12CT450k.m.rda", " 21 ", "600 probes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rpc", "cp"})
  void writesNaAndWarnsForSampleWithoutValues(String method) {
    Path matrix =
        readTable("mixed")
            .transformRows(rows ->
                rows.map(row -> Stream.concat(row.stream().limit(6), Stream.of("NA")).toList()))
            .writeTsv(tempDirectory.resolve("mixed.tsv"));
    assertThat(runExpectingSuccess(buildCommand(matrix, resolveTable("pure"), method)).stderr())
        .contains("\"M6\"");
    assertThat(readFractions().rows().getLast()).containsExactly("M6", "NA", "NA", "NA");
  }

  @Test
  void fractionsAreUsableAsEwasCovariates() {
    runExpectingSuccess(
        "simulate cohort --people 60 --probes 600 --out", tempDirectory.resolve("study"));
    Path cohortDirectory = tempDirectory.resolve("study/cohort1");
    Path betas = cohortDirectory.resolve("betas.tsv");
    runExpectingSuccess(
        buildCommand(betas, tempDirectory.resolve("study/cell-reference.tsv"), "rpc"));
    assertLeadingRowsClose(
        readFractions(), readTsv(cohortDirectory.resolve("true-cells.tsv")), 0.05);

    Path fractions = tempDirectory.resolve("cells.tsv");
    String ewasCommand =
        "ewas --trait trait --methylation "
            + betas
            + " --pheno "
            + cohortDirectory.resolve("pheno.tsv");
    Path cellsEwas = tempDirectory.resolve("with-cells.tsv");
    Path covariatesEwas = tempDirectory.resolve("with-covariates.tsv");
    runExpectingSuccess(ewasCommand, "--cells", fractions, "--out", cellsEwas);
    runExpectingSuccess(
        ewasCommand + "," + fractions, "--covariates B,NK,CD4T,CD8T,Mono --out", covariatesEwas);
    assertLeadingRowsClose(readTsv(cellsEwas), readTsv(covariatesEwas), 1e-8);
    assertThat(
            runExpectingError(
                ewasCommand + "," + fractions,
                "--covariates B,NK,CD4T,CD8T,Mono,Neutro --out",
                tempDirectory.resolve("rejected.tsv")))
        .contains("\"Neutro\"", "confounded", "\"B\"", "\"NK\"");
  }
}
