package org.cpgscore.io.output;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Encodes floats as ASCII decimals, eight digits at a time, for the text matrix writer. */
public final class DecimalEncoder {
  /** The buffer capacity that one value requires. Encoding may overwrite all of these bytes. */
  public static final int MAX_ENCODED_LENGTH = 24;

  private static final int MAX_DECIMALS = 15;

  private static final VarHandle LONG_VIEW =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ASCII_ZEROS = 0x3030303030303030L;
  private static final long TEN_TO_THE_EIGHTH = 100_000_000;

  /** The value 1 in fixed-point notation with {@link #MAX_DECIMALS} decimals. */
  private static final long FIXED_POINT_ONE = 1_000_000_000_000_000L;

  private static final float MIN_MAGNITUDE = 1e-6f;
  private static final float MAX_MAGNITUDE = 1000;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> 10 * power).limit(MAX_DECIMALS + 1).toArray();

  /** For each float exponent, the maximum number of decimals whose spacing is at least one ulp. */
  private static final int[] DECIMALS_BY_EXPONENT =
      IntStream.range(0, 256).map(bits -> (int) Math.floor((150 - bits) * Math.log10(2))).toArray();

  private DecimalEncoder() {}

  /**
   * Writes the shortest decimal that parses to {@code value}, starting at {@code offset}.
   *
   * @return the offset after the last character
   */
  public static int encodeShortest(float value, byte[] buffer, int offset) {
    float magnitude = Math.abs(value);
    if (!(magnitude >= MIN_MAGNITUDE && magnitude < MAX_MAGNITUDE)) {
      return magnitude == 0
          ? encodeRounded(0, 0, buffer, offset)
          : encodeOutOfRange(value, buffer, offset);
    }
    // At most one number with this many decimals parses to the float, and one with a further
    // decimal always does. Below a power of two, the ulp is that of the previous exponent.
    int decimals = DECIMALS_BY_EXPONENT[(Float.floatToRawIntBits(magnitude) - 1) >>> 23];
    double scale = POWERS_OF_TEN[decimals];
    double shortDigits = Math.rint(magnitude * scale);
    double longDigits = Math.rint(magnitude * scale * 10);
    long digits =
        (long) ((float) (shortDigits / scale) == magnitude ? 10 * shortDigits : longDigits);
    return encodeFixedPoint(
        value < 0, digits * POWERS_OF_TEN[MAX_DECIMALS - 1 - decimals], buffer, offset);
  }

  /**
   * Writes {@code value} rounded to {@code decimals} decimals, without trailing zeros, as R does.
   *
   * @return the offset after the last character
   */
  public static int encodeRounded(float value, int decimals, byte[] buffer, int offset) {
    if (!(Math.abs(value) < MAX_MAGNITUDE)) {
      return encodeOutOfRange(value, buffer, offset);
    }
    long digits = Math.round((double) value * POWERS_OF_TEN[decimals]);
    return encodeFixedPoint(
        digits < 0, Math.abs(digits) * POWERS_OF_TEN[MAX_DECIMALS - decimals], buffer, offset);
  }

  private static int encodeOutOfRange(float value, byte[] buffer, int offset) {
    byte[] text =
        (Float.isNaN(value) ? "NA" : Float.toString(value)).getBytes(StandardCharsets.US_ASCII);
    System.arraycopy(text, 0, buffer, offset, text.length);
    return offset + text.length;
  }

  private static int encodeFixedPoint(boolean negative, long magnitude, byte[] buffer, int offset) {
    buffer[offset] = '-';
    int position = offset + (negative ? 1 : 0);
    int integerPart = (int) (magnitude / FIXED_POINT_ONE);
    for (int exponent = integerPart < 10 ? 0 : (int) Math.log10(integerPart);
        exponent > 0;
        exponent--) {
      buffer[position++] = (byte) ('0' + integerPart / POWERS_OF_TEN[exponent] % 10);
    }
    buffer[position++] = (byte) ('0' + integerPart % 10);
    buffer[position] = '.';
    long fraction = 10 * (magnitude - integerPart * FIXED_POINT_ONE);
    long highDigits = fraction / TEN_TO_THE_EIGHTH;
    long lowDigits = fraction - highDigits * TEN_TO_THE_EIGHTH;
    int decimals = encodeEightDigits(highDigits, buffer, position + 1);
    if (lowDigits != 0) {
      decimals = Long.BYTES + encodeEightDigits(lowDigits, buffer, position + 1 + Long.BYTES);
    }
    return decimals == 0 ? position : position + 1 + decimals;
  }

  /** Writes {@code number} as eight digits, and returns their count without trailing zeros. */
  private static int encodeEightDigits(long number, byte[] buffer, int offset) {
    // Each step divides all lanes of the word at once, by a multiplication and a shift.
    long highQuad = number / 10_000;
    long quads = highQuad | (number - 10_000 * highQuad) << 32;
    long hundreds = ((quads * 10_486) >>> 20) & 0x0000007f0000007fL;
    long pairs = hundreds | (quads - 100 * hundreds) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000f000f000f000fL;
    long digits = tens | (pairs - 10 * tens) << 8;
    LONG_VIEW.set(buffer, offset, digits | ASCII_ZEROS);
    return Long.BYTES - Long.numberOfLeadingZeros(digits) / Byte.SIZE;
  }
}
