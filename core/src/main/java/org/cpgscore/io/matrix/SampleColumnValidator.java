package org.cpgscore.io.matrix;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.io.table.CellText;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/** Checks, on evenly spaced probes, that the columns of a matrix are samples on one scale. */
public final class SampleColumnValidator {
  private static final int MAX_INSPECTED_CELLS = 200_000;
  private static final int MIN_INSPECTED_PROBES = 100;

  /** A sample with fewer inspected values is not classified. */
  private static final int MIN_VALUE_COUNT = 20;

  /** The only common missing-value code that is within the range of M-values. */
  private static final float MISSING_CODE = -9;

  private static final Pattern SUMMARY_NAME =
      Pattern.compile(
          "(row|beta|cases?|controls?|overall)?"
              + "(mean|average|avg|median|sd|std|stdev|stddev|var|variance|min|minimum|maximum|iqr|range)s?"
              + "(beta|m|meth|methylation|cases?|controls?|all)?(values?)?|rowmaxs?|deltabeta|logfc|fdr");

  /** The counts of one sample's inspected values, by range. */
  private static final class ValueCounts {
    private int observed;
    private int nearZero;
    private int inUnitInterval;
    private int negative;
    private int aboveBeta;
    private int aboveM;
    private int atMissingCode;
    private int nearMissingCode;

    void addValue(float value) {
      observed += Float.isNaN(value) ? 0 : 1;
      nearZero += value >= 0 && value <= 0.01f ? 1 : 0;
      inUnitInterval += value >= 0 && value <= 1 ? 1 : 0;
      negative += value < -0.25f && value > MISSING_CODE ? 1 : 0;
      aboveBeta += value > 1.25f ? 1 : 0;
      aboveM += value > 15 ? 1 : 0;
      atMissingCode += value == MISSING_CODE ? 1 : 0;
      nearMissingCode += value != MISSING_CODE && Math.abs(value - MISSING_CODE) < 1 ? 1 : 0;
    }

    boolean resemblesPValues() {
      return nearZero >= 0.95 * observed;
    }

    /** Returns whether the values are unambiguously on {@code scale}. */
    boolean matchesScale(Scale scale) {
      return switch (scale) {
        case BETA -> inUnitInterval >= 0.95 * observed && nearZero < 0.5 * observed;
        case M -> aboveM == 0 && negative > 0.1 * observed && negative + aboveBeta > 0.4 * observed;
        case PERCENT -> negative == 0 && aboveM > 0.25 * observed;
        case RESIDUAL -> false;
      };
    }
  }

  private SampleColumnValidator() {}

  /**
   * Throws an {@link InputException} if {@code matrix} has columns of row summaries or detection
   * p-values, samples on different scales, or −9 for missing M-values.
   */
  public static void validateColumns(MethylationMatrix matrix) {
    rejectSummaryColumns(matrix);
    ValueCounts[] counts = countValues(matrix);
    rejectMissingCode(matrix, counts);
    List<String> pValueIds = findSamples(matrix, counts, ValueCounts::resemblesPValues);
    // A few such columns are failed arrays, which sample QC reports.
    if (pValueIds.size() > 1
        && 3 * pValueIds.size() >= counts.length
        && !findSamples(matrix, counts, sample -> sample.matchesScale(Scale.BETA)).isEmpty()) {
      throw InputException.of(
          "%s: columns %s resemble detection p-values, since at least 95%% of their values are"
              + " at most 0.01. Remove them, or end their names with \"Detection Pval\".",
          matrix.name(), Messages.formatExamples(pValueIds));
    }
    List<Scale> scales =
        Arrays.stream(Scale.values())
            .filter(scale ->
                !findSamples(matrix, counts, sample -> sample.matchesScale(scale)).isEmpty())
            .toList();
    if (scales.size() > 1) {
      throw InputException.of(
          "%s mixes scales: samples %s have %s, but samples %s have %s. Convert all samples to one"
              + " scale, and remove columns that are not samples.",
          matrix.name(),
          Messages.formatExamples(
              findSamples(matrix, counts, sample -> sample.matchesScale(scales.getFirst()))),
          scales.getFirst().plural(),
          Messages.formatExamples(
              findSamples(matrix, counts, sample -> sample.matchesScale(scales.getLast()))),
          scales.getLast().plural());
    }
  }

  private static void rejectSummaryColumns(MethylationMatrix matrix) {
    List<String> names =
        matrix.sampleIds().stream()
            .filter(id -> SUMMARY_NAME.matcher(CellText.normaliseName(id)).matches())
            .toList();
    if (!names.isEmpty() && names.size() < matrix.getSampleCount()) {
      throw InputException.of(
          "%s has row summaries among its samples: %s. Remove them, or rename them if they are"
              + " samples.",
          matrix.name(), Messages.formatExamples(names));
    }
  }

  private static void rejectMissingCode(MethylationMatrix matrix, ValueCounts[] counts) {
    long codeCount = Arrays.stream(counts).mapToLong(sample -> sample.atMissingCode).sum();
    long neighbourCount = Arrays.stream(counts).mapToLong(sample -> sample.nearMissingCode).sum();
    // On a scale without negative values, the range check names the cell.
    if (codeCount > 5 * neighbourCount
        && Arrays.stream(counts).anyMatch(sample -> sample.negative > 0)) {
      int[] samples = Indices.filter(counts.length, i -> counts[i].atMissingCode > 0);
      throw InputException.of(
          "%s, samples %s: the value -9 is isolated from the other values, so it appears to be a"
              + " missing-value code. Code missing values as NA.",
          matrix.name(), Messages.formatExamples(Indices.gather(matrix.sampleIds(), samples)));
    }
  }

  private static ValueCounts[] countValues(MethylationMatrix matrix) {
    ValueCounts[] counts = new ValueCounts[matrix.getSampleCount()];
    Arrays.setAll(counts, _ -> new ValueCounts());
    int probeCount =
        Math.min(
            matrix.getProbeCount(),
            Math.clamp(
                MAX_INSPECTED_CELLS / counts.length,
                MIN_INSPECTED_PROBES,
                10 * MIN_INSPECTED_PROBES));
    float[] row = new float[counts.length];
    for (int i = 0; i < probeCount; i++) {
      matrix.readRow((int) ((long) i * matrix.getProbeCount() / probeCount), row, 0);
      for (int sample = 0; sample < row.length; sample++) {
        counts[sample].addValue(row[sample]);
      }
    }
    return counts;
  }

  private static List<String> findSamples(
      MethylationMatrix matrix, ValueCounts[] counts, Predicate<ValueCounts> predicate) {
    return Indices.gather(
        matrix.sampleIds(),
        Indices.filter(
            counts.length,
            i -> counts[i].observed >= MIN_VALUE_COUNT && predicate.test(counts[i])));
  }
}
