package org.cpgscore.resources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Downloads from scripted servers that the test starts on the loopback address. */
@Timeout(60)
class DownloaderTest {
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);
  private static final int PREFIX_LENGTH = 300;
  private static final String ETAG = "\"v1\"";

  private record Request(String target, Headers headers) {}

  private final byte[] content = new byte[1000];
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final List<Duration> delays = new ArrayList<>();
  private Path file;

  @BeforeEach
  void createContent(@TempDir Path directory) {
    new SplittableRandom(1).nextBytes(content);
    file = directory.resolve("file");
  }

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
  }

  /** Starts a server that uses {@code handlers} in order, repeating the last; returns its URL. */
  private String startServer(HttpHandler... handlers) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    AtomicInteger requestCount = new AtomicInteger();
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              new Request(exchange.getRequestURI().toString(), exchange.getRequestHeaders()));
          handlers[Math.min(requestCount.getAndIncrement(), handlers.length - 1)].handle(exchange);
        });
    server.start();
    servers.add(server);
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static HttpHandler createHandler(int status, byte[] body, String... headers) {
    return exchange -> {
      try (exchange) {
        exchange.getResponseHeaders().putAll(Headers.of(headers));
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
      }
    };
  }

  private static HttpHandler createEmptyHandler(int status, String... headers) {
    return createHandler(status, new byte[0], headers);
  }

  private HttpHandler createRangeHandler(int from, int to, int totalLength) {
    return createHandler(
        206,
        Arrays.copyOfRange(content, from, to),
        "Content-Range",
        "bytes " + from + "-" + (to - 1) + "/" + totalLength);
  }

  /** Announces the whole content, sends only a prefix and leaves the connection open. */
  private void sendPrefix(HttpExchange exchange) throws IOException {
    exchange.getResponseHeaders().add("ETag", ETAG);
    exchange.sendResponseHeaders(200, content.length);
    exchange.getResponseBody().write(content, 0, PREFIX_LENGTH);
    exchange.getResponseBody().flush();
  }

  /** Closes the connection once the client has stored the prefix, so the offset is predictable. */
  private void sendPrefixAndDisconnect(HttpExchange exchange) throws IOException {
    try (exchange) {
      sendPrefix(exchange);
      Instant deadline = Instant.now().plus(READ_TIMEOUT);
      while (file.toFile().length() < PREFIX_LENGTH && Instant.now().isBefore(deadline)) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private void downloadFile(String url) throws IOException {
    downloadFile(url, Map.of("no_proxy", "127.0.0.1"), READ_TIMEOUT);
  }

  private void downloadFile(String url, Map<String, String> environment, Duration readTimeout)
      throws IOException {
    new Downloader(environment, readTimeout, delays::add)
        .download(url, file, RunLog.createSilent());
  }

  private List<String> getHeaderValues(String name) {
    return requests.stream().map(request -> request.headers().getFirst(name)).toList();
  }

  @Test
  void followsRelativeAndQueryOnlyRedirects() throws IOException {
    String url =
        startServer(
            createEmptyHandler(302, "Location", "../b/file"),
            createEmptyHandler(307, "Location", "?t=1"),
            createHandler(200, content));
    downloadFile(url + "/a/start?old=1");
    assertThat(requests)
        .extracting(Request::target)
        .containsExactly("/a/start?old=1", "/b/file", "/b/file?t=1");
    assertThat(file).hasBinaryContent(content);
  }

  @Test
  void rejectsRedirectLoop() throws IOException {
    String url = startServer(createEmptyHandler(302, "Location", "/loop"));
    assertThatThrownBy(() -> downloadFile(url)).hasMessageContaining("10 redirects");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://data.example/file", "ftp://data.example/file", "two words"})
  void rejectsUnencryptedOrInvalidRedirectTarget(String location) {
    assertThatThrownBy(
            () -> Downloader.resolveRedirect(URI.create("https://data.example/"), location))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(location);
  }

  @Test
  void selectsProxyAndCredentialsForEachRedirect() throws IOException {
    String exemptUrl = startServer(createHandler(200, content));
    String proxiedUrl = startServer(createEmptyHandler(404));
    String proxyUrl = startServer(createEmptyHandler(302, "Location", exemptUrl + "/file"));
    downloadFile(
        proxiedUrl + "/start",
        Map.of(
            "http_proxy",
            proxyUrl.replace("//", "//a:b@"),
            "no_proxy",
            URI.create(exemptUrl).getAuthority()),
        READ_TIMEOUT);
    // Only a request to a proxy has an absolute target.
    assertThat(requests)
        .extracting(Request::target)
        .containsExactly(proxiedUrl + "/start", "/file");
    assertThat(getHeaderValues("Proxy-Authorization")).containsExactly("Basic YTpi", null);
    assertThat(file).hasBinaryContent(content);
  }

  @Test
  void retriesAfterBoundedRetryAfterDelay() throws IOException {
    downloadFile(
        startServer(
            createEmptyHandler(429, "Retry-After", "7"),
            createEmptyHandler(503, "Retry-After", "86400"),
            createHandler(200, content)));
    assertThat(delays).extracting(Duration::toSeconds).containsExactly(7L, 60L);
    assertThat(file).hasBinaryContent(content);
  }

  @Test
  void backsOffExponentiallyUntilAttemptLimit() throws IOException {
    String url = startServer(createEmptyHandler(503));
    assertThatThrownBy(() -> downloadFile(url)).hasMessageContaining("503");
    assertThat(requests).hasSize(Downloader.MAX_ATTEMPTS);
    assertThat(delays).extracting(Duration::toSeconds).containsExactly(1L, 2L, 4L, 8L);
  }

  @Test
  void parsesRetryAfterDates() {
    Instant now = Instant.parse("2015-10-21T07:28:00Z");
    assertThat(Downloader.parseRetryAfter("Wed, 21 Oct 2015 07:28:20 GMT", now))
        .contains(Duration.ofSeconds(20));
    assertThat(Downloader.parseRetryAfter("Wed, 21 Oct 2015 07:00:00 GMT", now))
        .contains(Duration.ZERO);
    assertThat(Downloader.parseRetryAfter("-1", now)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "404, text/plain, 404",
    "206, text/plain, 206",
    "200, text/html, web page",
    "200, text/plain, empty"
  })
  void doesNotRetryPermanentFailure(int status, String contentType, String expectedReason)
      throws IOException {
    String url = startServer(createEmptyHandler(status, "Content-Type", contentType));
    assertThatThrownBy(() -> downloadFile(url)).hasMessageContaining(expectedReason);
    assertThat(requests).hasSize(1);
  }

  @Test
  void resumesInterruptedTransferWithRangeRequests() throws IOException {
    downloadFile(
        startServer(
            this::sendPrefixAndDisconnect,
            createEmptyHandler(503),
            createRangeHandler(PREFIX_LENGTH, 700, 1000),
            createRangeHandler(700, 1000, 1000)));
    assertThat(getHeaderValues("Range"))
        .containsExactly(null, "bytes=300-", "bytes=300-", "bytes=700-");
    assertThat(getHeaderValues("If-Range")).containsExactly(null, ETAG, ETAG, ETAG);
    assertThat(file).hasBinaryContent(content);
  }

  @Test
  void resumesAfterReadTimeout() throws IOException {
    String url = startServer(this::sendPrefix, createRangeHandler(PREFIX_LENGTH, 1000, 1000));
    downloadFile(url, Map.of("no_proxy", "127.0.0.1"), Duration.ofSeconds(3));
    assertThat(file).hasBinaryContent(content);
  }

  @Test
  void restartsWhenServerSendsWholeFile() throws IOException {
    byte[] replacement = {1, 2, 3};
    downloadFile(startServer(this::sendPrefixAndDisconnect, createHandler(200, replacement)));
    assertThat(file).hasBinaryContent(replacement);
  }

  @ParameterizedTest
  @CsvSource({"200, 1000", "300, 2000"})
  void rejectsRangeWithWrongOffsetOrLength(int offset, int totalLength) throws IOException {
    String url =
        startServer(this::sendPrefixAndDisconnect, createRangeHandler(offset, 1000, totalLength));
    assertThatThrownBy(() -> downloadFile(url))
        .hasMessageContaining("bytes " + offset + "-999/" + totalLength);
  }

  @Test
  void stopsResumingWithoutProgress() throws IOException {
    String url = startServer(this::sendPrefixAndDisconnect);
    assertThatThrownBy(() -> downloadFile(url)).hasMessageContaining("interrupted");
    assertThat(requests).hasSize(1 + Downloader.MAX_ATTEMPTS);
  }
}
