package org.cpgscore.runtime;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Formats values for errors, warnings and notes. */
public final class Messages {
  private static final int MAX_QUOTED_LENGTH = 60;
  private static final int EXAMPLE_COUNT = 3;

  private Messages() {}

  /** Calls {@link String#format} with {@link Locale#ROOT}. */
  public static String format(String format, @Nullable Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }

  /**
   * Returns {@code count} with the singular or plural of {@code noun}: "1 probe", "1,200 probes".
   */
  public static String formatCount(long count, String noun) {
    return format("%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Returns user-supplied {@code text} truncated, {@linkplain #sanitise sanitised} and quoted. */
  public static String quote(String text) {
    String truncated =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return '"' + sanitise(truncated) + '"';
  }

  /**
   * Replaces control characters other than line feeds with {@code ?}, so that {@code text} cannot
   * send escape sequences to a terminal.
   */
  public static String sanitise(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n]]", "?");
  }

  /** Returns the first three {@code names}, quoted, with an ellipsis if there are more. */
  public static String formatExamples(Collection<String> names) {
    return formatList(names.stream().limit(EXAMPLE_COUNT).toList(), EXAMPLE_COUNT)
        + (names.size() > EXAMPLE_COUNT ? ", ..." : "");
  }

  /** Returns the first {@code limit} of {@code names}, quoted, and the number omitted. */
  public static String formatList(Collection<String> names, int limit) {
    String quoted =
        names.stream().limit(limit).map(Messages::quote).collect(Collectors.joining(", "));
    return names.size() > limit ? format("%s and %,d more", quoted, names.size() - limit) : quoted;
  }
}
