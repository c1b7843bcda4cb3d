package org.cpgscore.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolvePublicData;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegionsTest {
  @TempDir Path tempDirectory;

  /** Returns the probe IDs of each region in {@code file} that has two or more probes. */
  private static Set<Set<String>> readRegions(Path file) {
    return readTsv(file).rows().stream()
        .collect(groupingBy(List::getLast, mapping(List::getFirst, toSet())))
        .values()
        .stream()
        .filter(region -> region.size() > 1)
        .collect(toSet());
  }

  /**
   * Writes a matrix and a manifest, and returns a command that reads them. Probes a to e are
   * positively correlated, and f negatively with them; c is 700 bp from b, and e is not on a CpG.
   */
  private Object[] prepareCommand(String options) {
    Path betas =
        writeLines(
            tempDirectory,
            "betas.csv",
            "probe,s1,s2,s3,s4",
            "a,0.1,0.2,0.7,0.8",
            "b,0.2,0.1,0.8,0.7",
            "c,0.1,0.3,0.6,0.9",
            "d,0.1,0.2,NA,0.8",
            "e,0.1,0.2,0.7,0.9",
            "f,0.9,0.8,0.1,0.2",
            "g,0.1,0.2,0.3,0.4");
    Path manifest =
        writeLines(
            tempDirectory,
            "manifest_hg19.csv",
            "probe,chr,pos",
            "a,1,100",
            "b,1,300",
            "c,1,1000",
            "d,1,1100",
            "e,1,1050",
            "f,1,1200");
    return new Object[] {
      "regions --methylation",
      betas,
      "--manifest",
      manifest,
      "--force --out",
      tempDirectory.resolve("regions.tsv"),
      options
    };
  }

  /** Writes a table of CpG positions and returns the option that specifies it. */
  private String prepareGenomeOption() {
    return "--genome "
        + writeLines(
            tempDirectory,
            "cpgs.tsv",
            "chr1\t100",
            "chr1\t300",
            "chr1\t1000",
            "chr1\t1100",
            "chr1\t1200");
  }

  private Set<Set<String>> findRegions(String options) {
    runExpectingSuccess(prepareCommand(options));
    return readRegions(tempDirectory.resolve("regions.tsv"));
  }

  @ParameterizedTest
  @CsvSource({
    "comeback_r0.3.tsv, --min-r 0.3",
    "comeback_r0.2_distance100000_gap800.tsv, --min-r 0.2 --max-distance 100000 --max-cpg-gap 800",
    "comeback_spearman_r0.3_dense0.6.tsv, --correlation spearman --min-r-dense 0.6"
  })
  void comebackMatchesReferenceImplementation(String expectedFileName, String options) {
    Path outputFile = tempDirectory.resolve("regions.tsv");
    runExpectingSuccess(
        "regions --by comeback --methylation",
        resolvePublicData("cohorts/cortex_chr22/betas.tsv.gz"),
        "--manifest",
        resolvePublicData("annotation/450k.hg19.tsv.gz"),
        "--genome",
        resolvePublicData("annotation/hg19_chr22_CpG_C_1based.txt.gz"),
        "--out",
        outputFile,
        options);
    assertThat(readRegions(outputFile))
        .isEqualTo(readRegions(resolvePublicData("expected/" + expectedFileName)));
  }

  @Test
  void linksRequireDenseCpgsAndPositiveCorrelation() {
    String genomeOption = prepareGenomeOption();
    assertThat(findRegions(genomeOption))
        .containsExactlyInAnyOrder(Set.of("a", "b"), Set.of("c", "d"));
    assertThat(readTsv(tempDirectory.resolve("regions.tsv")).getStrings("probe"))
        .containsExactly("a", "b", "c", "e", "d", "f");
    assertThat(findRegions(genomeOption + " --max-cpg-gap 700"))
        .containsExactly(Set.of("a", "b", "c", "d"));
    assertThat(findRegions(genomeOption + " --max-distance 199")).containsExactly(Set.of("c", "d"));
  }

  @Test
  void adjustsForGroupBeforeComputingCorrelations() {
    Path phenotypes =
        writeLines(tempDirectory, "pheno.csv", "id,ancestry", "s1,x", "s2,x", "s3,y", "s4,y");
    assertThat(findRegions(prepareGenomeOption() + " --group ancestry --pheno " + phenotypes))
        .containsExactly(Set.of("c", "d"));
  }

  @Test
  void windowsDoNotRequireGenome() {
    assertThat(findRegions("--by window --window 0.5kb"))
        .containsExactlyInAnyOrder(Set.of("a", "b"), Set.of("c", "d", "e"));
  }

  @Test
  void assignsProbeToFirstContainingInterval() {
    Path bedFile =
        writeLines(tempDirectory, "tads.bed", "chr1 100 1000", "chr1 0 1100", "chr2 0 9000");
    assertThat(findRegions("--by bed --blocks " + bedFile))
        .containsExactlyInAnyOrder(Set.of("b", "c"), Set.of("a", "e", "d"));
  }

  @Test
  void referenceRegionsOverrideOverlappingCohortRegions() {
    Path referenceRegions =
        writeLines(tempDirectory, "list.csv", "probe,region", "d,7", "f,7", "e,8", "g,8", "a,9");
    assertThat(findRegions(prepareGenomeOption() + " --regions " + referenceRegions))
        .containsExactlyInAnyOrder(Set.of("a", "b"), Set.of("d", "f"));
  }

  @Test
  void rejectsMismatchedGenomeBuilds() {
    Path bedFile = writeLines(tempDirectory, "tads_hg38.bed", "chr1\t0\t900");
    assertThat(runExpectingError(prepareCommand("--by bed --blocks " + bedFile)))
        .contains("tads_hg38.bed", "manifest_hg19.csv", "build");
    Path genome = writeLines(tempDirectory, "other.tsv", "chr\tpos", "1\t99", "1\t300");
    assertThat(runExpectingError(prepareCommand("--genome " + genome)))
        .contains("other.tsv", "genome build");
  }

  @Test
  void rejectsOptionOfDifferentRegionMethod() {
    assertThat(runExpectingError(prepareCommand("--by window --min-r 0.5"))).contains("--min-r");
  }
}
