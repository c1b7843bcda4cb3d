package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateCohortTest {
  @TempDir Path tempDirectory;

  @Test
  void cohortsMatchOptionsAndAreIndependentOfThreadCount() {
    for (int threadCount : new int[] {1, 3}) {
      runExpectingSuccess(
          "simulate cohort --people 30,20 --ancestry 2,1 --probes 300 --missing 0.05 --threads",
          threadCount,
          "--out",
          tempDirectory.resolve("threads" + threadCount));
    }
    assertThat(tempDirectory.resolve("threads1/cohort2/betas.tsv"))
        .hasSameTextualContentAs(tempDirectory.resolve("threads3/cohort2/betas.tsv"));
    TsvTable phenotypes = readTsv(tempDirectory.resolve("threads1/cohort1/pheno.tsv"));
    assertThat(phenotypes.header())
        .containsExactly("sample", "trait", "case", "ancestry", "sex", "batch", "age");
    assertThat(phenotypes.filterRows("ancestry", "B").rows()).hasSize(10);
    assertThat(phenotypes.filterRows("case", "1").rows()).hasSize(10);
    TsvTable betas = readTsv(tempDirectory.resolve("threads1/cohort1/betas.tsv"));
    assertThat(betas.rows().stream().flatMap(List::stream).filter("NA"::equals))
        .hasSizeBetween(350, 550);
  }

  @Test
  void usesProbesAndRegionsFromFile() {
    Stream<String> rows =
        IntStream.range(0, 250).mapToObj(i -> "cg%08d,7,%d,r%d".formatted(i, 100 + 50 * i, i / 2));
    Path regions =
        writeLines(
            tempDirectory,
            "regions.csv",
            Stream.concat(Stream.of("probe,chr,pos,region"), rows).toArray(String[]::new));
    runExpectingSuccess(
        "simulate cohort --people 100 --probes 200 --missing 0 --regions",
        regions,
        "--out",
        tempDirectory.resolve("out"));
    assertThat(readTsv(tempDirectory.resolve("out/manifest.tsv")).rows())
        .hasSize(200)
        .contains(List.of("cg00000002", "7", "200"));
    List<double[]> betas =
        readTsv(tempDirectory.resolve("out/cohort1/betas.tsv")).rows().stream()
            .map(row -> row.stream().skip(1).mapToDouble(Double::parseDouble).toArray())
            .toList();
    double withinRegions = computeMeanPairCorrelation(betas, 0);
    double betweenRegions = computeMeanPairCorrelation(betas, 1);
    assertThat(withinRegions).isGreaterThan(betweenRegions + 0.2);
  }

  /** Returns the mean correlation of 99 disjoint pairs of adjacent rows, from {@code offset}. */
  private static double computeMeanPairCorrelation(List<double[]> rows, int offset) {
    return IntStream.range(0, 99)
        .mapToDouble(
            i -> Statistics.correlation(rows.get(2 * i + offset), rows.get(2 * i + offset + 1)))
        .average()
        .orElseThrow();
  }
}
