package org.cpgscore.data;

import java.util.Arrays;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;

/** Detects, validates and converts the {@link Scale} of a matrix. */
public final class MatrixScales {
  private static final int MAX_INSPECTED_PROBES = 400;
  private static final int MAX_INSPECTED_SAMPLES = 100;

  /** With fewer samples, probe means cannot show whether the values are centred. */
  private static final int MIN_SAMPLES_FOR_MEANS = 10;

  /** Fewer probes may all be unmethylated. */
  private static final int MIN_PROBES_FOR_P_VALUES = 20;

  private MatrixScales() {}

  /**
   * Returns the scale of {@code matrix}, inferred from evenly spaced probes and samples.
   *
   * @throws InputException if the values resemble signal intensities
   */
  public static Scale detectScale(MethylationMatrix matrix) {
    int sampleCount = matrix.getSampleCount();
    int probeCount = Math.min(MAX_INSPECTED_PROBES, matrix.getProbeCount());
    DoubleStream.Builder inspectedValues = DoubleStream.builder();
    int centredProbeCount = 0;
    for (int i = 0; i < probeCount; i++) {
      float[] row = matrix.copyRow((int) ((long) i * matrix.getProbeCount() / probeCount));
      double sum = 0;
      double absoluteSum = 0;
      for (int sample = 0; sample < sampleCount; sample++) {
        if (!Float.isNaN(row[sample])) {
          sum += row[sample];
          absoluteSum += Math.abs(row[sample]);
          if (sample % Math.ceilDiv(sampleCount, MAX_INSPECTED_SAMPLES) == 0) {
            inspectedValues.add(row[sample]);
          }
        }
      }
      centredProbeCount += Math.abs(sum) < 0.3 * absoluteSum ? 1 : 0;
    }
    double[] values = inspectedValues.build().toArray();
    if (probeCount >= MIN_PROBES_FOR_P_VALUES
        && computeFraction(values, v -> v >= 0 && v <= 0.01) >= 0.9) {
      throw InputException.of(
          "%s resembles detection p-values: at least 90%% of its values are between 0 and 0.01."
              + " Supply the methylation values, or confirm the scale with %s.",
          matrix.name(), Parameter.SCALE);
    }
    double negativeFraction = computeFraction(values, v -> v < 0);
    if (negativeFraction < 0.25 && computeFraction(values, v -> v < -0.25 || v > 1.25) <= 0.1) {
      return Scale.BETA;
    }
    if (computeFraction(values, v -> v > 110) > 0.1) {
      throw InputException.of(
          "%s contains values far above 100, which resemble signal intensities. Supply betas,"
              + " M-values or percentages.",
          matrix.name());
    }
    boolean centred =
        sampleCount >= MIN_SAMPLES_FOR_MEANS
            ? centredProbeCount > 0.8 * probeCount
            : computeFraction(values, v -> Math.abs(v) > 1) == 0;
    if (centred) {
      return Scale.RESIDUAL;
    }
    return negativeFraction < 0.1 && computeFraction(values, v -> v > 15) > 0.02
        ? Scale.PERCENT
        : Scale.M;
  }

  /**
   * Returns a view of {@code matrix} converted from scale {@code source} to scale {@code target}.
   *
   * @throws InputException if exactly one scale is {@link Scale#RESIDUAL}, since residuals have no
   *     absolute methylation level
   */
  public static MethylationMatrix convertScale(
      MethylationMatrix matrix, Scale source, Scale target) {
    if (source == target) {
      return matrix;
    }
    if (source == Scale.RESIDUAL || target == Scale.RESIDUAL) {
      throw InputException.of(
          "%s contains %s, which cannot be converted to %s. If the scale was detected incorrectly,"
              + " specify it with %s.",
          matrix.name(), source.plural(), target.plural(), Parameter.SCALE);
    }
    return matrix.withRowSource((probe, destination, offset) -> {
      float[] row = matrix.copyRow(probe);
      requireValuesInRange(matrix, probe, VectorKernels.summariseRow(row, row.length), source);
      for (int sample = 0; sample < row.length; sample++) {
        destination[offset + sample] = (float) source.convert(row[sample], target);
      }
    });
  }

  /**
   * Checks that all values of {@code probe} are valid on {@code scale}.
   *
   * @param summary the summary of that probe's row
   * @throws InputException naming the first invalid value, such as the missing-value code −999
   */
  public static void requireValuesInRange(
      MethylationMatrix matrix, int probe, VectorKernels.Summary summary, Scale scale) {
    if (summary.count() == 0 || (scale.admits(summary.min()) && scale.admits(summary.max()))) {
      return;
    }
    float[] values = matrix.copyRow(probe);
    int sample = 0;
    while (Float.isNaN(values[sample]) || scale.admits(values[sample])) {
      sample++;
    }
    throw InputException.of(
        "%s, probe %s, sample %s: %s is out of range for %s. Code missing values as NA, or specify"
            + " the scale with %s.",
        matrix.name(),
        matrix.probeIds().get(probe),
        matrix.sampleIds().get(sample),
        values[sample],
        scale.plural(),
        Parameter.SCALE);
  }

  private static double computeFraction(double[] values, DoublePredicate predicate) {
    return (double) Arrays.stream(values).filter(predicate).count() / Math.max(1, values.length);
  }
}
