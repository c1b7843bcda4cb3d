package org.cpgscore.io.format.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the SIMD and word-parallel loops with scalar references. */
class ByteScannerTest {
  private static final int[] LENGTHS = {
    1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 257, 1000, 4095, 4096,
    4098
  };
  private static final int[] OFFSETS = {0, 1, 13};
  private static final byte TAB = '\t';

  private final SplittableRandom random = new SplittableRandom(1);

  /**
   * Returns random bytes, including padding, of which about {@code fraction} are from {@code
   * targets}.
   */
  private byte[] generateBytes(int length, String targets, double fraction) {
    byte[] bytes = new byte[length + LineChunkReader.PADDING];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] =
          (byte)
              (random.nextDouble() < fraction
                  ? targets.charAt(random.nextInt(targets.length()))
                  : random.nextInt(' ', 256));
    }
    return bytes;
  }

  private static int[] allocateBoundaries(int cellCount) {
    return new int[cellCount + 1 + ByteScanner.BOUNDARY_PADDING];
  }

  /** Parses {@code cells} to {@code values[1]} onwards, and returns the number that were parsed. */
  private static int parseCells(List<String> cells, char decimalMark, float[] values) {
    String line = String.join("\t", cells);
    // Digits in the padding must not affect the last cell.
    byte[] bytes = (line + "7".repeat(LineChunkReader.PADDING)).getBytes(StandardCharsets.US_ASCII);
    int[] boundaries = allocateBoundaries(cells.size());
    ByteScanner.findCellBoundaries(bytes, 0, line.length(), TAB, boundaries);
    return ByteScanner.parseDecimals(
        bytes, boundaries, 0, cells.size(), (byte) decimalMark, values, 1);
  }

  private String generateDecimal() {
    StringBuilder text = new StringBuilder(random.nextInt(4) == 0 ? "-" : "");
    text.append(random.nextBoolean() ? 0 : random.nextInt(10)).append('.');
    int decimals = random.nextInt(1, 25);
    // A non-zero digit among the first eight keeps a long cell on the fast path.
    int nonZeroIndex = random.nextInt(8);
    for (int i = 0; i < decimals; i++) {
      text.append(random.nextInt(i == nonZeroIndex ? 1 : 0, 10));
    }
    return text.toString();
  }

  @Test
  void findLineEndMatchesScalarLoop() {
    for (int length : LENGTHS) {
      for (int from : OFFSETS) {
        for (double fraction : new double[] {0, 0.5 / length, 2.0 / length, 0.3}) {
          int to = from + length;
          byte[] bytes = generateBytes(to, "\r\n", fraction);
          int expected = from;
          while (expected < to && bytes[expected] != '\n' && bytes[expected] != '\r') {
            expected++;
          }
          assertThat(ByteScanner.findLineEnd(bytes, from, to))
              .as("length %d", length)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void findCellBoundariesMatchesScalarLoop() {
    for (int length : LENGTHS) {
      for (int from : OFFSETS) {
        for (double fraction : new double[] {0, 0.15, 1}) {
          int to = from + length;
          byte[] bytes = generateBytes(to, "\t", fraction);
          int[] expected =
              IntStream.rangeClosed(from - 1, to)
                  .filter(i -> i < from || i == to || bytes[i] == TAB)
                  .toArray();
          int[] boundaries = allocateBoundaries(expected.length - 1);
          int cellCount = ByteScanner.findCellBoundaries(bytes, from, to, TAB, boundaries);
          assertThat(Arrays.copyOf(boundaries, cellCount + 1))
              .as("length %d", length)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void findCellBoundariesReportsExcessCellsWithoutOverflow() {
    byte[] bytes = generateBytes(4098, "\t", 1);
    for (int expectedCount = 1; expectedCount < 200; expectedCount++) {
      assertThat(
              ByteScanner.findCellBoundaries(
                  bytes, 0, 4098, TAB, allocateBoundaries(expectedCount)))
          .isGreaterThan(expectedCount);
    }
  }

  @Test
  void parseDecimalsMatchesParseDouble() {
    for (int cellCount : LENGTHS) {
      List<String> cells = Stream.generate(this::generateDecimal).limit(cellCount).toList();
      float[] expected = new float[cellCount + 1];
      for (int i = 0; i < cellCount; i++) {
        expected[i + 1] = (float) Double.parseDouble(cells.get(i));
      }
      for (char decimalMark : new char[] {'.', ','}) {
        List<String> localised =
            cells.stream().map(cell -> cell.replace('.', decimalMark)).toList();
        float[] actual = new float[cellCount + 1];
        assertThat(parseCells(localised, decimalMark, actual)).isEqualTo(cellCount);
        assertThat(actual).isEqualTo(expected);
      }
    }
  }

  @Test
  void parseDecimalsStopsAtFirstUnsupportedCell() {
    List<String> unsupportedCells =
        List.of(
            "",
            "NA",
            "-",
            "1",
            "12.5",
            "0,5",
            "1e-3",
            "0.5e-3",
            "0.12345678x",
            "0.1234567890123456x",
            "0.000000001");
    for (String cell : unsupportedCells) {
      assertThat(parseCells(List.of("0.25", cell, "0.5"), '.', new float[4])).as(cell).isEqualTo(1);
    }
  }
}
