package org.cpgscore.methods;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/**
 * The sentences that state, for the methods section of a paper, what a method did and with which
 * settings. Reports render them and add no numbers.
 */
public record MethodDescription(List<Sentence> sentences) {

  /** A reference, which the report numbers at its first use. */
  public record Citation(String text) {}

  /** A format string and its arguments, of which any {@link Citation} is rendered as its number. */
  public record Sentence(String format, List<Object> arguments) {}

  /** Returns a description of one sentence. */
  public static MethodDescription of(String format, Object... arguments) {
    return new MethodDescription(List.of()).withSentence(format, arguments);
  }

  /** Returns this description followed by one more sentence. */
  public MethodDescription withSentence(String format, Object... arguments) {
    return new MethodDescription(
        Stream.concat(sentences.stream(), Stream.of(new Sentence(format, List.of(arguments))))
            .toList());
  }

  /** Formats a setting in its shortest exact form, such as {@code 0.3} or {@code 1e-7}. */
  public static String formatSetting(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toString().replace('E', 'e');
  }
}
