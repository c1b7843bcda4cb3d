package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class ReportTest {
  private static final String SCRIPT_TRAIT = "<script>alert(1)</script>";
  private static final List<String> FIGURE_NAMES =
      List.of("r2", "roc", "scores", "thresholds", "manhattan", "qq", "chains");

  private static StudyFixture fixture;
  private static Path outputDirectory;
  private static Path comparisonWeights;

  @TempDir Path tempDirectory;

  /**
   * Runs a study in which the names of the trait, two groups, the first sample and the comparison
   * score are HTML markup or spreadsheet formulas.
   */
  @BeforeAll
  static void runStudy(@TempDir Path studyDirectory) throws IOException {
    fixture = StudyFixture.writeStudy(studyDirectory, 7);
    for (Path file :
        List.of(fixture.files().getMethylationPath(), fixture.files().getPhenotypesPath())) {
      Files.writeString(
          file,
          Files.readString(file)
              .replace("S00001", "=2+2")
              .replace("\tcase\t", "\t" + SCRIPT_TRAIT + "\t")
              .replace("\tA\n", "\t=1+1\n")
              .replace("\tB\n", "\t</svg><script>\n"));
    }
    // The comparison weights use two probes that are removed from the EWAS.
    List<String> ewasLines = Files.readAllLines(fixture.files().getSumstatsPath());
    List<String> removedProbeIds =
        ewasLines.subList(ewasLines.size() - 2, ewasLines.size()).stream()
            .map(line -> line.split("\t")[0])
            .toList();
    Files.write(fixture.files().getSumstatsPath(), ewasLines.subList(0, ewasLines.size() - 2));
    comparisonWeights =
        writeLines(
            studyDirectory,
            "=3+3.csv",
            "probe,weight",
            removedProbeIds.get(0) + ",2",
            removedProbeIds.get(1) + ",-1");
    outputDirectory = studyDirectory.resolve("out");
    runExpectingSuccess(
        fixture.buildFullCommand(
            outputDirectory,
            "--methods t,pt,pt-comeback,ldpred2-auto --group ancestry --trait",
            SCRIPT_TRAIT,
            "--compare",
            comparisonWeights));
  }

  /** Returns the first executable on the PATH that has one of {@code fileNames}. */
  private static Optional<File> findExecutable(String... fileNames) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(directory -> Stream.of(fileNames).map(name -> new File(directory, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  private static ChromeDriver startBrowser() {
    Optional<File> driver = findExecutable("chromedriver");
    Optional<File> chromium = findExecutable("chromium", "chromium-browser", "google-chrome");
    assumeTrue(
        driver.isPresent() && chromium.isPresent(), "chromium or chromedriver is not on the PATH.");
    ChromeOptions options = new ChromeOptions().setBinary(chromium.get());
    options.addArguments(
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND");
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver.get()).build(), options);
  }

  private static List<String> listRequestedUrls(ChromeDriver browser) {
    return browser.manage().logs().get("performance").getAll().stream()
        .map(entry ->
            JsonParser.parseString(entry.getMessage()).getAsJsonObject().getAsJsonObject("message"))
        .filter(event -> event.get("method").getAsString().equals("Network.requestWillBeSent"))
        .map((JsonObject event) ->
            event.getAsJsonObject("params").getAsJsonObject("request").get("url").getAsString())
        .filter(url -> !url.startsWith("data:") && !url.startsWith("chrome"))
        .toList();
  }

  private static TsvTable readOutput(String fileName) {
    return readTsv(outputDirectory.resolve(fileName));
  }

  @Test
  void rendersInBrowserWithoutErrorsOrNetworkRequests() {
    ChromeDriver browser = startBrowser();
    try {
      String reportUrl = outputDirectory.resolve("report.html").toUri().toString();
      browser.get(reportUrl);
      assertThat(browser.findElement(By.tagName("h1")).getText()).endsWith(SCRIPT_TRAIT);
      assertThat(browser.findElement(By.className("lead")).getText())
          .contains("out-of-fold incremental R²", "95% CI", "permutation p", "in =1+1");
      for (String figureName : FIGURE_NAMES) {
        WebElement svg = browser.findElement(By.cssSelector("#figure-" + figureName + " svg"));
        assertThat(svg.getSize().getHeight()).as(figureName).isGreaterThan(200);
      }
      assertThat(browser.findElement(By.id("figure-r2")).getText()).contains("</svg><script>");
      assertThat(browser.findElements(By.tagName("table"))).hasSizeGreaterThanOrEqualTo(7);
      assertThat(browser.findElements(By.tagName("script"))).isEmpty();
      assertThat(browser.findElements(By.xpath("//td[contains(., '=3+3')]"))).isNotEmpty();
      assertThat(browser.findElements(By.xpath("//*[self::td or self::th][starts-with(., '=')]")))
          .isEmpty();
      assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
      assertThat(listRequestedUrls(browser)).containsExactly(reportUrl);
      browser.manage().window().setSize(new Dimension(400, 800));
      assertThat(
              browser.executeScript(
                  "return document.documentElement.scrollWidth <= window.innerWidth"))
          .isEqualTo(true);
    } finally {
      browser.quit();
    }
  }

  @Test
  void writesEachFigureAsSvgFile() {
    for (String figureName : FIGURE_NAMES) {
      assertThat(outputDirectory.resolve("figures/" + figureName + ".svg"))
          .content()
          .startsWith("<svg")
          .doesNotContain("<script");
    }
  }

  @Test
  void escapesSpreadsheetFormulasInTables() {
    for (String tableName :
        List.of("scores", "metrics", "differences", "roc", "thresholds", "threshold_scores")) {
      TsvTable table = readOutput(tableName + ".tsv");
      assertThat(
              Stream.concat(table.header().stream(), table.rows().stream().flatMap(List::stream)))
          .as(tableName)
          .noneMatch(cell -> cell.startsWith("="));
    }
    assertThat(readOutput("metrics.tsv").getStrings("group")).contains("'=1+1");
  }

  @Test
  void comparisonScoresMatchScoreCommand() {
    Path expectedScores = tempDirectory.resolve("expected.tsv");
    runExpectingSuccess(
        "score --weights",
        comparisonWeights,
        "--methylation",
        fixture.files().getMethylationPath(),
        "--out",
        expectedScores);
    assertThat(readOutput("scores.tsv").getDoubles("'=3+3"))
        .containsExactly(readTsv(expectedScores).getDoubles("'=3+3"));
    TsvTable difference =
        readOutput("differences.tsv")
            .filterRows("method", "score")
            .filterRows("other", "'=3+3")
            .filterRows("group", "all");
    assertThat(difference.getOnlyDouble("r2_difference_low")).isPositive();
  }

  @Test
  void evaluateReproducesMetricsOfRun() {
    runExpectingSuccess(
        "evaluate --scores",
        Path.of(
            outputDirectory.resolve("threshold_scores.tsv")
                + ","
                + outputDirectory.resolve("scores.tsv")),
        "--pheno",
        fixture.files().getPhenotypesPath(),
        "--group ancestry --trait",
        SCRIPT_TRAIT,
        "--out",
        tempDirectory.resolve("evaluation"));
    TsvTable expected = readOutput("metrics.tsv");
    TsvTable actual = readTsv(tempDirectory.resolve("evaluation/metrics.tsv"));
    for (String column : List.of("r2", "r2_low", "auc")) {
      assertThat(actual.filterRows("method", "score").getDoubles(column))
          .containsExactly(
              expected.filterRows("method", "score").getDoubles(column), within(1e-12));
      assertThat(actual.filterRows("method", "pt_2").getDoubles(column))
          .containsExactly(expected.filterRows("method", "pt").getDoubles(column), within(1e-12));
    }
  }

  @Test
  void rejectsSampleOverlapWithoutFingerprint() throws IOException {
    Path betas = fixture.files().getMethylationPath();
    Path phenotypes = fixture.files().getPhenotypesPath();
    Path targetEwas = tempDirectory.resolve("ewas.tsv");
    runExpectingSuccess(
        "ewas --methylation", betas, "--pheno", phenotypes, "--trait trait --out", targetEwas);
    // Remove the fingerprint, which other programs do not write.
    Files.write(
        targetEwas,
        Files.readAllLines(targetEwas).stream().filter(line -> !line.startsWith("#")).toList());
    String message =
        Cli.runExpectingError(
            "run --sumstats",
            targetEwas,
            "--methylation",
            betas,
            "--pheno",
            phenotypes,
            "--trait trait --methods t --out",
            tempDirectory.resolve("out"));
    assertThat(message).contains("overlap inflates");
    assertThat(tempDirectory.resolve("out")).doesNotExist();
    assertThat(outputDirectory.resolve("report.html"))
        .content()
        .doesNotContain("overlap inflates", "likely inflated");
  }

  @Test
  void omitsAccuracyFiguresWithoutTrait() {
    runExpectingSuccess(fixture.buildMinimalCommand(tempDirectory.resolve("out"), "--methods t"));
    assertThat(tempDirectory.resolve("out/report.html"))
        .content()
        .contains("No trait", "--trait", "figure-scores", "figure-qq")
        .containsPattern("Manhattan[^<]*positions")
        .doesNotContain("figure-r2");
  }
}
