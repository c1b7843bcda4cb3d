package org.cpgscore.cohort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.outcome.OutcomeColumns;
import org.cpgscore.outcome.OutcomeFactory;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlignedPhenotypesTest {
  @TempDir Path directory;
  private final RunLog log = RunLog.createSilent();

  private AlignedPhenotypes joinCsv(String csv, String... sampleIds) throws IOException {
    InputSource source = InputSource.of(Files.writeString(directory.resolve("pheno.csv"), csv));
    return AlignedPhenotypes.join(
        List.of(PhenotypeReader.readPhenotypes(source)), List.of(sampleIds), Optional.empty(), log);
  }

  @Test
  void matchesRNamesAndComparesNumericIdsAsStrings() throws IOException {
    AlignedPhenotypes phenotypes =
        joinCsv(
            "age,id\n1,200123_R01C01\n2,TCGA-AA\n3,7\n4,a-b\n5,a b\n",
            "TCGA.AA",
            "X200123_R01C01",
            "008",
            "a.b");
    assertThat(phenotypes.getNumericValues("age")).containsExactly(2, 1, Double.NaN, Double.NaN);
    assertThat(log.getEntries())
        .anySatisfy(entry -> assertThat(entry.text()).contains("2 samples", "make.names"));
  }

  @Test
  void retainsCompleteCasesAndCountsExclusions() throws IOException {
    AlignedPhenotypes phenotypes =
        joinCsv(
            "id,y,sex\ne,case,F\nd,control,M\nc,case,\nb,NA,F\na,control,F\n",
            "a",
            "b",
            "c",
            "d",
            "e");
    Outcome outcome =
        OutcomeFactory.createOutcome(
            phenotypes,
            new OutcomeColumns("y", Optional.empty(), List.of("sex"), Optional.empty()),
            log);
    assertThat(outcome.getSampleIndices()).containsExactly(0, 3, 4);
    assertThat(outcome.getWorkingResponse()).containsExactly(0, 0, 1);
    assertThat(outcome.getCovariates().getFirst().values()).containsExactly(0, 1, 0);
    assertThat(log.getCounts())
        .anySatisfy((label, count) -> {
          assertThat(label).contains("sex");
          assertThat(count).isOne();
        });
  }

  @Test
  void rejectsTypoInNumericColumn() throws IOException {
    AlignedPhenotypes phenotypes = joinCsv("id,age\na,41\nb,5o\nc,63\n", "a", "b", "c");
    assertThatThrownBy(() -> phenotypes.createDesignColumns(List.of("age"), new int[] {0, 1, 2}))
        .hasMessageContainingAll("pheno.csv", "line 3", "\"5o\"");
  }

  @Test
  void rejectsConflictingRowsForOneSample() {
    assertThatThrownBy(() -> joinCsv("id,age\na,41\nb,50\na,63\n", "a", "b"))
        .hasMessageContainingAll("pheno.csv", "lines 2 and 4", "\"a\"");
  }
}
