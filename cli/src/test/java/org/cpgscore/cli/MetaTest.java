package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.DiscoveryFixtures.readTable;
import static org.cpgscore.cli.DiscoveryFixtures.resolveTable;
import static org.cpgscore.cli.NumericAssertions.assertAllClose;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetaTest {
  private static final String STUDY_FILES =
      resolveTable("study1") + "," + resolveTable("study2") + "," + resolveTable("study3");

  @TempDir Path tempDirectory;

  /** Returns a {@code meta} command; {@code arguments} starts with the value of --sumstats. */
  private Object[] buildCommand(String arguments) {
    return new Object[] {
      "meta --force --out", tempDirectory.resolve("meta.tsv"), "--sumstats " + arguments
    };
  }

  /** Runs the meta-analysis and returns its results sorted by probe ID. */
  private TsvTable runMetaAnalysis(String arguments) {
    runExpectingSuccess(buildCommand(arguments));
    return readTsv(tempDirectory.resolve("meta.tsv"))
        .transformRows(rows -> rows.sorted(Comparator.comparing(List::getFirst)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "random"})
  void modelMatchesMetafor(String model) {
    TsvTable expected = readTable("expected-meta");
    TsvTable actual = runMetaAnalysis(STUDY_FILES + " --model " + model);
    for (String column : List.of("probe", "studies", "n")) {
      assertThat(actual.getStrings(column)).isEqualTo(expected.getStrings(column));
    }
    for (String column : List.of("beta", "se", "p")) {
      assertAllClose(
          actual.getDoubles(column), expected.getDoubles(model + "_" + column), 1e-7, 1e-9);
    }
    for (String column : List.of("q", "het_p", "i2", "tau2")) {
      for (String studyCount : List.of("2", "3")) {
        assertAllClose(
            actual.filterRows("studies", studyCount).getDoubles(column),
            expected.filterRows("studies", studyCount).getDoubles(column),
            1e-7,
            1e-9);
      }
    }
  }

  @Test
  void combinesZScoresWhenFileHasNoEffects() {
    Path zScores =
        new TsvTable(List.of(), List.of("CpG", "Zscore", "N"), readTable("study3").rows())
            .transformRows(rows ->
                rows.map(row ->
                    List.of(
                        row.get(0),
                        "" + Double.parseDouble(row.get(1)) / Double.parseDouble(row.get(2)),
                        row.get(3))))
            .writeTsv(tempDirectory.resolve("z.tsv"));
    String files = resolveTable("study1") + " " + resolveTable("study2") + " " + zScores;
    TsvTable actual = runMetaAnalysis(files);
    assertAllClose(
        actual.getDoubles("z"), readTable("expected-meta").getDoubles("stouffer"), 1e-7, 1);
    assertThat(actual.getStrings("beta")).containsOnly("NA");
    assertThat(runExpectingError(buildCommand(files + " --model fixed")))
        .contains("z.tsv", "no effect", "--model");
  }

  @Test
  void appliesSampleSizesAndMinStudyCount() {
    TsvTable actual = runMetaAnalysis(STUDY_FILES + " --n 10,20,40 --min-studies 3");
    assertThat(actual.getStrings("probe"))
        .isEqualTo(readTable("expected-meta").filterRows("studies", "3").getStrings("probe"));
    assertThat(actual.getStrings("n")).containsOnly("70");
    assertThat(runExpectingError(buildCommand(STUDY_FILES + " --n 10"))).contains("--n", "3 files");
  }

  @Test
  void rejectsEffectsInDifferentUnits() {
    Path percentages =
        readTable("study1")
            .transformRows(
                rows -> rows.map(row -> List.of(row.get(0), "0.5", row.get(2) + "e2", row.get(3))))
            .writeTsv(tempDirectory.resolve("percent.tsv"));
    assertThat(runExpectingError(buildCommand(resolveTable("study1") + "," + percentages)))
        .contains("study1.tsv", "percent.tsv", "units", "100-fold");
  }

  @Test
  void combinesOnlyProbesInEveryTopHitListAndPrintsHeterogeneity() {
    Path topHits =
        TestFiles.writeLines(tempDirectory, "top.csv", "cpg,beta,se", "cg00000001,0.5,0.1");
    Path complete =
        TestFiles.writeLines(
            tempDirectory, "all.csv", "cpg,beta,se", "cg00000001,0,0.1", "cg00000002,-0.3,0.1");
    String files = topHits + "," + complete;
    // Q = 12.5 on one degree of freedom.
    assertThat(runExpectingSuccess(buildCommand(files)).stdout().replaceAll("\\s+", " "))
        .contains("Heterogeneity", "100.0% of the 1 probe", "is 92%");
    assertThat(readTsv(tempDirectory.resolve("meta.tsv")).getOnlyDouble("beta")).isEqualTo(0.25);
    assertThat(runMetaAnalysis(files + " --min-studies 1").rows()).hasSize(2);
  }

  @Test
  void rejectsOppositeCodingUnlessSignsAreSpecified() {
    Path first =
        TestFiles.writeLines(
            tempDirectory,
            "a.csv",
            "cpg,beta,se",
            "cg00000001,6,1",
            "cg00000002,-8,1",
            "cg00000003,7,1");
    Path second =
        TestFiles.writeLines(
            tempDirectory,
            "b.csv",
            "cpg,beta,se",
            "cg00000001,-8,1",
            "cg00000002,7,1",
            "cg00000003,-5,1");
    String files = first + "," + second;
    assertThat(runExpectingError(buildCommand(files))).contains("opposite", "--signs");
    assertThat(runMetaAnalysis(files + " --signs 1,-1").getDoubles("beta"))
        .containsExactly(7, -7.5, 6);
  }

  @Test
  void rejectsSingleFileAndDuplicateCohorts() {
    Path study = resolveTable("study1");
    assertThat(runExpectingError(buildCommand(study + "," + study)))
        .contains("study1.tsv", "same samples");
    assertThat(runExpectingError(buildCommand(study.toString())))
        .contains("--sumstats", "two or more");
    for (String trait : List.of("age", "proxy")) {
      runExpectingSuccess(
          "ewas --methylation",
          resolveTable("betas"),
          "--pheno",
          resolveTable("pheno"),
          "--trait",
          trait,
          "--out",
          tempDirectory.resolve(trait + ".tsv"));
    }
    assertThat(
            runExpectingError(
                buildCommand(
                    tempDirectory.resolve("age.tsv") + "," + tempDirectory.resolve("proxy.tsv"))))
        .contains("age.tsv", "proxy.tsv", "same samples");
  }
}
