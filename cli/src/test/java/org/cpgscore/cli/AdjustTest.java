package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.DiscoveryFixtures.PLATE_INDEX;
import static org.cpgscore.cli.DiscoveryFixtures.readTable;
import static org.cpgscore.cli.DiscoveryFixtures.resolveTable;
import static org.cpgscore.cli.DiscoveryFixtures.writePhenotypesWithColumn;
import static org.cpgscore.cli.NumericAssertions.assertAllClose;
import static org.cpgscore.cli.NumericAssertions.assertLeadingRowsClose;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdjustTest {
  @TempDir Path tempDirectory;

  private Object[] buildCommand(Path matrix, Path phenotypes, String options) {
    return new Object[] {
      "adjust --force --methylation",
      matrix,
      "--pheno",
      phenotypes,
      "--out",
      tempDirectory.resolve("out.tsv"),
      options
    };
  }

  private TsvTable readOutput() {
    return readTsv(tempDirectory.resolve("out.tsv"));
  }

  private TsvTable adjustMatrix(String tableName, String options) {
    runExpectingSuccess(buildCommand(resolveTable(tableName), resolveTable("pheno"), options));
    return readOutput();
  }

  private static double[] parseValues(List<String> row) {
    return row.stream().skip(1).mapToDouble(Double::parseDouble).toArray();
  }

  @Test
  void comBatMatchesSva() {
    assertLeadingRowsClose(
        adjustMatrix("complete", "--batch plate"), readTable("expected-combat"), 1e-5);
    TsvTable actual = adjustMatrix("betas", "--batch plate --trait age --keep sex");
    assertThat(actual.header().getFirst()).startsWith("probe.protected.").contains(".age_");
    TsvTable expected = readTable("expected-combat-kept");
    assertLeadingRowsClose(
        new TsvTable(List.of(), expected.header(), actual.rows()), expected, 1e-5);
  }

  @Test
  void categoricalOptionAppliesToNumericKeepColumn() {
    Path labelledPhenotypes =
        writePhenotypesWithColumn(tempDirectory, "label", row -> "p" + row.get(PLATE_INDEX));
    TsvTable withNumericLevels =
        adjustMatrix("betas", "--covariates age --keep plate --categorical plate");
    runExpectingSuccess(
        buildCommand(resolveTable("betas"), labelledPhenotypes, "--covariates age --keep label"));
    assertThat(readOutput().rows()).isEqualTo(withNumericLevels.rows());
  }

  @Test
  void residualsMatchLm() {
    assertLeadingRowsClose(
        adjustMatrix("betas", "--covariates age,site"), readTable("expected-residuals"), 1e-6);
  }

  @Test
  void regressesOutPrincipalComponentsAndPreservesMeans() {
    TsvTable adjusted = adjustMatrix("complete", "--pcs 2 --residual-pcs 1 --keep-means");
    double[] firstProbe = parseValues(adjusted.rows().getFirst());
    double expectedMean = Statistics.mean(parseValues(readTable("complete").rows().getFirst()));
    assertThat(Statistics.mean(firstProbe)).isCloseTo(expectedMean, within(1e-6));
    for (String component : List.of("PC1", "PC2", "PC3")) {
      assertThat(
              Statistics.correlation(firstProbe, readTable("expected-pca").getDoubles(component)))
          .isCloseTo(0, within(1e-4));
    }
  }

  @Test
  void preservesFittedTraitEffect() throws IOException {
    adjustMatrix("complete", "--covariates sex,date --trait age");
    // Removes the mark, because ewas rejects a protected trait.
    Path adjusted = tempDirectory.resolve("out.tsv");
    Files.writeString(adjusted, Files.readString(adjusted).replaceFirst("^\\S+", "probe"));
    String ewasCommand = "ewas --trait age --pheno " + resolveTable("pheno") + " --methylation";
    Path actualEwas = tempDirectory.resolve("after.tsv");
    Path expectedEwas = tempDirectory.resolve("before.tsv");
    runExpectingSuccess(ewasCommand, adjusted, "--out", actualEwas);
    runExpectingSuccess(
        ewasCommand, resolveTable("complete"), "--covariates sex,date --out", expectedEwas);
    assertAllClose(
        readTsv(actualEwas).getDoubles("beta"), readTsv(expectedEwas).getDoubles("beta"), 1e-8, 1);
  }

  @Test
  void correctsOtherBatchesWhenBatchIsMissingProbeOrHasOneSample() {
    Path phenotypes =
        writePhenotypesWithColumn(
            tempDirectory,
            "chip",
            row -> row.getFirst().equals("S36") ? "singleton" : "p" + row.get(PLATE_INDEX));
    List<String> plates = readTable("pheno").getStrings("plate");
    List<String> firstRow = new ArrayList<>(readTable("complete").rows().getFirst());
    IntStream.range(0, plates.size())
        .filter(i -> plates.get(i).equals("1"))
        .forEach(i -> firstRow.set(i + 1, "NA"));
    Path matrix =
        readTable("complete")
            .transformRows(rows -> Stream.concat(Stream.of(firstRow), rows.skip(1)))
            .writeTsv(tempDirectory.resolve("in.tsv"));
    assertThat(runExpectingSuccess(buildCommand(matrix, phenotypes, "--batch chip")).stderr())
        .contains("\"singleton\"")
        .doesNotContain("unchanged");
    TsvTable adjusted = readOutput();
    assertThat(adjusted.rows().stream().flatMap(List::stream).filter("NA"::equals)).hasSize(9);
    assertThat(adjusted.rows().getFirst()).isNotEqualTo(firstRow);
  }

  @Test
  void dropsListedProbesAndSexChromosomes() {
    Path probeList =
        writeLines(tempDirectory, "list.txt", "cg00000001", "cg00000002_TC21", "cg99999999");
    Path probeTable =
        writeLines(tempDirectory, "table.csv", "hits,TargetID", "3,cg00000003", "4,cg00000004");
    Path manifest =
        writeLines(
            tempDirectory,
            "manifest.csv",
            "probe,chr,pos",
            "cg00000005,chrX,10",
            "cg00000006,Y,20",
            "cg00000007,1,30");
    TsvTable adjusted =
        adjustMatrix(
            "complete",
            "--drop " + probeList + "," + probeTable + " --drop-sex --manifest " + manifest);
    assertThat(adjusted.getStrings("probe")).hasSize(84).startsWith("cg00000007");
    assertThat(parseValues(adjusted.rows().getLast()))
        .containsExactly(parseValues(readTable("complete").rows().getLast()));
  }

  @Test
  void rejectsConfoundedBatchAndInvalidOptionsWithoutWritingOutput() {
    Path betas = resolveTable("betas");
    Path phenotypes =
        writePhenotypesWithColumn(
            tempDirectory, "disease", row -> row.get(PLATE_INDEX).equals("3") ? "yes" : "no");
    assertThat(runExpectingError(buildCommand(betas, phenotypes, "--batch plate --trait disease")))
        .contains("\"disease\"", "confounded", "\"plate=3\"");
    assertThat(runExpectingError(buildCommand(betas, phenotypes, "--trait age")))
        .contains("nothing", "--batch", "--covariates");
    assertThat(runExpectingError(buildCommand(betas, phenotypes, "--drop-sex")))
        .contains("--drop-sex", "--manifest");
    assertThat(runExpectingError(buildCommand(betas, phenotypes, "--drop " + betas)))
        .contains("betas.tsv", "--drop")
        .containsIgnoringCase("every probe");
    assertThat(tempDirectory.resolve("out.tsv")).doesNotExist();
  }
}
