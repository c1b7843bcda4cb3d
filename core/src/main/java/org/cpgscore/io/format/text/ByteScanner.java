package org.cpgscore.io.format.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The SIMD and word-parallel loops of the text matrix reader. They may read up to {@link
 * LineChunkReader#PADDING} bytes past the end of the specified range.
 */
final class ByteScanner {
  private static final VectorSpecies<Byte> SPECIES =
      ByteVector.SPECIES_PREFERRED.length() > Long.SIZE
          ? ByteVector.SPECIES_512
          : ByteVector.SPECIES_PREFERRED;
  private static final int LANE_COUNT = SPECIES.length();
  private static final VarHandle LONG_VIEW =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ASCII_ZEROS = 0x3030303030303030L;
  private static final int MAX_DECIMALS = 24;

  /**
   * The capacity that {@link #findCellBoundaries} requires in addition to the expected boundaries.
   */
  static final int BOUNDARY_PADDING = Long.SIZE + 2;

  private ByteScanner() {}

  /**
   * Returns the index of the first CR or LF in {@code [from, to)}, or {@code to} if there is none.
   */
  static int findLineEnd(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i += LANE_COUNT) {
      ByteVector vector = ByteVector.fromArray(SPECIES, bytes, i);
      long matches = vector.eq((byte) '\n').or(vector.eq((byte) '\r')).toLong();
      if (matches != 0) {
        return Math.min(to, i + Long.numberOfTrailingZeros(matches));
      }
    }
    return to;
  }

  /**
   * Splits the line {@code [from, to)} at {@code delimiter}, ignoring quotes. Cell c lies strictly
   * between {@code boundaries[c]} and {@code boundaries[c + 1]}.
   *
   * @return the cell count; if the line has more cells than {@code boundaries} was sized for, some
   *     count above the expected one
   */
  static int findCellBoundaries(byte[] bytes, int from, int to, byte delimiter, int[] boundaries) {
    int count = 0;
    boundaries[count++] = from - 1;
    for (int i = from; i < to && count < boundaries.length - LANE_COUNT - 1; i += LANE_COUNT) {
      long matches = ByteVector.fromArray(SPECIES, bytes, i).eq(delimiter).toLong();
      if (to - i < LANE_COUNT) {
        matches &= (1L << (to - i)) - 1;
      }
      for (; matches != 0; matches &= matches - 1) {
        boundaries[count++] = i + Long.numberOfTrailingZeros(matches);
      }
    }
    boundaries[count] = to;
    return count;
  }

  /**
   * Parses cells of the form {@code 0.4312} or {@code -3.25}, eight digits at a time, and stops at
   * the first cell of any other form.
   *
   * @param shift cell c is stored in {@code destination[c + shift]}
   * @return the index of the first cell that was not parsed, or {@code toCell}
   */
  static int parseDecimals(
      byte[] bytes,
      int[] boundaries,
      int fromCell,
      int toCell,
      byte decimalMark,
      float[] destination,
      int shift) {
    long betaTemplate = ASCII_ZEROS ^ (('0' ^ decimalMark) << Byte.SIZE);
    for (int cell = fromCell; cell < toCell; cell++) {
      int start = boundaries[cell] + 1;
      int length = boundaries[cell + 1] - start;
      // The most common cell, "0." and up to six digits, fits in one word.
      long word =
          ((long) LONG_VIEW.get(bytes, start) ^ betaTemplate) & (-1L >>> (-Byte.SIZE * length));
      if (length >= 1 && length <= Long.BYTES && (word & 0xffff) == 0 && areDigits(word)) {
        destination[cell + shift] = (float) ((int) combineDigits(word) * 1e-6);
        continue;
      }
      int signLength = bytes[start] == '-' ? 1 : 0;
      start += signLength;
      int decimals = boundaries[cell + 1] - start - 2;
      int integerPart = bytes[start] - '0';
      if (decimals < 1 || bytes[start + 1] != decimalMark || integerPart < 0 || integerPart > 9) {
        return cell;
      }
      long highDigits = loadDigits(bytes, start + 2, decimals);
      double value;
      if (decimals <= 8) {
        value = (integerPart * 100_000_000L + combineDigits(highDigits)) * 1e-8;
      } else {
        long lowDigits = loadDigits(bytes, start + 10, decimals - 8);
        // Digits after the 16th cannot change a float unless the first eight are zeros.
        if (decimals > MAX_DECIMALS || highDigits == 0 || !areDigits(lowDigits)) {
          return cell;
        }
        if (decimals > 16 && !areDigits(loadDigits(bytes, start + 18, decimals - 16))) {
          return cell;
        }
        value =
            ((integerPart * 100_000_000L + combineDigits(highDigits)) * 100_000_000L
                    + combineDigits(lowDigits))
                * 1e-16;
      }
      if (!areDigits(highDigits)) {
        return cell;
      }
      destination[cell + shift] = (float) (value * (1 - 2 * signLength));
    }
    return toCell;
  }

  /** Returns up to eight characters at {@code offset} as one digit per byte, padded with zeros. */
  private static long loadDigits(byte[] bytes, int offset, int count) {
    long word = (long) LONG_VIEW.get(bytes, offset) ^ ASCII_ZEROS;
    return word & (-1L >>> (Long.SIZE - Byte.SIZE * Math.min(count, 8)));
  }

  private static boolean areDigits(long digits) {
    return ((digits | (digits + 0x7676767676767676L)) & 0x8080808080808080L) == 0;
  }

  /** Returns the value of eight digits, by combining adjacent lanes three times. */
  private static long combineDigits(long digits) {
    long pairs = (digits * (10 << 8 | 1)) >>> 8 & 0x00ff00ff00ff00ffL;
    long quads = (pairs * (100 << 16 | 1)) >>> 16 & 0x0000ffff0000ffffL;
    return (quads * (10_000L << 32 | 1)) >>> 32;
  }
}
