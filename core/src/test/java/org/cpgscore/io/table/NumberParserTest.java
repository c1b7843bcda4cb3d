package org.cpgscore.io.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.SplittableRandom;
import org.cpgscore.io.table.NumberParser.NumberParseException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POINT   | -1.5e-3     | -0.0015
          POINT   | 1,234       | 1234
          POINT   | 1,234,567.5 | 1234567.5
          POINT   | 1.234       | 1.234
          POINT   | −0.25       | -0.25
          POINT   | 6.3 × 10-5  | 0.000063
          POINT   | 2x10^−3     | 0.002
          POINT   | -Inf        | -Infinity
          COMMA   | 1,234       | 1.234
          COMMA   | 1.234,5     | 1234.5
          COMMA   | 12 345,5    | 12345.5
          UNKNOWN | 0,125       | 0.125
          """)
  void parsesNotation(NumberParser parser, String cell, double expected) {
    assertThat(parser.parseNumber(cell)).isEqualTo(expected);
  }

  @Test
  void roundTripsRandomDoublesWithEitherSeparator() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1000; i++) {
      double expected = Math.scalb(random.nextGaussian(), random.nextInt(-200, 200));
      String cell = Double.toString(expected);
      assertThat(NumberParser.POINT.parseNumber(cell)).isEqualTo(expected);
      assertThat(NumberParser.COMMA.parseNumber(cell.replace('.', ','))).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "NA", "n/a", "NaN", "#N/A", ".", "-"})
  void parsesMissingValueAsNaN(String cell) {
    assertThat(NumberParser.POINT.parseNumber(cell)).isNaN();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POINT   | 0.41a
          POINT   | 1.2.3
          POINT   | 1d
          POINT   | 0x1F
          UNKNOWN | 1,234
          COMMA   | 1.234
          """)
  void rejectsMalformedOrAmbiguousCell(NumberParser parser, String cell) {
    assertThatThrownBy(() -> parser.parseNumber(cell))
        .isInstanceOfSatisfying(
            NumberParseException.class, e -> assertThat(e.getCell()).isEqualTo(cell));
  }

  @ParameterizedTest
  @ValueSource(strings = {"12345", "12,345", "12.345", "12 345", "12'345"})
  void parsesGroupedIntegerUnderEverySeparator(String cell) {
    for (NumberParser parser : NumberParser.values()) {
      assertThat(parser.parseInteger(cell)).isEqualTo(12_345);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1,234|0.5     ; POINT
          1.234|0,5     ; COMMA
          0,5|0,25|0.5  ; COMMA
          1,234|1.234|7 ; UNKNOWN
          """)
  void detectsSeparatorFromUnambiguousCells(String line, NumberParser expected) {
    assertThat(NumberParser.detectDecimalSeparator(TestTables.createRows(line)))
        .isEqualTo(expected);
  }
}
