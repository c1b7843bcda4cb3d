package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

/** Assertions on floating-point arrays and tables. */
final class NumericAssertions {
  private NumericAssertions() {}

  /**
   * Asserts that each element of {@code actual} is within {@code tolerance * max(minMagnitude,
   * |expected|)} of its expected value, and is NaN where {@code expected} is NaN.
   */
  static void assertAllClose(
      double[] actual, double[] expected, double tolerance, double minMagnitude) {
    assertThat(actual).hasSameSizeAs(expected).isNotEmpty();
    for (int i = 0; i < actual.length; i++) {
      if (Double.isNaN(expected[i])) {
        assertThat(actual[i]).as("index %d", i).isNaN();
      } else {
        assertThat(actual[i])
            .as("index %d", i)
            .isCloseTo(
                expected[i], within(tolerance * Math.max(minMagnitude, Math.abs(expected[i]))));
      }
    }
  }

  /**
   * Asserts that {@code actual} starts with the rows of {@code expected}: the same header, the same
   * keys in the first column, and numbers within {@code tolerance} in the other columns.
   */
  static void assertLeadingRowsClose(TsvTable actual, TsvTable expected, double tolerance) {
    TsvTable leadingRows = actual.transformRows(rows -> rows.limit(expected.rows().size()));
    assertThat(leadingRows.header()).isEqualTo(expected.header());
    String keyColumn = expected.header().getFirst();
    assertThat(leadingRows.getStrings(keyColumn)).isEqualTo(expected.getStrings(keyColumn));
    for (String column : expected.header().subList(1, expected.header().size())) {
      assertAllClose(leadingRows.getDoubles(column), expected.getDoubles(column), tolerance, 1);
    }
  }
}
