package org.cpgscore.workflow.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.ColumnCoding;
import org.cpgscore.cohort.SampleFilter;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.io.dataset.ScoreReader;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PhenotypeLoaderTest {
  private static final int SAMPLE_COUNT = 60;

  @TempDir Path directory;
  private final RunLog log = RunLog.createSilent();
  private final List<InputSource> files = new ArrayList<>();
  private List<String> sampleIds = createIds(i -> "s" + i);
  private ColumnCoding coding = ColumnCoding.NONE;
  private List<SampleFilter> subsets = List.of();
  private Optional<String> caseLevel = Optional.empty();
  private Optional<String> controlLevel = Optional.empty();
  private Optional<String> family = Optional.empty();

  private static List<String> createIds(IntFunction<String> formatId) {
    return IntStream.range(0, SAMPLE_COUNT).mapToObj(formatId).toList();
  }

  private void writeRows(String header, int from, int to, IntFunction<String> formatRow)
      throws IOException {
    String rows = IntStream.range(from, to).mapToObj(formatRow).collect(Collectors.joining("\n"));
    Path file = directory.resolve("pheno" + files.size() + ".tsv");
    files.add(
        InputSource.of(Files.writeString(file, (header + "\n" + rows + "\n").replace('|', '\t'))));
  }

  private void writeColumns(String header, IntFunction<String> formatCells) throws IOException {
    writeRows("sample|" + header, 0, SAMPLE_COUNT, i -> "s" + i + "|" + formatCells.apply(i));
  }

  private PhenotypeOptions createOptions(String... covariates) {
    return new PhenotypeOptions(
        files,
        Optional.empty(),
        Optional.of("y"),
        caseLevel,
        List.of(covariates),
        Optional.empty(),
        family,
        controlLevel,
        subsets,
        coding);
  }

  private Outcome loadOutcome(String... covariates) {
    return PhenotypeLoader.loadPhenotypes(createOptions(covariates), sampleIds, log)
        .outcome()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"row_number, sample", "X, participant", "'', barcode", "seq, donor_id", "no, code"})
  void prefersIdsToRowCounterWithMoreMatches(String counter, String id) throws IOException {
    sampleIds = createIds(i -> Integer.toString(i + 1));
    writeRows(
        counter + "|" + id + "|y",
        0,
        SAMPLE_COUNT,
        i -> (i + 1) + "|" + (62 - i) + "|" + (62 - i) + ".5");
    Outcome outcome = loadOutcome();
    assertThat(outcome.getSampleCount()).isEqualTo(58);
    assertThat(outcome.getWorkingResponse()).startsWith(3.5, 4.5);
  }

  @Test
  void rejectsRowCounterAsOnlyMatchBesideIdColumn() throws IOException {
    sampleIds = createIds(i -> Integer.toString(i + 1));
    writeRows("row|sample|y", 0, SAMPLE_COUNT, i -> (i + 1) + "|s" + i + "|0." + i);
    assertThatThrownBy(this::loadOutcome)
        .hasMessageContainingAll("\"row\"", "\"sample\"", "idColumn");
  }

  @Test
  void matchesIdsThatWereRewrittenAsNumbers() throws IOException {
    sampleIds = createIds(i -> i == 0 ? "100000" : "%03d".formatted(i));
    writeRows("sample|y", 0, SAMPLE_COUNT, i -> (i == 0 ? "1e+05" : i) + "|" + i + ".5");
    assertThat(loadOutcome().getWorkingResponse()).hasSize(SAMPLE_COUNT).startsWith(0.5, 1.5);
  }

  @Test
  void rejectsIdRoundedToScientificNotation() throws IOException {
    sampleIds = createIds(i -> i == 0 ? "200123456789" : "s" + i);
    writeRows(
        "sample|y", 0, SAMPLE_COUNT, i -> (i == 0 ? "2.00123E+11" : "s" + i) + "|" + i + ".5");
    assertThatThrownBy(this::loadOutcome).hasMessageContainingAll("line 2", "2.00123E+11");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-9", "-99.0", "999", "Unknown", "[Not Available]", "Don't know", "#DIV/0!"})
  void readsCodesAsMissingInEveryColumnType(String code) throws IOException {
    writeColumns(
        "y|age|status",
        i ->
            (i == 0 ? code : "" + i % 2)
                + "|"
                + (i == 1 ? code : "" + (20 + i))
                + "|"
                + (i == 2 ? code : i < 30 ? "Yes" : "No"));
    Outcome outcome = loadOutcome("age", "status");
    assertThat(outcome).isInstanceOf(BinaryOutcome.class);
    assertThat(outcome.getSampleIndices()).hasSize(57).startsWith(3);
    assertThat(outcome.getCovariates()).hasSize(2);
    assertThat(log.getInterpretations().get("Covariate \"age\""))
        .contains("mean 51.0", "read as missing");
  }

  @Test
  void requiresDecisionOnAmbiguousCode() throws IOException {
    writeColumns("y", i -> i < 3 ? "9" : "" + i % 2);
    assertThatThrownBy(this::loadOutcome)
        .hasMessageContainingAll("line 2", "9 (3 samples)", "naValues", "numeric");
    coding = new ColumnCoding(List.of("9"), List.of(), List.of());
    assertThat(loadOutcome().getSampleCount()).isEqualTo(57);
    coding = new ColumnCoding(List.of(), List.of(), List.of("y"));
    assertThat(loadOutcome().getWorkingResponse()).startsWith(9, 9, 9, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "plate, 1, 12, 11",
    "Sentrix_ID, 2001, 15, 14",
    "x1, 1, 6, 5",
    "age, 7, 4, 1",
    "pain, 0, 11, 1",
    "n_children, 0, 4, 1",
    "platelets, 150, 20, 1"
  })
  void typesIntegerCovariateButNotTrait(String name, int min, int levelCount, int termCount)
      throws IOException {
    writeColumns("y|" + name, i -> i % 5 + "|" + (min + i % levelCount));
    assertThat(loadOutcome(name)).isInstanceOf(ContinuousOutcome.class);
    assertThat(loadOutcome(name).getCovariates()).hasSize(termCount);
    coding = new ColumnCoding(List.of(), List.of(), List.of(name));
    assertThat(loadOutcome(name).getCovariates()).hasSize(1);
    coding = new ColumnCoding(List.of(), List.of(name), List.of());
    assertThat(loadOutcome(name).getCovariates()).hasSize(levelCount - 1);
  }

  @Test
  void readsOneUnitAndRejectsMixedUnits() throws IOException {
    writeColumns(
        "y|age|mixed",
        i ->
            (i % 2 == 0 ? "+" : "-")
                + "|"
                + (i + 1)
                + (i == 0 ? " year" : " years")
                + "|"
                + i
                + (i < 9 ? " months" : " y"));
    Outcome outcome = loadOutcome("age");
    assertThat(outcome.getWorkingResponse()).hasSize(SAMPLE_COUNT).startsWith(1, 0);
    assertThat(outcome.getCovariates().getFirst().values()).startsWith(1, 2, 3);
    assertThatThrownBy(() -> loadOutcome("mixed")).hasMessageContaining("\"0 months\"");
  }

  @Test
  void rejectsThousandsPointsButNotFixedDecimals() throws IOException {
    writeColumns(
        "y|days", i -> (i == 0 ? "999" : (20 + i) + ".500") + "|" + (i < 30 ? 300 + i : "1.2" + i));
    assertThat(loadOutcome().getWorkingResponse()).startsWith(21.5);
    assertThatThrownBy(() -> loadOutcome("days")).hasMessageContainingAll("1.230", "thousands");
  }

  @Test
  void mergesSpellingsOfYes() throws IOException {
    writeColumns("y", i -> List.of("Yes", "No", "Y").get(i % 3));
    caseLevel = Optional.of("Yes");
    assertThat(loadOutcome().getWorkingResponse()).startsWith(1, 0, 1);
  }

  @ParameterizedTest
  @CsvSource({"Yes, No, Maybe", "current, never, curr", "ex smoker, never, ex-smoker"})
  void rejectsDoubtfulControlLevel(String first, String second, String third) throws IOException {
    writeColumns("y", i -> List.of(first, second, third).get(i % 3));
    caseLevel = Optional.of(first);
    assertThatThrownBy(this::loadOutcome).hasMessageContainingAll(third, "control()");
  }

  @Test
  void contrastsNamedLevelsAndExcludesOthers() throws IOException {
    writeColumns("y", i -> List.of("AD, late", "MCI", "other", "Unknown").get(i % 4));
    caseLevel = Optional.of("AD, late,mci");
    controlLevel = Optional.of("Unknown");
    Outcome outcome = loadOutcome();
    assertThat(outcome.getSampleIndices()).hasSize(45).startsWith(0, 1, 3, 4);
    assertThat(outcome.getWorkingResponse()).startsWith(1, 1, 0, 1);
  }

  @Test
  void stacksCohortsJoinsColumnsAndSelectsSubset() throws IOException {
    writeRows("sample|y|cohort", 0, 20, i -> "s" + i + "|" + i + ".5|A");
    writeRows("Y|id|Cohort", 20, SAMPLE_COUNT, i -> i + ".5|s" + i + "|B");
    writeColumns("sex", i -> i % 2 == 0 ? "F" : "M");
    assertThat(loadOutcome("cohort", "sex").getWorkingResponse())
        .hasSize(SAMPLE_COUNT)
        .endsWith(59.5);
    subsets = List.of(new SampleFilter("cohort", "B"), new SampleFilter("sex", "f"));
    assertThat(loadOutcome().getSampleIndices()).hasSize(20).startsWith(20, 22);
    MethylationMatrix matrix =
        MethylationMatrix.of("betas", List.of("cg1"), sampleIds, new float[1][SAMPLE_COUNT]);
    sampleIds = PhenotypeLoader.selectSubset(matrix, createOptions(), log).sampleIds();
    assertThat(loadOutcome().getWorkingResponse()).hasSize(20).startsWith(20.5, 22.5);
    assertThat(log.getInterpretations().get("Subset by \"cohort\"")).contains("40 of 60");
    subsets = List.of(new SampleFilter("cohort", "B,C"));
    assertThatThrownBy(this::loadOutcome).hasMessageContaining("\"C\" is not a level");
  }

  @Test
  void rejectsStackedCohortsThatDisagree() throws IOException {
    writeRows("sample|y|age", 0, 20, i -> "s" + i + "|" + i % 2 + "|" + i);
    writeRows("sample|y", 20, SAMPLE_COUNT, i -> "s" + i + "|" + (1 + i % 2));
    AlignedPhenotypes phenotypes = PhenotypeLoader.alignPhenotypes(createOptions(), sampleIds, log);
    assertThatThrownBy(() -> phenotypes.isNumeric("y")).hasMessageContaining("Use one coding");
    assertThatThrownBy(() -> phenotypes.isNumeric("age"))
        .hasMessageContaining("pheno1.tsv has no column");
  }

  @Test
  void logsNoFamilyLabelOrSampleId() throws IOException {
    writeRows("sample|y|kin", 1, SAMPLE_COUNT, i -> "s" + i + "|" + i + ".5|Smith" + i % 3);
    family = Optional.of("kin");
    loadOutcome("kin");
    assertThat(log.getInterpretations() + " " + log.getEntries())
        .contains("3 levels")
        .doesNotContain("Smith", "s0");
  }

  @Test
  void rejectsMatrix() throws IOException {
    writeRows("probe|s0|s1", 0, 5, i -> "cg0000000" + i + "|0.1|0.2");
    assertThatThrownBy(this::loadOutcome).hasMessageContaining("methylation matrix");
  }

  @ParameterizedTest
  @CsvSource({
    "time (hh:mm), 10:30",
    "cd4:cd8 ratio, 1.5",
    "cell: CD4, 0.2",
    "tissue, brain: cortex",
    "smoker (0: no), yes"
  })
  void splitsGeoCharacteristicAfterItsName(String name, String value) throws IOException {
    writeRows(
        "!Sample_geo_accession|GSM1\n!Sample_characteristics_ch1|\""
            + name
            + ": "
            + value
            + "\"\nID_REF|GSM1",
        0,
        2,
        i -> "cg0000000" + i + "|0.5");
    assertThat(PhenotypeReader.readPhenotypes(files.getFirst()).columns().getLast())
        .satisfies(column -> {
          assertThat(column.name()).isEqualTo(name);
          assertThat(column.getTexts()).containsExactly(value);
        });
  }

  @Test
  void readsScoresWithoutRowCounterOrMissingCode() throws IOException {
    writeRows(
        "X|participant|score",
        0,
        SAMPLE_COUNT,
        i -> (i + 1) + "|" + (500 - i) + "|" + (i == 0 ? "-999" : "0." + i));
    ScoreReader.ScoreTable table =
        ScoreReader.readScores(files.getFirst(), Optional.empty(), Set.of(), log);
    assertThat(table.sampleIds()).startsWith("500");
    assertThat(table.columns()).containsOnlyKeys("score");
    assertThat(table.columns().get("score")).startsWith(Double.NaN, 0.1);
  }
}
