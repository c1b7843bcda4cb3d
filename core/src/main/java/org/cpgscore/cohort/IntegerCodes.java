package org.cpgscore.cohort;

import java.util.Arrays;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.cpgscore.ids.ColumnNames;

/**
 * Detects covariates whose integers label categories. The model with one term per level contains
 * the model with a slope, so a wrong detection costs only degrees of freedom.
 */
final class IntegerCodes {
  private static final int MAX_LEVEL_COUNT = 8;
  private static final int MIN_MEAN_LEVEL_SIZE = 5;

  private static final Pattern BATCH_WORD =
      Pattern.compile(
          "(sample)?(plate|batch|chip|beadchip|slide|sentrix|array|well|row|col|column|position"
              + "|site|centre|center|clinic|hospital|lab|cohort|study|run|scanner|technician"
              + "|operator|region|country|ethnicity|race|ancestry|group|pair|id)"
              + "(id|no|nr|num|number|code)?");

  private static final Pattern QUANTITY_WORD =
      Pattern.compile(
          "n|age|count|counts|total|score|scale|size|time|duration|dose|years?|yrs|months?|weeks?"
              + "|days?|hours?|per|bmi|parity");

  private static final Pattern NUMBER_WORD = Pattern.compile("num|number");

  private IntegerCodes() {}

  /**
   * Returns why the column is categorical, or empty if it is a quantity. With two distinct values,
   * both readings give the same model.
   *
   * @param values the column's non-missing values
   */
  static Optional<String> detectCategories(String columnName, double[] values) {
    if (Arrays.stream(values).anyMatch(value -> value != Math.rint(value))
        || ColumnNames.containsWord(columnName, QUANTITY_WORD)) {
      return Optional.empty();
    }
    SortedMap<Double, Integer> counts = new TreeMap<>();
    Arrays.stream(values).forEach(value -> counts.merge(value + 0.0, 1, Integer::sum));
    int levelCount = counts.size();
    if (levelCount <= 2 || levelCount == values.length) {
      return Optional.empty();
    }
    if (ColumnNames.containsWord(columnName, BATCH_WORD)) {
      return Optional.of("integers named like a batch");
    }
    // A count starts at 0 and has a sparse upper tail.
    boolean isCount =
        ColumnNames.containsWord(columnName, NUMBER_WORD)
            || (counts.firstKey() == 0
                && levelCount > 3
                && 3L * counts.lastEntry().getValue() * levelCount < values.length);
    return levelCount <= MAX_LEVEL_COUNT
            && values.length >= MIN_MEAN_LEVEL_SIZE * levelCount
            && !isCount
        ? Optional.of("a few repeated integers")
        : Optional.empty();
  }
}
