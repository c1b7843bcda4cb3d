package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.cpgscore.methods.thresholding.ThresholdPath.Threshold;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.stats.Indices;

/**
 * The scores of one method at each p-value threshold, in descending order of threshold.
 *
 * @param thresholds their probe counts are negative if only the scores are known
 * @param lines one per subset; empty without an outcome
 */
public record ThresholdCurve(
    String method, List<Threshold> thresholds, List<double[]> scores, List<Line> lines) {

  /** The R² at each threshold in one subset. */
  public record Line(SampleSubset subset, double[] r2) {

    /**
     * Returns the ascending indices of the thresholds that attain the maximum R², or none if no R²
     * is positive. That maximum is an optimistic estimate.
     */
    public int[] findBestIndices() {
      double maxR2 = Arrays.stream(r2).filter(value -> value > 0).max().orElse(Double.NaN);
      return Indices.filter(r2.length, i -> r2[i] == maxR2);
    }
  }

  /** Computes the R² of each of {@code scores} in every subset of {@code outcome}, if present. */
  public static ThresholdCurve computeCurve(
      String method, List<Threshold> thresholds, List<double[]> scores, Optional<Outcome> outcome) {
    List<Line> lines = outcome.map(value -> computeLines(scores, value)).orElse(List.of());
    return new ThresholdCurve(method, thresholds, scores, lines);
  }

  private static List<Line> computeLines(List<double[]> scores, Outcome outcome) {
    List<Line> lines = new ArrayList<>();
    for (SampleSubset subset : SampleSubset.createSubsets(outcome)) {
      double[] r2 =
          scores.stream().mapToDouble(score -> subset.computeR2(score, outcome)).toArray();
      lines.add(new Line(subset, r2));
    }
    return lines;
  }

  /**
   * Returns the best thresholds of {@code line}, such as {@code 5e-8} or {@code 5e-254 to 5e-257}.
   */
  public String formatBestThresholds(Line line) {
    return formatBestThresholds(line, Threshold::text);
  }

  /**
   * Returns the range of the best thresholds of {@code line} if they are consecutive, and otherwise
   * the first of them. {@code formatter} renders each threshold.
   */
  public String formatBestThresholds(Line line, Function<Threshold, String> formatter) {
    int[] bestIndices = line.findBestIndices();
    if (bestIndices.length == 0) {
      return "none";
    }
    String firstText = formatter.apply(thresholds.get(bestIndices[0]));
    int lastIndex = bestIndices[bestIndices.length - 1];
    return bestIndices.length > 1 && lastIndex - bestIndices[0] < bestIndices.length
        ? firstText + " to " + formatter.apply(thresholds.get(lastIndex))
        : firstText;
  }
}
