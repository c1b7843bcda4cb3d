package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolvePublicData;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads published files unmodified. The expected probe counts were computed in R and Python. */
class PublicFilesTest {
  @TempDir Path tempDirectory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sumstats/do2023_bmi_supplement.xlsx:Table S2                | 1,265  | z = "Z-score"
          sumstats/gse42861_ewas_results_annot.rds                    | 37,842 | se = "coefficient.se"
          sumstats/isglobal_smoking_meta_3cohorts.txt                 | 8,194  | effect = "coef.fe"
          sumstats/joehanes2016_current_vs_never_suppl2.csv           | 18,760 | build hg19
          sumstats/joubert2016_maternal_smoking_deng.csv              | 2,619  | effect = "WEIGHT"
          weights/hannum2013_mmc2.xlsx:Model_PrimaryData              | 71     | weight = "Coefficient"
          weights/horvath2013_MOESM3_with_title.csv                   | 353    | horvath
          weights/horvath2018_skinblood_s005.csv                      | 391    | horvath
          matrices/carpentries_methylation.rds                        | 5,000  | M-values
          matrices/GSE53045_matrix_signal_GEO_test.txt                | 200    | 111 (
          annotation/27k_Locations_LABELLED_hg19_REALLY_hg18.rda      | 27,578 | build hg18
          annotation/HM27.hg38.coord.tsv.gz                           | 27,578 | build hg38
          """)
  void inspectReadsPublishedFile(String relativePath, String probeCount, String expectedFragment) {
    assertThat(runExpectingSuccess("inspect", resolvePublicData(relativePath)).stdout())
        .containsPattern("Probes: +" + probeCount + " ")
        .contains(expectedFragment);
  }

  @ParameterizedTest
  @CsvSource({
    "ambatipudi2016_smoking_no_effect.txt,direction",
    "guida2015_smoking_supplement.xlsx,direction",
    "singmann2015_sex_p_only.xlsx,no weights",
    "ewascatalog_combined_results.csv,StudyID",
    "mendelson2017_bmi.xlsx,LBC 1936",
    "dugue2021_alcohol_s3.csv,decade",
    "joubert2012_maternal_smoking.csv,coef.adj"
  })
  void rejectsIncompleteOrAmbiguousSummaryStatistics(String fileName, String expectedCause) {
    assertThat(runExpectingError("inspect --sumstats", resolvePublicData("sumstats/" + fileName)))
        .contains(fileName, expectedCause);
  }

  @Test
  void phenoAgeMatchesMethylCipherForCompleteSamples() {
    Path outputFile = tempDirectory.resolve("scores.tsv");
    runExpectingSuccess(
        "score --weights",
        resolvePublicData("weights/phenoage2018_s002.csv"),
        "--methylation",
        resolvePublicData("weights/methylcipher_exampleBetas.rda"),
        "--out",
        outputFile);
    double[] expected =
        readTsv(resolvePublicData("expected/methylcipher_expected_PhenoAge.tsv"))
            .getDoubles("PhenoAge");

    assertThat(Arrays.copyOf(readTsv(outputFile).getDoubles("phenoage2018_s002"), 4))
        .containsExactly(Arrays.copyOf(expected, 4), within(1e-5));
  }
}
