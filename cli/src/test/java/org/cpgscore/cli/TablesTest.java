package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.concatArguments;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reads summary statistics, weights, phenotypes and manifests in the layouts of published
 * supplements and of other programs.
 */
class TablesTest {
  @TempDir Path tempDirectory;

  private Path writeInput(String content) {
    return writeLines(tempDirectory, "in.txt", content);
  }

  private Object[] buildCommand(String inputOption, Path source, Object... extraArguments) {
    Object[] command = {
      "convert --force " + inputOption, source, "--out", tempDirectory.resolve("out.tsv")
    };
    return concatArguments(command, extraArguments);
  }

  private TsvTable convertTable(String inputOption, Path source, Object... extraArguments) {
    runExpectingSuccess(buildCommand(inputOption, source, extraArguments));
    return readTsv(tempDirectory.resolve("out.tsv"));
  }

  private String convertExpectingError(String inputOption, Path source, Object... extraArguments) {
    return runExpectingError(buildCommand(inputOption, source, extraArguments));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Chr Probe bp Gene Orientation b se p                                  | 1 cg00000001 5 X + -0.04 0.01 6.3e-5              | NaN
          MarkerName Allele1 Allele2 Weight Zscore P-value Direction            | cg00000001 a t 950.00 -4.000 6.3e-5 --            | 950
          MarkerName Weight Zscore P-value Direction                            | cg00000001 3 -4.000 6.3e-5 ---                    | NaN
          MarkerName Effect StdErr P-value HetDf HetPVal N                      | cg00000001 -0.04 0.01 6.3e-5 14 0.5 15            | NaN
          rs_number beta se beta_95L z p-value _-log10_p-value q_p-value n_studies n_samples | cg00000001 -0.04 0.01 -0.06 -4.000 6.3e-5 4.2 0.3 4 800 | 800
          cpg logFC AveExpr t P.Value adj.P.Val B deltaBeta                     | cg00000001 -0.04 1 -4.000 6.3e-5 0.9 3 0.2        | NaN
          cpg coef_a se_a N_a coef_b se_b N_b N coef.fe se.fe het.p.fe          | cg00000001 1 1 60 2 1 40 100 -0.0400 0.0100 0.5   | 100
          cpg mean_beta beta neglog10p n_cases n_controls                       | cg00000001 0.7 -0.04 4.19832 100 300              | 300
          cpg estimate statistic p.value                                        | cg00000001 -0.04 16.0 6.334e-5                    | NaN
          """)
  void detectsColumnsInOutputOfOtherPrograms(String header, String row, double expectedSampleSize) {
    TsvTable statistics = convertTable("--sumstats", writeInput(header + "\n" + row));
    assertThat(statistics.getOnlyDouble("z")).isCloseTo(-4, within(2e-3));
    assertThat(statistics.getDoubles("n")).containsExactly(expectedSampleSize);
  }

  @Test
  void requiresSelectionWhenColumnsContainSeveralModels() {
    Path input =
        writeInput(
            "cpg,p.value.none,p.value.sva,coefficient.none,coefficient.sva\n"
                + "cg00000001,0.5,0.01,0.1,0.2");
    assertThat(convertExpectingError("--sumstats", input))
        .contains("\"none\"", "\"sva\"", "--analysis");
    for (String selectionOption : List.of("--analysis sva", "--columns effect=coefficient.sva")) {
      TsvTable statistics = convertTable("--sumstats", input, selectionOption);
      assertThat(statistics.getOnlyDouble("beta")).isEqualTo(0.2);
      assertThat(statistics.getOnlyDouble("p")).isCloseTo(0.01, within(1e-12));
    }
    assertThat(convertExpectingError("--sumstats", input, "--analysis isva"))
        .contains("\"isva\"", "\"sva\"");
  }

  @Test
  void doesNotApplyPooledSampleSizeToSingleCohort() {
    Path input = writeInput("cpg,b_x,se_x,b_y,se_y,N,b_meta,se_meta\ncg00000001,1,1,2,1,100,3,1");
    assertThat(convertTable("--sumstats", input, "--analysis y").rows().getFirst())
        .startsWith("cg00000001", "2.0")
        .endsWith("NA");
  }

  @Test
  void requiresSelectionOfSheetAndOfModelInTwoRowHeader() {
    Path workbook = resolveFixture("formats/supplement.xlsx");
    assertThat(convertExpectingError("--sumstats", workbook))
        .contains("\"Table S1\"", "\"Table S2\"", "supplement.xlsx:Table S1");
    Path sheet = Path.of(workbook + ":Table S2");
    assertThat(convertExpectingError("--sumstats", sheet))
        .contains("Crude (n=500)", "Adjusted (n=450)");
    TsvTable statistics = convertTable("--sumstats", sheet, "--analysis adjusted");
    assertThat(statistics.getDoubles("beta")).containsExactly(-0.04, -0.02);
    assertThat(statistics.getDoubles("n")).containsOnly(450);
  }

  @Test
  void neverAveragesStackedStudies() {
    Path twoTraits =
        writeInput("CpG,Beta,P,Trait\ncg00000001,0.1,0.01,BMI\ncg00000002,0.2,0.01,Smoking");
    assertThat(convertExpectingError("--sumstats", twoTraits))
        .contains("BMI", "Smoking", "--analysis");
    assertThat(convertTable("--sumstats", twoTraits, "--analysis smoking").getOnlyDouble("beta"))
        .isEqualTo(0.2);
    assertThat(convertTable("--sumstats", twoTraits, "--analysis all").rows()).hasSize(2);

    Path twoCohorts = writeInput("CpG,Beta,P,Cohort\ncg00000001,0.1,0.01,A\ncg00000001,0.3,0.02,B");
    assertThat(convertExpectingError("--sumstats", twoCohorts)).contains("\"Cohort\"");

    String unlabelledRows =
        IntStream.range(0, 10)
            .mapToObj(i -> "cg0000000" + i % 5 + ",-0.1,0.0" + (i + 1))
            .collect(Collectors.joining("\n"));
    assertThat(convertExpectingError("--sumstats", writeInput("cpg,beta,p\n" + unlabelledRows)))
        .contains("in.txt", "5 probes", "cg00000000", "replicate");
  }

  @ParameterizedTest
  @CsvSource({"_TC21,_TC22", "'',''"})
  void averagesEpicV2ReplicatesWithOrWithoutSuffixes(String firstSuffix, String secondSuffix) {
    Path input =
        writeInput(
            "cpg,beta,se\ncg00000001%s,0.25,0.1\ncg00000001%s,0.75,0.1"
                .formatted(firstSuffix, secondSuffix));
    assertThat(convertTable("--sumstats", input).getOnlyDouble("beta")).isEqualTo(0.5);
  }

  @Test
  void rejectsUnsignedEffectColumn() {
    Path input = writeInput("cpg,beta,t\ncg00000001,0.71,-4.2\ncg00000002,0.12,3.3");
    assertThat(convertExpectingError("--sumstats", input))
        .contains("in.txt", "\"beta\"", "negative");
  }

  @Test
  void requiresSelectionAmongStackedScores() {
    Path input = writeInput("CpG,Coefficient,Predictor\ncg00000001,1,CRP\ncg00000001,2,IL6");
    assertThat(convertExpectingError("--weights", input)).contains("CRP", "IL6", "--analysis");
    assertThat(convertTable("--weights", input, "--analysis IL6").getOnlyDouble("weight"))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CpGs relate to a transformed version of age,\n,\nCpG,coef\n(Intercept),0.5\ncg00000001,1",
        "ID,Coef\n(Intercept),-0.447119319\ncg00000001,1"
      })
  void detectsHorvathTransformUnlessMetadataOverridesIt(String content) {
    assertThat(convertTable("--weights", writeInput(content)).comments())
        .contains("#transform=horvath");
    assertThat(convertTable("--weights", writeInput("#transform=none\n" + content)).comments())
        .contains("#transform=none");
  }

  @Test
  void neverParsesInterceptRowAsHeader() {
    Path localisedNumbers =
        writeInput("Details;Values\nCpG;Weight\n(Intercept);1\u00a0234,5\ncg00000001;0,5");
    assertThat(convertTable("--weights", localisedNumbers).comments())
        .contains("#intercept=1234.5");
    Path invalidIntercept = writeInput("CpG,Weight\n(Intercept),#REF!\ncg00000001,0.5");
    assertThat(convertExpectingError("--weights", invalidIntercept))
        .contains("in.txt", "line 2", "#REF!");
  }

  @Test
  void readsPhenotypesFromGeoSeriesMatrix() {
    String content =
        """
        !Sample_geo_accession\t"GSM1"\t"GSM2"
        !Sample_characteristics_ch1\t"age: 32"\t"sex: F"
        !Sample_characteristics_ch1\t"sex: M"\t""
        !series_matrix_table_begin
        "ID_REF"\t"GSM1"\t"GSM2"
        !series_matrix_table_end\
        """;
    Path seriesMatrix = writeInput(content);
    TsvTable phenotypes = convertTable("--pheno", seriesMatrix);
    assertThat(phenotypes.header()).containsExactly("geo_accession", "age", "sex");
    assertThat(phenotypes.rows())
        .containsExactly(List.of("GSM1", "32", "M"), List.of("GSM2", "NA", "F"));
    assertThat(convertExpectingError("--methylation", seriesMatrix))
        .contains("in.txt", "empty", "--pheno");
  }

  @Test
  void derivesSentrixIdsFromIlluminaSampleSheet() {
    String content =
        """
        [Header],,
        Investigator Name,Someone,Else
        [Data],,
        Sample_Name,Sentrix_ID,Sentrix_Position
        A,200123,R01C01\
        """;
    assertThat(convertTable("--pheno", writeInput(content)).getStrings("Sentrix"))
        .containsExactly("200123_R01C01");
  }

  @Test
  void rejectsShortHeaderPaddedWithEmptyCell() {
    assertThat(convertExpectingError("--pheno", writeInput("age,bmi,\nS1,30,22.5\nS2,41,27.1")))
        .contains("in.txt", "line 1", "header", "fewer");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Illumina,,,,\n"
            + "[Heading],,,,\n"
            + "Loci Count,2,,,\n"
            + "[Assay],,,,\n"
            + "IlmnID,Name,Genome_Build,CHR,MAPINFO\n"
            + "cg00000001_TC21,cg00000001,37,0,0\n"
            + "cg00000001_TC22,cg00000001,37,chr7,101\n"
            + "[Controls],,,,\n"
            + "1,STAINING,Red,DNP,5,",
        "CpG_chrm\tCpG_beg\tCpG_end\tProbe_ID\nchr7\t100\t102\tcg00000001\nNA\tNA\tNA\tctl_1",
        "track name=probes\nchr7\t100\t102\tcg00000001\t0\t+",
        "seqnames start end width\ncg00000001 chr7 101 102 2",
        "probe,chr_hg19,pos_hg19\ncg00000001,7,101"
      })
  void readsOneBasedCytosinePositionFromEveryManifestLayout(String content) {
    assertThat(convertTable("--manifest", writeInput(content)).rows())
        .containsExactly(List.of("cg00000001", "7", "101"));
  }

  @Test
  void readsProbeIdsOfZhouCoordinatesFromSiblingOrderingFile() {
    Path coordinates =
        writeLines(tempDirectory, "X.hg38.coord.tsv", "CpG_chrm\tCpG_beg\tstrand", "chr7\t100\t+");
    assertThat(convertExpectingError("--manifest", coordinates)).contains("X.ordering.tsv");
    writeLines(tempDirectory, "X.ordering.tsv", "Probe_ID\tM\tU", "cg00000001\t1\t2");
    assertThat(convertTable("--manifest", coordinates))
        .isEqualTo(
            new TsvTable(
                List.of("#build=hg38"),
                List.of("probe", "chr", "pos"),
                List.of(List.of("cg00000001", "7", "101"))));
  }

  @Test
  void detectsGenomeBuildFromPositionsInPreferenceToFileName() {
    Path manifest =
        writeLines(tempDirectory, "locations_hg19.csv", "probe,chr,pos", "cg00000292,16,28797601");
    assertThat(convertTable("--manifest", manifest).comments()).contains("#build=hg18");
    Path bedFile =
        writeLines(tempDirectory, "tads.bed", "chr17\t82000000\t83000000", "chr18\t0\t79000000");
    Path betas = writeLines(tempDirectory, "betas.csv", "probe,A,B", "cg00000292,0.1,0.2");
    assertThat(
            runExpectingError(
                "regions --by bed --blocks",
                bedFile,
                "--manifest",
                manifest,
                "--methylation",
                betas,
                "--out",
                tempDirectory.resolve("r.tsv")))
        .contains("hg38", "hg18");
  }

  @Test
  void runRejectsImplausibleSampleSizeAndUsesCommonVariableProbes() {
    Path ewas =
        writeLines(
            tempDirectory,
            "ewas.csv",
            "cpg,beta,p,n",
            "cg00000001,0.1,1e-9,4",
            "cg00000002,-0.1,1e-9,4",
            "cg00000003,0.1,1e-9,4");
    Path betas =
        writeLines(
            tempDirectory,
            "betas.csv",
            "probe,A,B,C",
            "cg00000001,0.1,0.2,0.4",
            "cg00000002,0.5,0.5,0.5");
    Path outputDirectory = tempDirectory.resolve("results");
    Object[] command = {
      "run --methods t --sumstats", ewas, "--methylation", betas, "--out", outputDirectory
    };
    assertThat(runExpectingError(command)).contains("ewas.csv", "--n", "--cases");
    assertThat(runExpectingSuccess(concatArguments(command, "--n 500")).stderr())
        .contains("1 constant probe");
    assertThat(readTsv(outputDirectory.resolve("weights.tsv")).getStrings("probe"))
        .containsExactly("cg00000001");
  }
}
