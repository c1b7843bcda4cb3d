package org.cpgscore.cohort;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cpgscore.data.PhenotypeTable.Cell;
import org.cpgscore.stats.MissingCodes;
import org.cpgscore.stats.MissingCodes.Code;

/** Decodes the missing values and units of one phenotype column. */
final class CellDecoder {
  /** Matches the words that questionnaires, registries and spreadsheets write for no value. */
  private static final Pattern MISSING_WORD =
      Pattern.compile(
          "(?i)[\\[(<']?(unknown|unk|missing|refused|declined|unspecified|undetermined|unavailable"
              + "|not[ _.]?(available|applicable|reported|known|recorded|specified|stated|collected"
              + "|evaluated|assessed|determined|measured|answered|provided|done|tested|sure)"
              + "|no[ _](data|answer|response|information)|do(n['’]?t| not)[ _]know"
              + "|prefer not to (say|answer)|n\\.a\\.?|n\\.d\\.|\\?+|--+"
              + "|#(null!|div/0!|value!|ref!|num!|name\\?))[\\])>]?");

  /** Matches a number with a label before it or text after it: "age: 45", "45 y". */
  private static final Pattern QUANTITY =
      Pattern.compile(
          "(?<label>[^\\d:]+:\\s*)?(?<number>[-+]?\\d+(\\.\\d+|,\\d{1,2})?)\\s*"
              + "(?<unit>[\\p{L}%°].*)?");

  private static final Pattern UNIT =
      Pattern.compile(
          "(?i)|y|yo|y/o|yr|year|year old|years old|mo|month|wk|week|d|day|h|hr|hour|min|%|kg|g|lb"
              + "|cm|mm|m|mmhg|bpm|kg/m\\^?[2²]|pack[- ]?year|[mµμunp]?(g|mol|i?u)/[dm]?l");

  /**
   * A decoded column.
   *
   * @param missingCounts the number of cells that were decoded as missing, by their text
   * @param ambiguousCodes the numbers that may be missing-value codes, and are retained
   * @param unit the text that was removed after each number, or an empty string
   */
  record Result(
      List<Cell> cells,
      Map<String, Integer> missingCounts,
      List<Code> ambiguousCodes,
      String unit) {}

  private final List<Cell> cells;
  private final Predicate<String> isExplicitLevel;
  private final Map<String, Integer> missingCounts = new TreeMap<>();

  private CellDecoder(List<Cell> cells, Predicate<String> isExplicitLevel) {
    this.cells = new ArrayList<>(cells);
    this.isExplicitLevel = isExplicitLevel;
  }

  /**
   * Decodes {@code cells}.
   *
   * @param naValues the values that the user declared missing
   * @param isExplicitLevel tests whether the user named a label as a level, so that it is retained
   */
  static Result decodeCells(
      List<Cell> cells, List<String> naValues, Predicate<String> isExplicitLevel) {
    CellDecoder decoder = new CellDecoder(cells, isExplicitLevel);
    decoder.markMissing(cell ->
        naValues.stream().anyMatch(value -> Levels.isSameLabel(value, cell.getLabel()))
            || (cell.parseError() != null && MISSING_WORD.matcher(cell.text()).matches()));
    decoder.markCodesAmongText();
    String unit = decoder.removeUnit();
    List<Code> codes =
        MissingCodes.findCodes(decoder.cells.stream().mapToDouble(Cell::number).toArray());
    decoder.markMissing(cell ->
        codes.stream().anyMatch(code -> !code.ambiguous() && code.value() == cell.number()));
    List<Code> ambiguousCodes =
        codes.stream()
            .filter(code -> code.ambiguous())
            .filter(code -> !isExplicitLevel.test(Long.toString((long) code.value())))
            .toList();
    return new Result(decoder.cells, decoder.missingCounts, ambiguousCodes, unit);
  }

  /** Returns the number in a cell such as "45 y", as text. */
  static Optional<String> extractNumber(Cell cell) {
    Matcher matcher = QUANTITY.matcher(cell.text());
    return matcher.matches() ? Optional.of(matcher.group("number")) : Optional.empty();
  }

  private void markMissing(Predicate<Cell> isMissing) {
    cells.replaceAll(cell -> {
      if (cell.missing() || !isMissing.test(cell) || isExplicitLevel.test(cell.getLabel())) {
        return cell;
      }
      missingCounts.merge(cell.getLabel(), 1, Integer::sum);
      return new Cell(cell.text(), true, Double.NaN, null, cell.line());
    });
  }

  /** Marks conventional codes as missing if they are the only numbers among two or more words. */
  private void markCodesAmongText() {
    List<Double> numbers =
        cells.stream().map(Cell::number).filter(Double::isFinite).distinct().toList();
    long wordCount =
        cells.stream().filter(cell -> cell.parseError() != null).map(Cell::text).distinct().count();
    if (wordCount >= 2
        && numbers.stream().allMatch(MissingCodes::isConventionalCode)
        && numbers.stream().filter(number -> number > 0 && number < 10).count() < 2) {
      markMissing(cell -> Double.isFinite(cell.number()));
    }
  }

  /** Converts the cells to numbers if all have the same label and known unit, and returns it. */
  private String removeUnit() {
    List<Matcher> matchers =
        cells.stream()
            .filter(cell -> !cell.missing())
            .map(cell -> QUANTITY.matcher(cell.text()))
            .toList();
    if (cells.stream().anyMatch(cell -> !cell.missing() && cell.parseError() == null)
        || !matchers.stream().allMatch(Matcher::matches)) {
      return "";
    }
    Set<String> units = collectGroup(matchers, "unit");
    Set<String> labels = collectGroup(matchers, "label");
    String unit = String.join("", units);
    if (units.size() != 1
        || labels.size() != 1
        || !UNIT.matcher(unit).matches()
        || (unit + String.join("", labels)).isEmpty()) {
      return "";
    }
    cells.replaceAll(cell ->
        extractNumber(cell)
            .filter(_ -> !cell.missing())
            .map(number -> Double.parseDouble(number.replace(',', '.')))
            .map(number -> new Cell(cell.text(), false, number, null, cell.line()))
            .orElse(cell));
    return unit;
  }

  /** Returns the distinct texts of {@code group}, in lower case and in the singular. */
  private static Set<String> collectGroup(List<Matcher> matchers, String group) {
    return matchers.stream()
        .map(matcher -> Optional.ofNullable(matcher.group(group)).orElse(""))
        .map(text -> text.strip().toLowerCase(Locale.ROOT).replaceFirst("(?<=..)s?\\.?$", ""))
        .collect(Collectors.toSet());
  }
}
