package org.cpgscore.cli.support;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a non-negative number with an optional, case-insensitive unit prefix: k, m, g or t. */
public final class SizeParser {
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?(?:e\\+?\\d+)?)\\s*([kmgt]?)(?:i?b|bp)?");

  private SizeParser() {}

  /** Parses {@code 4g} or {@code 500MiB} in powers of 1024; empty if {@code text} is malformed. */
  public static Optional<Long> parseBytes(String text) {
    return parseSize(text, 1024).map(Double::longValue);
  }

  /** Parses {@code 2000} or {@code 20kb} in powers of 1000; empty if {@code text} is malformed. */
  public static Optional<Integer> parseBasePairs(String text) {
    return parseSize(text, 1000).map(Double::intValue);
  }

  private static Optional<Double> parseSize(String text, int base) {
    Matcher matcher = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      return Optional.empty();
    }
    String prefix = matcher.group(2);
    int exponent = prefix.isEmpty() ? 0 : 1 + "kmgt".indexOf(prefix);
    return Optional.of(Double.parseDouble(matcher.group(1)) * Math.pow(base, exponent));
  }
}
