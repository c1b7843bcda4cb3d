package org.cpgscore.linalg;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * SIMD loops over one or two rows. Single-precision sums are accumulated per lane over a short
 * chunk and then added to a double-precision total, so long rows lose no precision. NaN denotes a
 * missing value.
 */
public final class VectorKernels {
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> HALF_WIDTH_FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2));
  private static final int LANES = FLOATS.length();
  private static final int CHUNK_LENGTH = 2048;

  // Indices into the accumulator array of summariseRow.
  private static final int COUNT = 0;
  private static final int SUM = 1;
  private static final int SUM_OF_SQUARES = 2;
  private static final int MIN = 3;
  private static final int MAX = 4;

  /** The count, mean, sum of squared deviations and range of the non-missing values of a row. */
  public record Summary(int count, double mean, double sumOfSquares, float min, float max) {}

  private VectorKernels() {}

  /** Returns the summary of the first {@code length} values of {@code row}. */
  public static Summary summariseRow(float[] row, int length) {
    int first = 0;
    while (first < length && Float.isNaN(row[first])) {
      first++;
    }
    if (first == length) {
      return new Summary(0, Double.NaN, 0, Float.NaN, Float.NaN);
    }
    // Shifting by a value of the row avoids cancellation, and gives exactly 0 for a constant row.
    float origin = row[first];
    double[] sums = {0, 0, 0, origin, origin};
    int bound = FLOATS.loopBound(length);
    for (int from = 0; from < bound; from += CHUNK_LENGTH) {
      summariseChunk(row, from, Math.min(bound, from + CHUNK_LENGTH), origin, sums);
    }
    for (int i = bound; i < length; i++) {
      if (!Float.isNaN(row[i])) {
        double deviation = row[i] - origin;
        sums[COUNT]++;
        sums[SUM] += deviation;
        sums[SUM_OF_SQUARES] += deviation * deviation;
        sums[MIN] = Math.min(sums[MIN], row[i]);
        sums[MAX] = Math.max(sums[MAX], row[i]);
      }
    }
    double shift = sums[SUM] / sums[COUNT];
    double sumOfSquares = Math.max(0, sums[SUM_OF_SQUARES] - shift * sums[SUM]);
    return new Summary(
        (int) sums[COUNT], origin + shift, sumOfSquares, (float) sums[MIN], (float) sums[MAX]);
  }

  private static void summariseChunk(float[] row, int from, int to, float origin, double[] sums) {
    FloatVector origins = FloatVector.broadcast(FLOATS, origin);
    FloatVector sum = FloatVector.zero(FLOATS);
    FloatVector sumOfSquares = sum;
    FloatVector min = origins;
    FloatVector max = origins;
    int count = 0;
    for (int i = from; i < to; i += LANES) {
      FloatVector values = FloatVector.fromArray(FLOATS, row, i);
      VectorMask<Float> observed = values.eq(values);
      values = origins.blend(values, observed);
      FloatVector deviation = values.sub(origins);
      count += observed.trueCount();
      sum = sum.add(deviation);
      sumOfSquares = deviation.fma(deviation, sumOfSquares);
      min = min.blend(values, values.lt(min));
      max = max.blend(values, max.lt(values));
    }
    sums[COUNT] += count;
    sums[SUM] += sumLanes(sum.toArray());
    sums[SUM_OF_SQUARES] += sumLanes(sumOfSquares.toArray());
    sums[MIN] = Math.min(sums[MIN], min.reduceLanes(VectorOperators.MIN));
    sums[MAX] = Math.max(sums[MAX], max.reduceLanes(VectorOperators.MAX));
  }

  // The summation order of reduceLanes(ADD) may differ between the interpreter and compiled code,
  // which would make results depend on JIT timing. A scalar loop has a fixed order.
  private static double sumLanes(float[] lanes) {
    double total = 0;
    for (float lane : lanes) {
      total += lane;
    }
    return total;
  }

  /**
   * Replaces the {@code length} values of {@code row} from {@code offset} by {@code (value −
   * centre) × scale}, and missing values by 0.
   */
  public static void centreAndScale(
      float[] row, int offset, int length, float centre, float scale) {
    int i = offset;
    for (int bound = offset + FLOATS.loopBound(length); i < bound; i += LANES) {
      FloatVector values = FloatVector.fromArray(FLOATS, row, i);
      FloatVector.zero(FLOATS)
          .blend(values.sub(centre).mul(scale), values.eq(values))
          .intoArray(row, i);
    }
    for (; i < offset + length; i++) {
      row[i] = Float.isNaN(row[i]) ? 0 : (row[i] - centre) * scale;
    }
  }

  /**
   * Returns the dot product of {@code length} values of {@code a} and {@code b}, starting at {@code
   * aOffset} and {@code bOffset}.
   */
  public static double dot(float[] a, int aOffset, float[] b, int bOffset, int length) {
    int bound = length - length % (2 * LANES);
    double sum = 0;
    for (int from = 0; from < bound; from += CHUNK_LENGTH) {
      sum += dotChunk(a, aOffset + from, b, bOffset + from, Math.min(CHUNK_LENGTH, bound - from));
    }
    for (int i = bound; i < length; i++) {
      sum += a[aOffset + i] * b[bOffset + i];
    }
    return sum;
  }

  private static double dotChunk(float[] a, int aOffset, float[] b, int bOffset, int length) {
    FloatVector even = FloatVector.zero(FLOATS);
    FloatVector odd = even;
    for (int i = 0; i < length; i += 2 * LANES) {
      even =
          FloatVector.fromArray(FLOATS, a, aOffset + i)
              .fma(FloatVector.fromArray(FLOATS, b, bOffset + i), even);
      odd =
          FloatVector.fromArray(FLOATS, a, aOffset + i + LANES)
              .fma(FloatVector.fromArray(FLOATS, b, bOffset + i + LANES), odd);
    }
    return sumLanes(even.add(odd).toArray());
  }

  /** Returns the dot product of {@code a} and {@code b}, which must have equal lengths. */
  public static double dot(double[] a, double[] b) {
    int step = DOUBLES.length();
    DoubleVector sums = DoubleVector.zero(DOUBLES);
    int i = 0;
    for (int bound = DOUBLES.loopBound(a.length); i < bound; i += step) {
      sums = DoubleVector.fromArray(DOUBLES, a, i).fma(DoubleVector.fromArray(DOUBLES, b, i), sums);
    }
    double sum = 0;
    for (double lane : sums.toArray()) {
      sum += lane;
    }
    for (; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  /** Adds {@code factor × row} to {@code sum}, in double precision. */
  public static void addScaled(double factor, float[] row, double[] sum) {
    int i = 0;
    for (int bound = DOUBLES.loopBound(sum.length); i < bound; i += DOUBLES.length()) {
      ((DoubleVector)
              FloatVector.fromArray(HALF_WIDTH_FLOATS, row, i)
                  .convertShape(VectorOperators.F2D, DOUBLES, 0))
          .mul(factor)
          .add(DoubleVector.fromArray(DOUBLES, sum, i))
          .intoArray(sum, i);
    }
    for (; i < sum.length; i++) {
      sum[i] += factor * row[i];
    }
  }

  // The JIT compiler auto-vectorises the loops below.

  /** Adds {@code factor × row} to {@code sum}. */
  public static void addScaled(double factor, double[] row, double[] sum) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += factor * row[i];
    }
  }

  /** Adds {@code factor × row} to {@code sum}. */
  public static void addScaled(float factor, float[] row, float[] sum) {
    addScaled(factor, row, sum, sum.length);
  }

  /** Adds {@code factor × row} to the first {@code length} values of {@code sum}. */
  public static void addScaled(float factor, float[] row, float[] sum, int length) {
    for (int i = 0; i < length; i++) {
      sum[i] += factor * row[i];
    }
  }

  /** Multiplies {@code values} by {@code factor} in place. */
  public static void scale(double[] values, double factor) {
    for (int i = 0; i < values.length; i++) {
      values[i] *= factor;
    }
  }
}
