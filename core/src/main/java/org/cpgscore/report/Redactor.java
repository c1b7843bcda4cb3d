package org.cpgscore.report;

import java.util.Collection;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cpgscore.runtime.Messages;

/**
 * Removes identifiers from log messages before they are published. Messages quote every value that
 * comes from an input, including IDs of samples that were never analysed, so quoted values are
 * removed unless they are known to be safe.
 */
public final class Redactor {
  static final String PLACEHOLDER = "[withheld]";

  /** A value ends at a quotation mark that a delimiter follows, as values may contain marks. */
  private static final Pattern QUOTED_VALUE = Pattern.compile("(?s)\".*?\"(?=$|[\\s,.;:)])");

  private static final Pattern PROBE_ID =
      Pattern.compile("\"(cg\\d{8}|ch\\.\\w+\\.\\d+[FR])\\w*\"");
  private static final Pattern RARE_LEVEL = Pattern.compile("\"[^\"]*\"(?= \\([1-4]\\))");
  private static final Pattern PLACEHOLDER_LIST =
      Pattern.compile("\\[withheld](?:, (?:\\[withheld]|\\.\\.\\.))+");

  private final Set<String> quotedSafeNames;
  private final Collection<String> sampleIds;

  /**
   * Creates a redactor.
   *
   * @param safeNames the names of columns, scores and large groups, which may be published
   * @param sampleIds IDs to remove even if unquoted, unless they are indistinguishable from numbers
   *     or words
   */
  public Redactor(Collection<String> safeNames, Collection<String> sampleIds) {
    quotedSafeNames = safeNames.stream().map(Messages::quote).collect(Collectors.toSet());
    this.sampleIds = sampleIds.stream().filter(id -> !id.matches("[\\d.,]*|\\p{L}+|R2")).toList();
  }

  /** Returns {@code text} without sample IDs and without quoted values that are not safe. */
  public String redactMessage(String text) {
    String redacted = redactSampleIds(QUOTED_VALUE.matcher(text).replaceAll(this::replaceValue));
    return PLACEHOLDER_LIST.matcher(redacted).replaceAll(PLACEHOLDER);
  }

  /**
   * Returns {@code text} without the known sample IDs and without levels of fewer than 5 samples,
   * which can be IDs.
   */
  public String redactInterpretation(String text) {
    return redactSampleIds(RARE_LEVEL.matcher(text).replaceAll(PLACEHOLDER));
  }

  private String redactSampleIds(String text) {
    String redacted = text;
    for (String id : sampleIds) {
      if (redacted.contains(id)) {
        redacted =
            redacted.replaceAll(
                "(?<!\\p{Alnum})" + Pattern.quote(id) + "(?!\\p{Alnum})", PLACEHOLDER);
      }
    }
    return redacted;
  }

  private String replaceValue(MatchResult match) {
    String value = match.group();
    return quotedSafeNames.contains(value) || PROBE_ID.matcher(value).matches()
        ? Matcher.quoteReplacement(value)
        : PLACEHOLDER;
  }
}
