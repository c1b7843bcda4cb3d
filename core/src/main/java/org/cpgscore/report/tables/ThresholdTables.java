package org.cpgscore.report.tables;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.methods.thresholding.ThresholdPath.Threshold;

/** Writes the probe counts, R² and per-sample scores at each p-value threshold. */
public final class ThresholdTables {
  private ThresholdTables() {}

  /** Writes {@code threshold_scores.tsv}, with one column per method and threshold. */
  public static void writeScores(
      List<ThresholdCurve> curves, List<String> sampleIds, Path directory) {
    List<NumericVariable> scores = new ArrayList<>();
    for (ThresholdCurve curve : curves) {
      for (int k = 0; k < curve.scores().size(); k++) {
        scores.add(
            new NumericVariable(
                curve.method() + "_P" + curve.thresholds().get(k).text(), curve.scores().get(k)));
      }
    }
    SampleTableWriter.writeTable(sampleIds, scores, directory.resolve("threshold_scores.tsv"));
  }

  /** Writes {@code thresholds.tsv}, with one row per method, subset and threshold. */
  public static void writeCurves(List<ThresholdCurve> curves, Path directory) {
    try (TsvWriter writer = new TsvWriter(directory.resolve("thresholds.tsv"))) {
      writer.writeHeader(
          "method", "group", "threshold", "n_passed", "n_pruned", "n_probes", "r2", "best");
      for (ThresholdCurve curve : curves) {
        if (curve.lines().isEmpty()) {
          curve
              .thresholds()
              .forEach(threshold ->
                  writeThresholdColumns(curve, SampleSubset.ALL, threshold, writer)
                      .writeMissing()
                      .writeMissing()
                      .endRow());
        }
        for (ThresholdCurve.Line line : curve.lines()) {
          int[] bestIndices = line.findBestIndices();
          for (int k = 0; k < line.r2().length; k++) {
            writeThresholdColumns(curve, line.subset().name(), curve.thresholds().get(k), writer)
                .writeNumber(line.r2()[k]);
            writer.writeText(Arrays.binarySearch(bestIndices, k) >= 0 ? "TRUE" : "FALSE").endRow();
          }
        }
      }
    }
  }

  private static TsvWriter writeThresholdColumns(
      ThresholdCurve curve, String group, Threshold threshold, TsvWriter writer) {
    writer.writeText(curve.method()).writeText(group).writeText(threshold.text());
    return threshold.passedCount() < 0
        ? writer.writeMissing().writeMissing().writeMissing()
        : writer
            .writeInteger(threshold.passedCount())
            .writeInteger(threshold.passedCount() - threshold.retainedCount())
            .writeInteger(threshold.retainedCount());
  }
}
