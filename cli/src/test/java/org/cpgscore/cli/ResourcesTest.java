package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runCommand;
import static org.cpgscore.cli.Cli.runExpectingError;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FileUtils;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.io.CacheDirectory;
import org.cpgscore.io.Checksums;
import org.cpgscore.io.InputSource;
import org.cpgscore.resources.Catalogue;
import org.cpgscore.resources.Downloader;
import org.cpgscore.resources.Resource;
import org.cpgscore.resources.ResourceCache;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests resource names and downloads with a test catalogue and a loopback HTTP server. */
class ResourcesTest {
  private static final String WEIGHTS_CSV = "cpg,coef\ncg00000001,2\n";

  @TempDir Path tempDirectory;
  private final List<String> requestUris = new CopyOnWriteArrayList<>();
  private final Path cacheDirectory = CacheDirectory.getPath();
  private HttpServer server;

  @BeforeEach
  void startServerAndWriteCatalogue() throws IOException {
    assumeTrue(
        cacheDirectory.endsWith("test-cache"),
        "CPGSCORE_CACHE must be the build's test-cache, because these tests delete its content.");
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::handleRequest);
    server.start();
    String sha256 =
        Checksums.computeSha256(
            InputSource.of(Files.writeString(tempDirectory.resolve("w.csv"), WEIGHTS_CSV)));
    List<String> entries =
        List.of(
            formatEntry("test-score", "weights", null, "/moved", sha256),
            formatEntry("test-truncated", "weights", null, "/truncated", null),
            formatEntry("test-corrupt", "weights", null, "/file", "00"),
            formatEntry("test-missing", "weights", null, "/missing", null),
            formatEntry("test-html", "weights", null, "/html", null),
            formatEntry("test-loop", "weights", null, "/loop", null),
            formatEntry("test-array", "manifest", "hg38", "/file", null),
            formatEntry("test-array-hg19", "manifest", "hg19", "/file", null),
            formatEntry("test-cells", "cells", null, "/file", null),
            formatEntry("test-genome", "genome", "hg19", "/file", null));
    Files.writeString(
        Files.createDirectories(cacheDirectory).resolve("catalogue.json"), entries.toString());
  }

  @AfterEach
  void stopServerAndClearCache() throws IOException {
    if (server == null) {
      return;
    }
    server.stop(0);
    Files.delete(cacheDirectory.resolve("catalogue.json"));
    FileUtils.deleteDirectory(cacheDirectory.resolve("resources").toFile());
  }

  private String getServerUrl() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Returns the JSON of a catalogue entry; {@code build} and {@code sha256} may be null. */
  private String formatEntry(
      String name, String kind, String build, String urlPath, String sha256) {
    return """
    {"name": "%s", "kind": "%s", "build": %s, "description": "A test", "citation": "Author 2020",
     "licence": "MIT", "files": [{"name": "%1$s.csv", "url": "%s", "sha256": %s}]}\
    """
        .formatted(
            name,
            kind,
            formatJsonString(build),
            getServerUrl() + urlPath,
            formatJsonString(sha256));
  }

  private static String formatJsonString(String value) {
    return value == null ? "null" : '"' + value + '"';
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    // The request URI is absolute only if the client uses this server as a proxy.
    requestUris.add(exchange.getRequestURI().toString());
    String path = exchange.getRequestURI().getPath();
    try (exchange) {
      if (path.matches("/moved|/loop")) {
        exchange.getResponseHeaders().add("Location", path.equals("/loop") ? path : "/file");
        exchange.sendResponseHeaders(302, -1);
        return;
      }
      exchange
          .getResponseHeaders()
          .add("Content-Type", path.equals("/html") ? "text/html" : "text/plain");
      exchange.sendResponseHeaders(
          path.equals("/missing") ? 404 : 200,
          WEIGHTS_CSV.length() + (path.equals("/truncated") ? 100 : 0));
      exchange.getResponseBody().write(WEIGHTS_CSV.getBytes(StandardCharsets.UTF_8));
      exchange.getResponseBody().flush();
    }
  }

  private Path writeBetas() {
    return writeLines(tempDirectory, "betas.csv", "probe,A", "cg00000001,0.25");
  }

  private Object[] prepareScoreCommand(String resourceName) {
    return new Object[] {
      "score --force --weights",
      resourceName,
      "--methylation",
      writeBetas(),
      "--out",
      tempDirectory.resolve("s.tsv")
    };
  }

  @Test
  void followsRedirectCachesDownloadAndVerifiesChecksum() throws IOException {
    assertThat(runExpectingSuccess(prepareScoreCommand("test-score")).stderr())
        .contains("Downloading", "test-score", "Author 2020");
    assertThat(readTsv(tempDirectory.resolve("s.tsv")).getOnlyDouble("test-score")).isEqualTo(0.5);
    runExpectingSuccess(prepareScoreCommand("Test_Score"));
    assertThat(requestUris).containsExactly("/moved", "/file");
    assertThat(runExpectingSuccess("resources").stdout())
        .containsPattern("test-score +--weights +yes");
    Files.writeString(
        cacheDirectory.resolve("resources/test-score/test-score.csv"), "cpg,coef\ncg00000001,3\n");
    assertThat(runExpectingError(prepareScoreCommand("test-score")))
        .contains("test-score.csv", "checksum");
  }

  @ParameterizedTest
  @CsvSource({
    "test-truncated,22 bytes",
    "test-corrupt,checksum",
    "test-missing,' 404'",
    "test-html,web page",
    "test-loop,redirect"
  })
  void failedDownloadLeavesNoFilesAndExplainsOfflineUse(String resourceName, String cause) {
    Cli.Result result = runCommand("resources download", resourceName);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.stderr())
        .contains(cause, "cpgscore resources download " + resourceName, "CPGSCORE_CACHE")
        .doesNotContain("\tat ");
    assertThat(cacheDirectory.resolve("resources")).doesNotExist();
    assertThat(cacheDirectory).isDirectoryNotContaining("glob:**partial*");
  }

  @Test
  void usesProxyUnlessNoProxyListsHost() {
    Resource resource =
        Catalogue.loadCatalogue(cacheDirectory).findResource("test-array").orElseThrow();
    new ResourceCache(
            tempDirectory.resolve("proxied"), new Downloader(Map.of("HTTP_PROXY", getServerUrl())))
        .fetchResource(resource, RunLog.createSilent());
    new ResourceCache(
            tempDirectory.resolve("direct"),
            new Downloader(Map.of("http_proxy", getServerUrl(), "no_proxy", "x.org, 127.0.0.1")))
        .fetchResource(resource, RunLog.createSilent());
    assertThat(requestUris).containsExactly(getServerUrl() + "/file", "/file");
  }

  @Test
  void rejectsInvalidResourceNamesBeforeDownloading() {
    assertThat(
            runExpectingError(
                "regions --manifest test-array --genome test-genome --methylation",
                writeBetas(),
                "--out",
                tempDirectory.resolve("r.tsv")))
        .contains("hg38", "--manifest test-array-hg19");
    assertThat(runExpectingError(prepareScoreCommand("test-array")))
        .contains("test-array", "for --manifest");
    assertThat(runExpectingError(prepareScoreCommand("test-scor")))
        .contains("no such file", "resource", "\"test-score\"");
    assertThat(runExpectingSuccess("resources test-score").stdout())
        .contains("Author 2020", "not downloaded");
    assertThat(requestUris).isEmpty();
  }

  @Test
  void acceptsCellReferenceOnlyForCellReferenceOption() {
    Path betas = writeBetas();
    assertThat(runExpectingSuccess("resources").stdout())
        .containsPattern("test-cells +--cell-reference ");
    assertThat(
            runExpectingError(
                "run --reference test-cells --sumstats", betas, "--methylation", betas))
        .contains("test-cells", "for --cell-reference");
    assertThat(
            runExpectingError(
                "cells --cell-reference test-score --methylation",
                betas,
                "--out",
                tempDirectory.resolve("c.tsv")))
        .contains("test-score", "for --weights");
    assertThat(requestUris).isEmpty();
  }

  @Test
  void rejectsCatalogueEntryThatResolvesOutsideCache() throws IOException {
    Files.writeString(
        cacheDirectory.resolve("catalogue.json"),
        "[" + formatEntry("../out", "weights", null, "/file", null) + "]");
    assertThat(runExpectingError("resources")).contains("catalogue.json", "not a catalogue");
  }

  @Test
  void bundledEntriesUseHttpsAndFileNamesThatMatchTheirBuild() {
    Catalogue bundledCatalogue = Catalogue.loadCatalogue(tempDirectory);
    assertThat(bundledCatalogue.listResources())
        .extracting(Resource::name)
        .contains("27k", "450k", "epic", "epicv2", "msa", "hg38", "reese2017", "horvath2013");
    for (Resource resource : bundledCatalogue.listResources()) {
      assertThat(resource.files()).allMatch(file -> file.url().startsWith("https://"));
      assertThat(GenomeBuild.detectFromName(resource.files().getFirst().name()))
          .isEqualTo(resource.getGenomeBuild());
    }
  }
}
