package org.cpgscore.cohort;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.data.PhenotypeTable.Cell;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.MissingCodes.Code;
import org.cpgscore.stats.Statistics;

/**
 * A decoded phenotype column with one cell per sample, and its type.
 *
 * @param sources the name of the file that each cell comes from
 */
record PhenotypeVariable(
    String name, List<String> sources, CellDecoder.Result decoded, Declaration declaration) {
  private static final int MAX_LISTED_LEVELS = 8;

  /** Levels with fewer samples on average may identify participants, so they are not listed. */
  private static final int MIN_LISTED_LEVEL_SIZE = 5;

  /** Text with more distinct numbers in it is a measurement that could not be parsed. */
  private static final int MAX_EMBEDDED_NUMBER_COUNT = 12;

  private static final Pattern NUMBER_LIKE = Pattern.compile("[-+\\d.,eE]*\\d");

  /** The type that the user or the file declares. */
  enum Declaration {
    NONE,
    NUMERIC,
    CATEGORICAL,
    FACTOR
  }

  List<Cell> getCells() {
    return decoded.cells();
  }

  private List<Cell> getPresentCells() {
    return getCells().stream().filter(cell -> !cell.missing()).toList();
  }

  boolean isNumeric() {
    return switch (declaration) {
      case NUMERIC -> true;
      case CATEGORICAL, FACTOR -> false;
      case NONE -> {
        List<Cell> cells = getPresentCells();
        long numericCount =
            cells.stream()
                .filter(
                    cell -> cell.parseError() == null || NUMBER_LIKE.matcher(cell.text()).matches())
                .count();
        yield 2 * numericCount > cells.size() || cells.isEmpty();
      }
    };
  }

  /** Returns whether a covariate has one term per level. */
  boolean isCategoricalTerm() {
    return !isNumeric() || detectIntegerCodes().isPresent();
  }

  private Optional<String> detectIntegerCodes() {
    return declaration == Declaration.NONE && decoded.unit().isEmpty()
        ? IntegerCodes.detectCategories(
            name, getPresentCells().stream().mapToDouble(Cell::number).toArray())
        : Optional.empty();
  }

  double[] getNumericValues() {
    for (int sample = 0; sample < sources.size(); sample++) {
      Cell cell = getCells().get(sample);
      if (cell.parseError() != null) {
        throw createCellError(
            sample,
            "%s %s. Correct it, add it to %s if it is a missing value, or add the column to %s.",
            Messages.quote(cell.text()),
            cell.parseError(),
            Parameter.NA_VALUES,
            Parameter.CATEGORICAL);
      }
    }
    rejectAmbiguousCodes();
    return getCells().stream().mapToDouble(Cell::number).toArray();
  }

  void rejectAmbiguousCodes() {
    if (declaration != Declaration.NUMERIC && !decoded.ambiguousCodes().isEmpty()) {
      Code code = decoded.ambiguousCodes().getFirst();
      throw createCellError(
          Indices.filter(sources.size(), i -> getCells().get(i).number() == code.value())[0],
          "%.0f (%s) is far from the other values and may be a missing-value code. If it is one,"
              + " add it to %s; otherwise add the column to %s.",
          code.value(),
          Messages.formatCount(code.count(), "sample"),
          Parameter.NA_VALUES,
          Parameter.NUMERIC);
    }
  }

  /** Rejects measurements with mixed or unknown units, which would each become a level. */
  void rejectUnparsedMeasurements() {
    if (declaration != Declaration.NONE || isNumeric()) {
      return;
    }
    int[] sampleIndices =
        Indices.filter(
            sources.size(),
            i ->
                getCells().get(i).parseError() != null
                    && CellDecoder.extractNumber(getCells().get(i)).isPresent());
    long numberCount =
        Arrays.stream(sampleIndices)
            .mapToObj(i -> CellDecoder.extractNumber(getCells().get(i)))
            .distinct()
            .count();
    if (numberCount > MAX_EMBEDDED_NUMBER_COUNT) {
      throw createCellError(
          sampleIndices[0],
          "%s is a number with text, and the column's units differ or are unknown. Write plain"
              + " numbers in one unit, or add the column to %s.",
          Messages.quote(getCells().get(sampleIndices[0]).text()),
          Parameter.CATEGORICAL);
    }
  }

  CategoricalVariable toCategoricalVariable() {
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int sample = 0; sample < sources.size(); sample++) {
      Cell cell = getCells().get(sample);
      String label = cell.getLabel();
      String firstSpelling = cell.missing() ? null : spellings.putIfAbsent(label, label);
      if (firstSpelling != null && !firstSpelling.equals(label)) {
        throw createCellError(
            sample,
            "levels %s and %s differ only in case. Use one spelling per level.",
            Messages.quote(label),
            Messages.quote(firstSpelling));
      }
    }
    List<String> labels = List.copyOf(spellings.values());
    boolean isDichotomy = Levels.isDichotomy(labels);
    List<String> mergedLabels =
        labels.stream()
            .map(label -> isDichotomy ? findLongestSynonym(label, labels) : label)
            .toList();
    List<String> levels =
        mergedLabels.stream().distinct().sorted(String.CASE_INSENSITIVE_ORDER).toList();
    Map<String, Integer> codeByLabel = new HashMap<>();
    for (int i = 0; i < labels.size(); i++) {
      codeByLabel.put(labels.get(i), isDichotomy ? levels.indexOf(mergedLabels.get(i)) : i);
    }
    return new CategoricalVariable(
        name,
        levels,
        getCells().stream()
            .mapToInt(cell -> cell.missing() ? -1 : codeByLabel.getOrDefault(cell.getLabel(), -1))
            .toArray());
  }

  private static String findLongestSynonym(String label, List<String> labels) {
    return labels.stream()
        .filter(other -> Levels.areSynonyms(label, other))
        .max(Comparator.comparingInt(String::length))
        .orElse(label);
  }

  /**
   * Describes the values at {@code sampleIndices}. Extremes are omitted, as they are individuals'
   * values.
   */
  String describeNumbers(int[] sampleIndices) {
    double[] values =
        Arrays.stream(Indices.gather(getNumericValues(), sampleIndices))
            .filter(Double::isFinite)
            .toArray();
    return values.length < 2
        ? Messages.formatCount(values.length, "value")
        : Messages.format(
            "numeric, mean %.3g, SD %.3g%s",
            Statistics.mean(values),
            Statistics.sd(values),
            decoded.unit().isEmpty() ? "" : " (" + decoded.unit() + ")");
  }

  /**
   * Describes the levels at {@code sampleIndices}.
   *
   * @param isIdentifier whether the labels identify participants, so that none may be listed
   */
  String describeLevels(int[] sampleIndices, boolean isIdentifier) {
    CategoricalVariable variable = toCategoricalVariable().selectSamples(sampleIndices);
    int levelCount = variable.levels().size();
    String reason =
        declaration == Declaration.FACTOR ? "a factor" : detectIntegerCodes().orElse("");
    String summary =
        Messages.format(
            "categorical%s, %s",
            reason.isEmpty() || isIdentifier ? "" : " (" + reason + ")",
            Messages.formatCount(levelCount, "level"));
    if (isIdentifier
        || levelCount > MAX_LISTED_LEVELS
        || (levelCount > 2 && sampleIndices.length < MIN_LISTED_LEVEL_SIZE * levelCount)) {
      return summary;
    }
    return IntStream.range(0, levelCount)
        .mapToObj(level ->
            Messages.format(
                "%s (%,d)",
                Messages.quote(variable.levels().get(level)),
                Arrays.stream(variable.codes()).filter(code -> code == level).count()))
        .collect(Collectors.joining(", ", summary + ": ", ""));
  }

  /** Returns a clause that lists the values decoded as missing, or an empty string. */
  String describeMissingCodes() {
    return decoded.missingCounts().isEmpty()
        ? ""
        : decoded.missingCounts().entrySet().stream()
            .map(entry ->
                Messages.format("%s (%,d)", Messages.quote(entry.getKey()), entry.getValue()))
            .collect(Collectors.joining(", ", "; read as missing: ", ""));
  }

  private InputException createCellError(int sample, String format, Object... arguments) {
    return InputException.of(
        "%s, line %d, column %s: %s",
        sources.get(sample),
        getCells().get(sample).line(),
        name,
        Messages.format(format, arguments));
  }
}
