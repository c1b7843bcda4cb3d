package org.cpgscore.io.table;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.stats.NormalTails;

/** Accumulates a numeric column, and estimates its rounding error from the printed digits. */
public final class NumberColumn {
  /** A single code is missing if it exceeds every other value of its column by this factor. */
  private static final double CODE_OUTLIER_FACTOR = 3;

  /** A code that occurs this often is missing if it exceeds every other value of its column. */
  private static final int MIN_REPEATED_CODES = 3;

  private static final int MIN_VALUES_FOR_RANGE = 5;

  private final TableReader table;
  private final int column;
  private double[] values = new double[1024];
  private int size;
  private int maxDecimals = Integer.MIN_VALUE;
  private int maxSignificantDigits;
  private double significantDigitError = 1;
  private double decimalError = 1;
  private boolean isLogarithmic;
  private int lastCodeIndex = -1;

  /** Creates an empty accumulator. A {@code column} of −1 is absent, and reads as NaN. */
  public NumberColumn(TableReader table, int column) {
    this.table = table;
    this.column = column;
  }

  public boolean isPresent() {
    return column >= 0;
  }

  /** Appends the value in {@code row}. */
  public void readValue(Row row) {
    add(
        isPresent()
            ? parseAndRecordPrecision(row, normaliseCell(row, row.cells().get(column)))
            : Double.NaN);
  }

  /**
   * Appends the natural logarithm of the p-value in {@code row}, which may be below the smallest
   * double. An upper bound such as {@code <0.001} is stored as its negated logarithm: a positive
   * value, which the logarithm of a probability never is.
   */
  public void readLogP(Row row) {
    if (!isPresent()) {
      add(Double.NaN);
      return;
    }
    String cell = row.cells().get(column);
    boolean isUpperBound = cell.startsWith("<") && !CellText.isMissing(cell);
    String literal = normaliseCell(row, isUpperBound ? cell.substring(1).strip() : cell);
    double p = parseAndRecordPrecision(row, literal);
    if (isNegativeCode(p)) {
      lastCodeIndex = size;
      add(Double.NaN);
      return;
    }
    if (p < 0 || p > 1) {
      throw table.createCellError(row, column, "is not a p-value between 0 and 1");
    }
    int mantissaEnd = findMantissaEnd(literal);
    double logP = Math.log(p);
    if (p < Double.MIN_NORMAL && mantissaEnd < literal.length()) {
      logP =
          Math.log(NumberParser.parseLiteral(literal.substring(0, mantissaEnd)))
              + parseExponent(literal) * Math.log(10);
    }
    add(isUpperBound ? -logP : logP);
  }

  /** Appends the natural logarithm of a p-value that {@code row} stores as log10 p or −log10 p. */
  public void readLog10P(Row row) {
    isLogarithmic = true;
    add(
        -Math.abs(parseAndRecordPrecision(row, normaliseCell(row, row.cells().get(column))))
            * NormalTails.LN10);
  }

  public void add(double value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }

  public double get(int index) {
    return values[index];
  }

  public void set(int index, double value) {
    values[index] = value;
  }

  /** Returns whether {@code value} is a conventional code for a missing value, such as −9. */
  public static boolean isNegativeCode(double value) {
    return value == -9 || value == -99 || value == -999 || value == -9999;
  }

  private static boolean isCode(double value) {
    return isNegativeCode(value) || value == 999 || value == 9999;
  }

  /** Returns whether the last p-value was a {@linkplain #isNegativeCode code}. */
  public boolean endsWithCode() {
    return lastCodeIndex == size - 1;
  }

  /** Replaces the value at {@code index} with NaN if it is a {@linkplain #isNegativeCode code}. */
  public void clearIfCode(int index) {
    values[index] = isNegativeCode(values[index]) ? Double.NaN : values[index];
  }

  /**
   * Replaces codes such as −9 and 999 with NaN if they are outside the range of the other values.
   */
  public void clearOutlyingCodes() {
    DoubleSummaryStatistics magnitudes =
        Arrays.stream(values, 0, size)
            .filter(value -> Double.isFinite(value) && !isCode(value))
            .map(Math::abs)
            .summaryStatistics();
    long codeCount = Arrays.stream(values, 0, size).filter(NumberColumn::isCode).count();
    double limit = magnitudes.getMax() * (codeCount < MIN_REPEATED_CODES ? CODE_OUTLIER_FACTOR : 1);
    for (int i = 0; i < size && magnitudes.getCount() >= MIN_VALUES_FOR_RANGE; i++) {
      values[i] = isCode(values[i]) && Math.abs(values[i]) > limit ? Double.NaN : values[i];
    }
  }

  public double[] toArray() {
    return Arrays.copyOf(values, size);
  }

  /**
   * Returns the approximate maximum relative rounding error of {@code value}. Trailing zeros are
   * often omitted, so the estimate uses the column's longest entries. It covers both a fixed number
   * of decimals and a fixed number of significant digits.
   */
  public double estimateRelativeError(double value) {
    return value == 0 ? 1 : Math.max(significantDigitError, decimalError / Math.abs(value));
  }

  /** Returns the approximate maximum rounding error of {@code value}. */
  public double estimateAbsoluteError(double value) {
    return Math.max(significantDigitError * Math.abs(value), decimalError);
  }

  /** Returns the rounding error of {@code logP}, a value appended by either reader of p-values. */
  public double estimateLogPError(double logP) {
    return isLogarithmic
        ? NormalTails.LN10 * estimateAbsoluteError(logP / NormalTails.LN10)
        : estimateRelativeError(Math.max(Math.exp(logP), Double.MIN_NORMAL));
  }

  private String normaliseCell(Row row, String cell) {
    try {
      return table.getNumberParser().toLiteral(cell);
    } catch (NumberParser.NumberParseException e) {
      throw table.createCellError(row, column, e.getReason());
    }
  }

  private double parseAndRecordPrecision(Row row, String literal) {
    double value;
    try {
      value = NumberParser.parseLiteral(literal);
    } catch (NumberParser.NumberParseException e) {
      throw table.createCellError(row, column, e.getReason());
    }
    if (Double.isFinite(value) && value != 0) {
      int mantissaEnd = findMantissaEnd(literal);
      int pointIndex = literal.indexOf('.');
      int firstDigitIndex = 0;
      while (literal.charAt(firstDigitIndex) < '1' || literal.charAt(firstDigitIndex) > '9') {
        firstDigitIndex++;
      }
      int significantDigits =
          mantissaEnd - firstDigitIndex - (pointIndex > firstDigitIndex ? 1 : 0);
      int decimals = (pointIndex < 0 ? 0 : mantissaEnd - pointIndex - 1) - parseExponent(literal);
      if (significantDigits > maxSignificantDigits || decimals > maxDecimals) {
        maxSignificantDigits = Math.max(maxSignificantDigits, significantDigits);
        maxDecimals = Math.max(maxDecimals, decimals);
        significantDigitError = Math.pow(10, 0.5 - maxSignificantDigits);
        decimalError = 0.5 * Math.pow(10, -maxDecimals);
      }
    }
    return value;
  }

  private static int findMantissaEnd(String literal) {
    int markerIndex = Math.max(literal.indexOf('e'), literal.indexOf('E'));
    return markerIndex < 0 ? literal.length() : markerIndex;
  }

  private static int parseExponent(String literal) {
    int mantissaEnd = findMantissaEnd(literal);
    return mantissaEnd == literal.length()
        ? 0
        : (int) NumberParser.parseLiteral(literal.substring(mantissaEnd + 1));
  }
}
