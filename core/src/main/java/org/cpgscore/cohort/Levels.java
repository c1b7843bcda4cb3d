package org.cpgscore.cohort;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/** Compares the labels of a categorical column with each other and with the user's arguments. */
public final class Levels {
  private static final int MAX_LISTED_LEVELS = 10;
  private static final Pattern ZERO_DECIMALS = Pattern.compile("(?<=\\d)\\.0+$");

  /** Pairs of opposite levels, each with its spellings. */
  private static final List<List<Set<String>>> DICHOTOMIES =
      List.of(
          List.of(Set.of("yes", "y", "true"), Set.of("no", "n", "false")),
          List.of(Set.of("female", "f"), Set.of("male", "m")),
          List.of(Set.of("positive", "pos", "+"), Set.of("negative", "neg", "-")),
          List.of(Set.of("case", "cases"), Set.of("control", "controls", "ctrl")));

  private Levels() {}

  /**
   * Returns the {@code levels} that {@code argument} names, ignoring case. Commas separate its
   * names, except where they are part of a level.
   *
   * @throws InputException if a name is not a level of {@code columnName}
   */
  public static List<String> resolveLevels(
      String argument, List<String> levels, String columnName, Parameter parameter) {
    List<String> parts = List.of(argument.split(",", -1));
    List<String> resolved = new ArrayList<>();
    for (int from = 0, to; from < parts.size(); from = to) {
      List<String> matches = List.of();
      for (to = parts.size(); to > from; to--) {
        matches = findLevels(String.join(",", parts.subList(from, to)).strip(), levels);
        if (!matches.isEmpty()) {
          break;
        }
      }
      if (matches.isEmpty()) {
        throw InputException.of(
            "%s %s is not a level of column %s. Its levels are %s.",
            parameter,
            Messages.quote(parts.get(from).strip()),
            Messages.quote(columnName),
            Messages.formatList(levels, MAX_LISTED_LEVELS));
      }
      resolved.addAll(matches);
    }
    return resolved.stream().distinct().toList();
  }

  private static List<String> findLevels(String name, List<String> levels) {
    boolean isDichotomy = isDichotomy(levels);
    return levels.stream()
        .filter(level -> isSameLabel(name, level) || (isDichotomy && areSynonyms(name, level)))
        .toList();
  }

  /** Returns whether two labels are equal apart from case and decimals that are all zero. */
  static boolean isSameLabel(String first, String second) {
    return first.equalsIgnoreCase(second)
        || ((first.endsWith("0") || second.endsWith("0"))
            && ZERO_DECIMALS
                .matcher(first)
                .replaceFirst("")
                .equals(ZERO_DECIMALS.matcher(second).replaceFirst("")));
  }

  /** Returns whether all {@code levels} are spellings of two opposites, such as M, F and Male. */
  static boolean isDichotomy(Collection<String> levels) {
    return DICHOTOMIES.stream()
        .anyMatch(pair ->
            levels.stream()
                .allMatch(level -> pair.stream().anyMatch(side -> contains(side, level))));
  }

  /** Returns whether two labels are conventional spellings of one level, such as Y and Yes. */
  public static boolean areSynonyms(String first, String second) {
    return DICHOTOMIES.stream()
        .flatMap(List::stream)
        .anyMatch(side -> contains(side, first) && contains(side, second));
  }

  /** Returns whether two labels are conventional opposites, such as Yes and No. */
  public static boolean areOpposites(String first, String second) {
    return isDichotomy(List.of(first, second)) && !areSynonyms(first, second);
  }

  /** Returns whether one label abbreviates the other, or differs from it only in separators. */
  public static boolean areSimilar(String first, String second) {
    String shorter = (first.length() <= second.length() ? first : second).replaceFirst("\\.$", "");
    String longer = first.length() <= second.length() ? second : first;
    boolean isAbbreviation =
        longer.regionMatches(true, 0, shorter, 0, shorter.length())
            && shorter.matches("\\p{L}+")
            && longer.substring(shorter.length()).matches("\\p{Ll}+");
    return isAbbreviation
        || areSynonyms(first, second)
        || removeSeparators(first).equalsIgnoreCase(removeSeparators(second));
  }

  private static String removeSeparators(String label) {
    return label.replaceAll("(?<=\\p{L})[-_. ]+(?=[\\p{L}\\d])", "");
  }

  private static boolean contains(Set<String> spellings, String level) {
    return spellings.contains(level.toLowerCase(Locale.ROOT));
  }
}
