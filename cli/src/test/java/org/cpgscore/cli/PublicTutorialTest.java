package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.resolvePublicData;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/tutorial.md, substituting local copies for its downloads. */
class PublicTutorialTest {
  private static final Map<String, String> LOCAL_COPY_BY_DOWNLOAD =
      Map.of(
          "joehanes.csv", "sumstats/joehanes2016_current_vs_never_suppl2.csv",
          "liu.RData", "matrices/GSE42861small.RData",
          "phenoage.csv", "weights/phenoage2018_s002.csv",
          "five.rda", "weights/methylcipher_exampleBetas.rda");

  @TempDir Path tempDirectory;

  /** Returns the page in two parts, split before the first shell block that downloads a file. */
  private static String[] splitPageAtDownloads() throws IOException {
    return DocumentationPages.readPage("docs/tutorial.md").split("(?=```sh\\Rcurl )", 2);
  }

  /** Runs the commands in {@code markdown} and returns their concatenated standard output. */
  private String runCommands(String markdown) {
    return DocumentationPages.extractCommands(markdown, "tutorial.*", tempDirectory).stream()
        .map(command -> runExpectingSuccess(command).stdout())
        .collect(Collectors.joining());
  }

  private TsvTable readOutput(String relativePath) {
    return readTsv(tempDirectory.resolve(relativePath));
  }

  @Test
  void syntheticExampleRunsWithoutDownloads() throws IOException {
    runCommands(splitPageAtDownloads()[0]);
    assertThat(readOutput("tutorial-demo/applied.tsv").getStrings("sample"))
        .isEqualTo(readOutput("tutorial-demo/scores.tsv").getStrings("sample"));
    assertThat(readOutput("tutorial-demo/by-group/metrics.tsv").getDoubles("r2")[0]).isPositive();
  }

  @Test
  void publicDataReproduceDocumentedResults() throws IOException {
    String markdown = splitPageAtDownloads()[1];
    Path downloadDirectory = Files.createDirectory(tempDirectory.resolve("tutorial"));
    for (var entry : LOCAL_COPY_BY_DOWNLOAD.entrySet()) {
      assertThat(markdown).contains("-o tutorial/" + entry.getKey());
      Files.copy(resolvePublicData(entry.getValue()), downloadDirectory.resolve(entry.getKey()));
    }
    List<String> summaryLines =
        runCommands(markdown)
            .lines()
            .filter(line -> line.contains(" 658 samples") && line.contains(" 16 probes"))
            .toList();
    assertThat(summaryLines).hasSize(1);
    assertThat(markdown).contains(summaryLines.getFirst(), "0.03", "0.62", "52.29");
    TsvTable metrics = readOutput("tutorial/smoking/metrics.tsv").filterRows("method", "score");
    assertThat(metrics.getOnlyDouble("r2")).isCloseTo(0.03, within(0.01));
    assertThat(metrics.getOnlyDouble("auc")).isCloseTo(0.62, within(0.02));
    assertThat(readOutput("tutorial/by-disease/metrics.tsv").getStrings("group"))
        .contains("0", "1");
    assertThat(readOutput("tutorial/ages.tsv").getDoubles("phenoage")[0])
        .isCloseTo(52.29, within(0.005));
  }
}
