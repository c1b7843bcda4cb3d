package org.cpgscore.resources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the selection rules only; no connection is opened and no name is resolved. */
class EnvironmentProxySelectorTest {
  private static final URI HTTP_URL = URI.create("http://data.example/file");
  private static final URI HTTPS_URL = URI.create("https://data.example/file");

  private static Proxy createProxy(String host, int port) {
    return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
  }

  @Test
  void schemeVariableOverridesAllProxy() {
    var selector =
        new EnvironmentProxySelector(
            Map.of("HTTPS_PROXY", "secure.example:3128", "all_proxy", "http://general.example"));
    assertThat(selector.select(HTTPS_URL)).containsExactly(createProxy("secure.example", 3128));
    assertThat(selector.select(HTTP_URL)).containsExactly(createProxy("general.example", 80));
  }

  @Test
  void lowerCaseVariableOverridesUpperCase() {
    var selector =
        new EnvironmentProxySelector(
            Map.of("http_proxy", "lower.example:1", "HTTP_PROXY", "upper.example:2"));
    assertThat(selector.select(HTTP_URL)).containsExactly(createProxy("lower.example", 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                           | https://data.example/      | true
          other.example, DATA.example | https://data.example/      | true
          data.example                | https://www.data.example/  | true
          .data.example               | https://data.example/      | true
          *.data.example              | https://www.data.example/  | true
          data.example                | https://bigdata.example/   | false
          data.example:8443           | https://data.example:8443/ | true
          data.example:8443           | https://data.example/      | false
          data.example:443            | https://data.example/      | true
          data.example:443            | http://data.example/       | false
          192.0.2.7:81                | http://192.0.2.7:81/       | true
          2.7                         | http://192.0.2.7/          | false
          192.0.2.0/25                | http://192.0.2.127/        | true
          192.0.2.0/25                | http://192.0.2.128/        | false
          192.0.2.7/32                | http://192.0.2.7/          | true
          192.0.2.7/33                | http://192.0.2.7/          | false
          0.0.0.0/0                   | http://192.0.2.7/          | true
          0.0.0.0/0                   | http://data.example/       | false
          0.0.0.0/0                   | http://[2001:db8::1]/      | false
          2001:db8::/48               | http://[2001:db8:0:5::1]/  | true
          2001:db8::/48               | http://[2001:db8:1::1]/    | false
          2001:db8:0::1               | http://[2001:db8::1]/      | true
          [2001:db8::1]:81            | http://[2001:db8::1]:81/   | true
          [2001:db8::1]:81            | http://[2001:db8::1]/      | false
          invalid/8                   | http://192.0.2.7/          | false
          """)
  void appliesNoProxyEntries(String noProxy, URI url, boolean exempt) {
    var selector =
        new EnvironmentProxySelector(
            Map.of("all_proxy", "user:secret@proxy.example:8080", "no_proxy", noProxy));
    assertThat(selector.select(url))
        .containsExactly(exempt ? Proxy.NO_PROXY : createProxy("proxy.example", 8080));
    assertThat(selector.findAuthorization(url).isEmpty()).isEqualTo(exempt);
  }

  /** The expected value is the example in RFC 7617. */
  @Test
  void encodesPercentDecodedCredentials() {
    var selector =
        new EnvironmentProxySelector(
            Map.of("https_proxy", "http://Aladdin:open%20sesame@proxy.example"));
    assertThat(selector.findAuthorization(HTTPS_URL))
        .contains("Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socks5://user:secret@proxy.example",
        "user:secret@proxy example",
        "user:secret@proxy.example:99999"
      })
  void rejectsInvalidProxyWithoutRevealingPassword(String value) {
    var selector = new EnvironmentProxySelector(Map.of("all_proxy", value));
    assertThatThrownBy(() -> selector.select(HTTPS_URL))
        .isInstanceOf(UncheckedIOException.class)
        .rootCause()
        .hasMessageContaining("all_proxy")
        .hasMessageNotContaining("secret");
  }
}
