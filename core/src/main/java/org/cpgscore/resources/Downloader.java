package org.cpgscore.resources;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.runtime.Version;
import org.jspecify.annotations.Nullable;

/**
 * Downloads files over HTTP or HTTPS, through the proxy that the environment specifies. It retries
 * after status 429 or 503, and resumes an interrupted transfer with a range request.
 */
public final class Downloader {
  /** The limit on consecutive attempts that receive no new bytes. */
  static final int MAX_ATTEMPTS = 5;

  private static final int MAX_REDIRECTS = 10;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MAX_PORT = 65_535;
  private static final int STATUS_OK = 200;
  private static final int STATUS_PARTIAL_CONTENT = 206;
  private static final Set<Integer> REDIRECT_STATUSES = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> RETRYABLE_STATUSES = Set.of(429, 503);
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(60);

  /** Waits between attempts. Tests substitute an implementation that does not block. */
  @FunctionalInterface
  interface Sleeper {
    void sleep(Duration delay) throws InterruptedException;
  }

  /** A failure that may not recur if the request is repeated after {@code delay}. */
  private static final class RetryableException extends IOException {
    private static final long serialVersionUID = 1L;
    private final Duration delay;

    RetryableException(String message, Duration delay, @Nullable Throwable cause) {
      super(message, cause);
      this.delay = delay;
    }
  }

  private final EnvironmentProxySelector proxySelector;
  private final Duration readTimeout;
  private final Sleeper sleeper;

  /**
   * Creates a downloader that reads {@code https_proxy} and related variables from {@code
   * environment}.
   */
  public Downloader(Map<String, String> environment) {
    this(environment, READ_TIMEOUT, Thread::sleep);
  }

  Downloader(Map<String, String> environment, Duration readTimeout, Sleeper sleeper) {
    this.proxySelector = new EnvironmentProxySelector(environment);
    this.readTimeout = readTimeout;
    this.sleeper = sleeper;
  }

  /**
   * Writes the content of {@code url} to {@code file}, replacing any existing content.
   *
   * @throws IOException with the reason as a lower-case clause; {@code file} is then incomplete
   */
  void download(String url, Path file, RunLog log) throws IOException {
    URI uri = requireHttpUrl(parseUri(url));
    // By default the JDK withholds Basic credentials from a proxy that tunnels HTTPS, but those in
    // https_proxy have no other purpose. The JDK reads the property when it first creates a client.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    try (HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(proxySelector)
            .connectTimeout(CONNECT_TIMEOUT)
            .build()) {
      new Transfer(client, uri, file, log).runWithRetries();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the download was cancelled", e);
    }
  }

  /** The state of one download across its attempts. */
  private final class Transfer {
    private final HttpClient client;
    private final URI uri;
    private final Path file;
    private final RunLog log;
    private long receivedBytes;
    private long totalBytes = -1;
    private Optional<String> validator = Optional.empty();
    private int failureCount;

    Transfer(HttpClient client, URI uri, Path file, RunLog log) {
      this.client = client;
      this.uri = uri;
      this.file = file;
      this.log = log;
    }

    void runWithRetries() throws IOException, InterruptedException {
      long maxReceivedBytes = 0;
      while (true) {
        try {
          runAttempt();
          return;
        } catch (RetryableException e) {
          failureCount = receivedBytes > maxReceivedBytes ? 0 : failureCount + 1;
          maxReceivedBytes = Math.max(maxReceivedBytes, receivedBytes);
          if (failureCount == MAX_ATTEMPTS) {
            throw e;
          }
          if (e.delay.isPositive()) {
            log.addNote("Retrying %s in %d s: %s.", uri, e.delay.toSeconds(), e.getMessage());
            sleeper.sleep(e.delay);
          }
        }
      }
    }

    private void runAttempt() throws IOException, InterruptedException {
      HttpResponse<InputStream> response = followRedirects();
      try (InputStream body = response.body()) {
        acceptResponse(response.statusCode(), response.headers());
        copyBody(body);
      }
      if (receivedBytes == 0) {
        throw new IOException("the server sent an empty file");
      }
    }

    /**
     * Returns the first response that is not a redirect. {@link HttpClient.Redirect#NORMAL} is
     * unsuitable: it reuses the first URL's proxy for every host, and resolves a {@code Location}
     * of {@code ?query} incorrectly.
     */
    private HttpResponse<InputStream> followRedirects() throws IOException, InterruptedException {
      URI currentUri = uri;
      for (int redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
        HttpResponse<InputStream> response = sendRequest(currentUri);
        Optional<String> location = response.headers().firstValue("Location");
        if (!REDIRECT_STATUSES.contains(response.statusCode()) || location.isEmpty()) {
          return response;
        }
        response.body().close();
        currentUri = resolveRedirect(currentUri, location.get());
      }
      throw new IOException("the server sent more than " + MAX_REDIRECTS + " redirects");
    }

    private HttpResponse<InputStream> sendRequest(URI target)
        throws IOException, InterruptedException {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(target)
              .timeout(readTimeout)
              .header("User-Agent", "cpgscore/" + Version.getCurrent())
              .header("Accept", "*/*");
      proxySelector
          .findAuthorization(target)
          .ifPresent(value -> request.header("Proxy-Authorization", value));
      if (receivedBytes > 0) {
        request.header("Range", "bytes=" + receivedBytes + "-");
        validator.ifPresent(value -> request.header("If-Range", value));
      }
      try {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      } catch (IOException e) {
        String reason =
            e instanceof ConnectException
                ? "cannot connect to " + target.getHost()
                : describeCause(e);
        // Fail fast on an offline machine, but wait out an outage during a transfer.
        throw receivedBytes == 0
            ? new IOException(reason, e)
            : new RetryableException(reason, computeBackoff(), e);
      }
    }

    /** Checks that a response's body is the file or its remainder, and sets the write position. */
    private void acceptResponse(int status, HttpHeaders headers) throws IOException {
      String reason = "the server returned HTTP status " + status;
      if (RETRYABLE_STATUSES.contains(status)) {
        Duration delay =
            headers
                .firstValue("Retry-After")
                .flatMap(value -> parseRetryAfter(value, Instant.now()))
                .orElse(computeBackoff());
        throw new RetryableException(reason, delay, null);
      }
      if (status == STATUS_PARTIAL_CONTENT && receivedBytes > 0) {
        acceptContentRange(headers.firstValue("Content-Range").orElse(""));
        return;
      }
      if (status != STATUS_OK) {
        throw new IOException(reason);
      }
      if (headers.firstValue("Content-Type").orElse("").startsWith("text/html")) {
        throw new IOException("the server sent a web page instead of the file");
      }
      // After a range request, status 200 means that ranges are unsupported or the file changed.
      receivedBytes = 0;
      totalBytes = headers.firstValueAsLong("Content-Length").orElse(-1);
      validator =
          headers
              .firstValue("ETag")
              .filter(tag -> !tag.startsWith("W/"))
              .or(() -> headers.firstValue("Last-Modified"));
    }

    private void acceptContentRange(String contentRange) throws IOException {
      Matcher range = CONTENT_RANGE.matcher(contentRange);
      if (!range.matches()
          || Long.parseLong(range.group(1)) != receivedBytes
          || (totalBytes >= 0 && Long.parseLong(range.group(2)) != totalBytes)) {
        throw new IOException(
            Messages.format(
                "the server sent Content-Range %s, which does not continue the %,d bytes received",
                Messages.quote(contentRange), receivedBytes));
      }
      totalBytes = Long.parseLong(range.group(2));
    }

    private void copyBody(InputStream body) throws IOException, InterruptedException {
      StandardOpenOption mode =
          receivedBytes == 0 ? StandardOpenOption.TRUNCATE_EXISTING : StandardOpenOption.APPEND;
      try (OutputStream output = Files.newOutputStream(file, StandardOpenOption.CREATE, mode);
          RunLog.Step step =
              log.startStep("Downloading " + file.getFileName(), Math.max(0, totalBytes))) {
        step.advance(receivedBytes);
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = readChunk(body, buffer)) >= 0; ) {
          output.write(buffer, 0, count);
          receivedBytes += count;
          step.advance(count);
        }
      }
      if (receivedBytes < totalBytes) {
        throw createInterruptionError(new EOFException("the response ended early"));
      }
    }

    /** Reads with a timeout, because {@link HttpRequest#timeout} does not cover the body. */
    private int readChunk(InputStream body, byte[] buffer)
        throws RetryableException, InterruptedException {
      FutureTask<Integer> read = new FutureTask<>(() -> body.read(buffer));
      Thread.startVirtualThread(read);
      try {
        return read.get(readTimeout.toMillis(), TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        throw createInterruptionError(e);
      } catch (TimeoutException _) {
        throw createInterruptionError(
            new HttpTimeoutException("no data for " + readTimeout.toSeconds() + " s"));
      } finally {
        read.cancel(true);
      }
    }

    private RetryableException createInterruptionError(Exception cause) {
      return new RetryableException(
          Messages.format(
              "the transfer was interrupted after %,d bytes (%s)",
              receivedBytes, describeCause(cause)),
          Duration.ZERO,
          cause);
    }

    private Duration computeBackoff() {
      return Duration.ofSeconds(1L << failureCount);
    }
  }

  /**
   * Returns the delay that a {@code Retry-After} value (seconds or a date) requests, limited to one
   * minute, or empty if it is malformed.
   */
  static Optional<Duration> parseRetryAfter(String value, Instant now) {
    try {
      long seconds =
          value.matches("\\d{1,18}")
              ? Long.parseLong(value)
              : DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from).getEpochSecond()
                  - now.getEpochSecond();
      return Optional.of(Duration.ofSeconds(Math.clamp(seconds, 0, MAX_RETRY_DELAY.toSeconds())));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /** Resolves {@code location} against {@code base}, rejecting a downgrade from HTTPS. */
  static URI resolveRedirect(URI base, String location) throws IOException {
    // URI.resolve follows RFC 2396, which drops the last path segment before a bare query.
    String reference = location.startsWith("?") ? base.getRawPath() + location : location;
    URI target = requireHttpUrl(base.resolve(parseUri(reference)));
    if ("https".equalsIgnoreCase(base.getScheme())
        && !"https".equalsIgnoreCase(target.getScheme())) {
      throw new IOException(
          "the server redirects to the unencrypted URL " + Messages.quote(location));
    }
    return target;
  }

  static boolean isHttpUrl(URI uri) {
    return uri.getHost() != null
        && uri.getPort() <= MAX_PORT
        && String.valueOf(uri.getScheme()).matches("(?i)https?");
  }

  private static URI requireHttpUrl(URI uri) throws IOException {
    if (!isHttpUrl(uri)) {
      throw new IOException(Messages.quote(uri.toString()) + " is not an HTTP or HTTPS URL");
    }
    return uri;
  }

  private static URI parseUri(String text) throws IOException {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new IOException(Messages.quote(text) + " is not a valid URL", e);
    }
  }

  /**
   * Returns the innermost message in the chain of causes; the client's wrappers often have none.
   */
  private static String describeCause(Throwable failure) {
    String message = failure.toString();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      message = Objects.requireNonNullElse(cause.getMessage(), message);
    }
    return message;
  }
}
