package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.DiscoveryFixtures.AGE_INDEX;
import static org.cpgscore.cli.DiscoveryFixtures.DATE_INDEX;
import static org.cpgscore.cli.DiscoveryFixtures.PLATE_INDEX;
import static org.cpgscore.cli.DiscoveryFixtures.readTable;
import static org.cpgscore.cli.DiscoveryFixtures.resolveTable;
import static org.cpgscore.cli.DiscoveryFixtures.writePhenotypesWithColumn;
import static org.cpgscore.cli.NumericAssertions.assertAllClose;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EwasTest {
  private static final int SAMPLE_COUNT = 36;
  private static final Path BETAS = resolveTable("betas");
  private static final Path PHENOTYPES = resolveTable("pheno");

  @TempDir Path tempDirectory;

  private Object[] buildCommand(Path matrix, Path phenotypes, String options) {
    return new Object[] {
      "ewas --force --methylation",
      matrix,
      "--pheno",
      phenotypes,
      "--out",
      tempDirectory.resolve("out/ewas.tsv"),
      options
    };
  }

  private TsvTable runEwas(Path matrix, Path phenotypes, String options) {
    runExpectingSuccess(buildCommand(matrix, phenotypes, options));
    return readTsv(tempDirectory.resolve("out/ewas.tsv"));
  }

  private void assertMatchesLimma(
      String model, String tableName, String options, double tolerance) {
    TsvTable actual = runEwas(resolveTable(tableName), PHENOTYPES, "--trait age " + options);
    TsvTable expected = readTable("expected-ewas").filterRows("model", model);
    assertThat(actual.header()).containsExactly("probe", "beta", "se", "z", "p", "n");
    assertThat(actual.getStrings("probe")).isEqualTo(expected.getStrings("probe"));
    assertThat(actual.getStrings("n")).isEqualTo(expected.getStrings("n"));
    assertAllClose(actual.getDoubles("beta"), expected.getDoubles("beta"), tolerance, 1e-3);
    assertAllClose(actual.getDoubles("z"), expected.getDoubles("t"), tolerance, 1);
    assertAllClose(
        Arrays.stream(actual.getDoubles("p")).map(Math::log).toArray(),
        expected.getDoubles("log_p"),
        tolerance,
        1);
  }

  @Test
  void leastSquaresMatchesLimma() {
    assertMatchesLimma("plain", "betas", "--covariates sex", 1e-4);
    assertMatchesLimma("m", "betas", "--covariates sex --m-values", 1e-4);
    assertMatchesLimma("pcs", "complete", "--covariates sex --pcs 3", 1e-4);
  }

  @Test
  void illConditionedDesignWithUnobservedLevelsMatchesLimma() {
    assertMatchesLimma(
        "awkward", "gaps", "--covariates sex,date,site,proxy --categorical plate", 1e-4);
  }

  @Test
  void robustRegressionMatchesLimma() {
    assertMatchesLimma(
        "robust", "betas", "--covariates sex,date --categorical plate --robust", 1e-3);
  }

  @Test
  void writesMetadataAndPlotsAndIsIndependentOfThreadCount() {
    Path manifest =
        new TsvTable(List.of(), List.of("probe", "chr", "pos"), readTsv(BETAS).rows())
            .transformRows(rows ->
                rows.map(row -> List.of(row.getFirst(), "1", "1" + row.getFirst().substring(6))))
            .writeTsv(tempDirectory.resolve("manifest.tsv"));
    String options = "--trait sex --case m --robust --manifest " + manifest + " --threads ";
    TsvTable singleThreaded = runEwas(BETAS, PHENOTYPES, options + 1);
    assertThat(runEwas(BETAS, PHENOTYPES, options + 3)).isEqualTo(singleThreaded);
    assertThat(singleThreaded.comments())
        .contains("#trait=sex", "#case=m")
        .anyMatch(line -> line.startsWith("#lambda="));
    assertThat(tempDirectory.resolve("out/ewas.qq.svg")).content().contains("<svg");
    assertThat(tempDirectory.resolve("out/ewas.manhattan.svg")).content().contains("<svg");
  }

  @Test
  void excludesSamplesWithMissingCovariate() {
    Path withMissingValue =
        writePhenotypesWithColumn(
            tempDirectory, "bmi", row -> row.getFirst().equals("S05") ? "NA" : row.get(DATE_INDEX));
    Path withoutSample =
        readTsv(PHENOTYPES)
            .transformRows(rows -> rows.filter(row -> !row.getFirst().equals("S05")))
            .writeTsv(tempDirectory.resolve("subset.tsv"));
    TsvTable actual =
        runEwas(resolveTable("complete"), withMissingValue, "--trait age --covariates bmi");
    TsvTable expected =
        runEwas(resolveTable("complete"), withoutSample, "--trait age --covariates date");
    assertThat(actual.getStrings("n")).containsOnly("35");
    assertThat(actual.rows()).isEqualTo(expected.rows());
  }

  @Test
  void excludesAndCountsConstantAndAllMissingProbes() {
    Stream<List<String>> untestableRows =
        Stream.of(createConstantRow("cg10000001", "0.5"), createConstantRow("cg10000002", "NA"));
    Path matrix =
        readTsv(BETAS)
            .transformRows(rows -> Stream.concat(rows, untestableRows))
            .writeTsv(tempDirectory.resolve("betas.tsv"));
    TsvTable expected = runEwas(BETAS, PHENOTYPES, "--trait age");
    assertThat(runExpectingSuccess(buildCommand(matrix, PHENOTYPES, "--trait age")).stderr())
        .containsPattern(" 2 probes.*constant");
    assertThat(readTsv(tempDirectory.resolve("out/ewas.tsv")).rows()).isEqualTo(expected.rows());
  }

  private static List<String> createConstantRow(String probeId, String value) {
    return Stream.concat(Stream.of(probeId), Stream.generate(() -> value).limit(SAMPLE_COUNT))
        .toList();
  }

  @Test
  void rejectsRankDeficientDesignAndNamesVariables() {
    Path phenotypes =
        writePhenotypesWithColumn(
            tempDirectory, "disease", row -> row.get(PLATE_INDEX).equals("2") ? "yes" : "no");
    assertThat(
            runExpectingError(
                buildCommand(
                    BETAS, phenotypes, "--trait disease --covariates age --categorical plate")))
        .contains("\"disease\"", "confounded", "\"plate=2\"")
        .doesNotContain("\"age\"", "plate=3", "plate=4");
    Path withMonths =
        writePhenotypesWithColumn(
            tempDirectory, "months", row -> "" + 12 * Double.parseDouble(row.get(AGE_INDEX)));
    assertThat(
            runExpectingError(
                buildCommand(BETAS, withMonths, "--trait date --covariates age,sex,months")))
        .contains("\"months\"", "confounded", "\"age\"")
        .doesNotContain("\"sex", "\"date\"");
    Path withConstant = writePhenotypesWithColumn(tempDirectory, "year", _ -> "2020");
    assertThat(
            runExpectingError(buildCommand(BETAS, withConstant, "--trait age --covariates year")))
        .contains("\"year\"", "constant");
    assertThat(
            runExpectingError(buildCommand(BETAS, phenotypes, "--trait age --covariates sample")))
        .contains("\"sample\"", "36 distinct");
    assertThat(runExpectingError(buildCommand(BETAS, phenotypes, "--trait age --covariates age")))
        .contains("\"age\"", "more than once");
    assertThat(runExpectingError(buildCommand(BETAS, phenotypes, "--trait age --pcs 34")))
        .contains("36 terms", "36 samples");
    assertThat(runExpectingError(buildCommand(BETAS, phenotypes, "--covariates age")))
        .contains("--trait");
    assertThat(tempDirectory.resolve("out")).doesNotExist();
  }
}
