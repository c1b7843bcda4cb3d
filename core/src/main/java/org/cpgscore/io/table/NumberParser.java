package org.cpgscore.io.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Parses numbers under a table's decimal separator. An ambiguous cell such as {@code 1,234} is
 * accepted only if other cells determine the separator.
 */
public enum NumberParser {
  POINT,
  COMMA,
  UNKNOWN;

  private static final Pattern COMMA_GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}(,\\d{3})+");
  private static final Pattern POINT_GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+");
  private static final Pattern COMMA_GROUPED_DECIMAL = Pattern.compile(COMMA_GROUPED + "\\.\\d+");
  private static final Pattern POINT_GROUPED_DECIMAL = Pattern.compile(POINT_GROUPED + ",\\d+");
  private static final Pattern GROUPED_INTEGER =
      Pattern.compile("[1-9]\\d{0,2}([,.' \u00a0\u202f\u2019]\\d{3})+");
  private static final Pattern SPACE_GROUPED =
      Pattern.compile("[-+]?[1-9]\\d{0,2}([' \u00a0\u202f\u2019]\\d{3})+([.,]\\d+)?");
  private static final Pattern COMMA_DECIMAL = Pattern.compile("[-+]?\\d*,\\d+([eE][-+]?\\d+)?");
  private static final Pattern POINT_DECIMAL = Pattern.compile("[-+]?\\d*\\.\\d+([eE][-+]?\\d+)?");
  private static final Pattern TYPESET_EXPONENT = Pattern.compile("\\s*[×xX*]\\s*10\\^?(?=[-+])");
  private static final int MAX_INSPECTED_COLUMNS = 200;

  /** Thrown for a cell that is not a number. It has no stack trace. */
  public static final class NumberParseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String cell;

    private NumberParseException(String cell, String reason) {
      super(reason, null, false, false);
      this.cell = cell;
    }

    public String getCell() {
      return cell;
    }

    /** Returns a predicate that follows the quoted cell in a message, such as "is not a number". */
    public String getReason() {
      return String.valueOf(getMessage());
    }
  }

  /** Returns the parser for the separator of most unambiguous decimals in {@code rows}. */
  static NumberParser detectDecimalSeparator(List<RowReader.Row> rows) {
    int commaCount = 0;
    int pointCount = 0;
    for (RowReader.Row row : rows) {
      for (String cell :
          row.cells().subList(0, Math.min(row.cells().size(), MAX_INSPECTED_COLUMNS))) {
        if (cell.indexOf(',') >= 0 && isUnambiguousDecimal(cell, COMMA_DECIMAL, COMMA_GROUPED)) {
          commaCount++;
        } else if (cell.indexOf('.') >= 0
            && isUnambiguousDecimal(cell, POINT_DECIMAL, POINT_GROUPED)) {
          pointCount++;
        }
      }
    }
    return pointCount > commaCount ? POINT : pointCount < commaCount ? COMMA : UNKNOWN;
  }

  private static boolean isUnambiguousDecimal(
      String cell, Pattern decimalPattern, Pattern groupedPattern) {
    return decimalPattern.matcher(cell).matches() && !groupedPattern.matcher(cell).matches();
  }

  /**
   * Returns the number in {@code cell}, or NaN if it is missing.
   *
   * @throws NumberParseException if {@code cell} is not a number or is ambiguous
   */
  public double parseNumber(String cell) {
    return parseLiteral(toLiteral(cell));
  }

  /** Parses a position or count, in which a separator before three digits groups thousands. */
  double parseInteger(String cell) {
    boolean isGrouped =
        cell.length() > 4
            && !Character.isDigit(cell.charAt(cell.length() - 4))
            && GROUPED_INTEGER.matcher(cell).matches();
    return isGrouped ? parseLiteral(cell.replaceAll("\\D", "")) : parseNumber(cell);
  }

  /** Parses a {@code literal} returned by {@link #toLiteral}. */
  static double parseLiteral(String literal) {
    try {
      return JavaDoubleParser.parseDouble(literal);
    } catch (NumberFormatException e) {
      throw new NumberParseException(literal, "is not a number");
    }
  }

  /** Returns {@code cell} in the syntax of {@link Double#parseDouble}, preserving all digits. */
  String toLiteral(String cell) {
    if (this != COMMA && hasOnlyLiteralCharacters(cell)) {
      return cell;
    }
    if (CellText.isMissing(cell)) {
      return "NaN";
    }
    if (cell.matches("(?i)[-+]?inf(inity)?")) {
      return cell.startsWith("-") ? "-Infinity" : "Infinity";
    }
    String withAsciiSigns = cell.replace('−', '-').replace('–', '-');
    String ungrouped =
        SPACE_GROUPED.matcher(withAsciiSigns).matches()
            ? withAsciiSigns.replaceAll("[^-+\\d.,]", "")
            : withAsciiSigns;
    String literal = normaliseSeparators(TYPESET_EXPONENT.matcher(ungrouped).replaceFirst("e"));
    if (!hasOnlyLiteralCharacters(literal)) {
      throw new NumberParseException(cell, "is not a number");
    }
    return literal;
  }

  /** Returns {@code cell} with a decimal point and without thousands separators. */
  private String normaliseSeparators(String cell) {
    if (COMMA_GROUPED_DECIMAL.matcher(cell).matches()) {
      return cell.replace(",", "");
    }
    if (POINT_GROUPED_DECIMAL.matcher(cell).matches()) {
      return cell.replace(".", "").replace(',', '.');
    }
    if ((this == COMMA ? POINT_GROUPED : COMMA_GROUPED).matcher(cell).matches()) {
      if (this == POINT) {
        return cell.replace(",", "");
      }
      throw new NumberParseException(
          cell,
          "is ambiguous: it may have a decimal or a thousands separator. Save the file with decimal"
              + " points and without thousands separators");
    }
    return cell.replace(',', '.');
  }

  private static boolean hasOnlyLiteralCharacters(String cell) {
    boolean hasDigit = false;
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c >= '0' && c <= '9') {
        hasDigit = true;
      } else if (c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E') {
        return false;
      }
    }
    return hasDigit;
  }
}
