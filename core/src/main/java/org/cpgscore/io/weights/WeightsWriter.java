package org.cpgscore.io.weights;

import java.nio.file.Path;
import org.cpgscore.data.WeightTerm;
import org.cpgscore.data.Weights;
import org.cpgscore.io.output.TsvWriter;

/** Writes cpgscore's weight files. */
public final class WeightsWriter {
  static final String VERSION_KEY = "format_version";
  static final String ROW_COUNT_KEY = "row_count";
  static final String SCALE_KEY = "scale";
  static final String INTERCEPT_KEY = "intercept";
  static final String TRANSFORM_KEY = "transform";
  static final String LINEAR_VERSION = "1";

  /** Adds squared terms and single replicates, which a reader of version 1 would misread. */
  static final String EXTENDED_VERSION = "2";

  private WeightsWriter() {}

  /**
   * Writes one row per term below the metadata lines. The first row repeats the intercept, scale
   * and transform, so that they survive a program that drops comment lines.
   */
  public static void writeWeights(Weights weights, Path file) {
    boolean isExtended =
        weights.probes().stream()
            .map(WeightTerm::parseId)
            .anyMatch(term -> term.isSquared() || term.isReplicate());
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeMetadata(VERSION_KEY, isExtended ? EXTENDED_VERSION : LINEAR_VERSION);
      weights.metadata().forEach(writer::writeMetadata);
      writer.writeMetadata(SCALE_KEY, weights.scale().id());
      writer.writeMetadata(INTERCEPT_KEY, Double.toString(weights.intercept()));
      writer.writeMetadata(TRANSFORM_KEY, weights.transform().id());
      writer.writeMetadata(ROW_COUNT_KEY, Integer.toString(weights.size()));
      writer.writeHeader("probe", "weight", "mean", "sd", INTERCEPT_KEY, SCALE_KEY, TRANSFORM_KEY);
      for (int i = 0; i < weights.size(); i++) {
        writer.writeText(weights.probes().get(i)).writeNumber(weights.weight()[i]);
        writer.writeNumber((float) weights.mean()[i]).writeNumber((float) weights.sd()[i]);
        if (i == 0) {
          writer.writeNumber(weights.intercept());
          writer.writeText(weights.scale().id()).writeText(weights.transform().id());
        } else {
          writer.writeMissing().writeMissing().writeMissing();
        }
        writer.endRow();
      }
    }
  }
}
