package org.cpgscore.io.table;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Cleans, classifies and escapes the text of table cells. */
public final class CellText {
  private static final Set<String> MISSING_VALUE_TOKENS =
      Set.of("", "na", "n/a", "nan", "null", "#n/a", "<na>", ".", "-", "–", "—");
  private static final int MAX_MISSING_TOKEN_LENGTH = 4;
  private static final String FORMULA_PREFIXES = "=+-@";

  private static final Pattern NON_ALPHANUMERIC = Pattern.compile("[^\\p{L}\\p{N}]");

  private CellText() {}

  /**
   * Returns {@code rawCell} without surrounding whitespace and without the apostrophe that {@link
   * #escapeFormula} adds.
   */
  public static String cleanCell(String rawCell) {
    if (rawCell.isEmpty()) {
      return rawCell;
    }
    char first = rawCell.charAt(0);
    char last = rawCell.charAt(rawCell.length() - 1);
    if (first > '\'' && first < 127 && last > ' ' && last < 127) {
      return rawCell;
    }
    String cell = rawCell.replace('\u00a0', ' ').strip();
    if (first == ' ' && cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"")) {
      return cell.substring(1, cell.length() - 1);
    }
    return cell.length() > 1 && first == '\'' && isFormulaPrefix(cell.charAt(1))
        ? cell.substring(1)
        : cell;
  }

  /** Returns {@code number} as cell text. Integers have no decimals, so that they can be IDs. */
  public static String formatNumber(double number) {
    if (Double.isNaN(number)) {
      return "NA";
    }
    return number == Math.rint(number) && Math.abs(number) < 1e15
        ? Long.toString((long) number)
        : Double.toString(number);
  }

  /** Returns whether {@code cell} labels a row of totals, as found below a spreadsheet table. */
  public static boolean isTotalLabel(String cell) {
    return cell.equalsIgnoreCase("total") || cell.equalsIgnoreCase("grand total");
  }

  /** Returns whether {@code cell} is empty or a missing-value token such as {@code NA}. */
  public static boolean isMissing(String cell) {
    return cell.length() <= MAX_MISSING_TOKEN_LENGTH
        && MISSING_VALUE_TOKENS.contains(cell.toLowerCase(Locale.ROOT));
  }

  /**
   * Returns {@code text} as a TSV cell: prefixed with an apostrophe if a spreadsheet would evaluate
   * it as a formula, and quoted if R's {@code read.delim} would end the cell or start a comment
   * inside it.
   */
  public static String escapeFormula(String text) {
    String cell = !text.isEmpty() && isFormulaPrefix(text.charAt(0)) ? "'" + text : text;
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == '"' || c == '#' || c < ' ') {
        return '"' + cell.replace("\"", "\"\"") + '"';
      }
    }
    return cell;
  }

  /** Returns the letters and digits of {@code name} in lower case, for comparing column names. */
  public static String normaliseName(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replace("β", "beta")
        .replace("δ", "delta")
        .transform(NON_ALPHANUMERIC::matcher)
        .replaceAll("");
  }

  private static boolean isFormulaPrefix(char character) {
    return FORMULA_PREFIXES.indexOf(character) >= 0;
  }
}
