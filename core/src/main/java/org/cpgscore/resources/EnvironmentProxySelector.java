package org.cpgscore.resources;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Selects an HTTP proxy from {@code http_proxy}, {@code https_proxy}, {@code all_proxy} and {@code
 * no_proxy}, or their upper-case forms. If none applies to a URL, the JVM's proxy settings do.
 *
 * <p>A {@code no_proxy} entry is {@code *}, a domain (which includes its subdomains), an IP address
 * or a CIDR range. A domain or an address may have a port. Host names are never resolved, so
 * addresses and ranges match only URLs with a literal address.
 */
final class EnvironmentProxySelector extends ProxySelector {
  private static final int HTTP_PORT = 80;
  private static final int HTTPS_PORT = 443;
  private static final Pattern ENTRY_SEPARATOR = Pattern.compile("[,\\s]+");
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");
  private static final Pattern CIDR_RANGE = Pattern.compile("(.+)/(\\d{1,3})");

  private final Map<String, String> environment;

  EnvironmentProxySelector(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Returns the proxy for {@code uri}.
   *
   * @throws UncheckedIOException if the applicable variable is not the URL of an HTTP proxy
   */
  @Override
  public List<Proxy> select(URI uri) {
    if (isExempt(uri)) {
      return List.of(Proxy.NO_PROXY);
    }
    return findProxyUri(uri)
        .map(proxy -> InetSocketAddress.createUnresolved(proxy.getHost(), getEffectivePort(proxy)))
        .map(address -> List.of(new Proxy(Proxy.Type.HTTP, address)))
        .orElseGet(() -> ProxySelector.getDefault().select(uri));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException cause) {
    // There is no alternative proxy; the HTTP client reports the failure.
  }

  /**
   * Returns the {@code Proxy-Authorization} value for {@code uri}, if its proxy's URL has
   * credentials.
   */
  Optional<String> findAuthorization(URI uri) {
    if (isExempt(uri)) {
      return Optional.empty();
    }
    return findProxyUri(uri)
        .map(URI::getUserInfo)
        .map(userInfo -> userInfo.contains(":") ? userInfo : userInfo + ":")
        .map(credentials ->
            "Basic "
                + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8)));
  }

  private Optional<URI> findProxyUri(URI uri) {
    return Stream.of(uri.getScheme().toLowerCase(Locale.ROOT) + "_proxy", "all_proxy")
        .filter(name -> !getVariable(name).isEmpty())
        .findFirst()
        .map(this::parseProxyVariable);
  }

  private URI parseProxyVariable(String name) {
    String value = getVariable(name);
    URI proxy;
    try {
      proxy = new URI(value.contains("://") ? value : "http://" + value);
    } catch (URISyntaxException _) {
      throw createInvalidProxyError(name);
    }
    if (!Downloader.isHttpUrl(proxy)) {
      throw createInvalidProxyError(name);
    }
    return proxy;
  }

  /** Omits the variable's value and any parser exception, which could reveal a password. */
  private static UncheckedIOException createInvalidProxyError(String name) {
    return new UncheckedIOException(
        new IOException(name + " is not an HTTP proxy URL such as http://proxy:8080"));
  }

  private String getVariable(String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }

  private boolean isExempt(URI uri) {
    String host = uri.getHost().toLowerCase(Locale.ROOT);
    return ENTRY_SEPARATOR
        .splitAsStream(getVariable("no_proxy").toLowerCase(Locale.ROOT))
        .anyMatch(entry -> matchesEntry(host, getEffectivePort(uri), entry));
  }

  private static boolean matchesEntry(String host, int port, String entry) {
    Matcher range = CIDR_RANGE.matcher(entry);
    if (range.matches()) {
      return matchesRange(host, range.group(1), Integer.parseInt(range.group(2)));
    }
    Matcher hostAndPort = HOST_AND_PORT.matcher(entry);
    if (hostAndPort.matches()) {
      return port == Integer.parseInt(hostAndPort.group(2))
          && matchesHost(host, hostAndPort.group(1));
    }
    return matchesHost(host, entry);
  }

  private static boolean matchesHost(String host, String pattern) {
    if (pattern.equals("*")) {
      return true;
    }
    Optional<InetAddress> address = parseAddress(host);
    if (address.isPresent()) {
      return address.equals(parseAddress(pattern));
    }
    String domain = pattern.replaceFirst("^\\*?\\.", "");
    return host.equals(domain) || host.endsWith("." + domain);
  }

  private static boolean matchesRange(String host, String network, int prefixLength) {
    byte[] hostBytes = parseAddress(host).map(InetAddress::getAddress).orElse(null);
    byte[] networkBytes = parseAddress(network).map(InetAddress::getAddress).orElse(null);
    if (hostBytes == null || networkBytes == null || hostBytes.length != networkBytes.length) {
      return false;
    }
    BigInteger differingBits = new BigInteger(1, hostBytes).xor(new BigInteger(1, networkBytes));
    return differingBits.bitLength() <= hostBytes.length * Byte.SIZE - prefixLength;
  }

  private static Optional<InetAddress> parseAddress(String literal) {
    try {
      return Optional.of(InetAddress.ofLiteral(literal));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static int getEffectivePort(URI uri) {
    int defaultPort = "https".equalsIgnoreCase(uri.getScheme()) ? HTTPS_PORT : HTTP_PORT;
    return uri.getPort() < 0 ? defaultPort : uri.getPort();
  }
}
