package org.cpgscore.methods.thresholding;

import java.util.List;
import org.cpgscore.methods.MethodResult;

/** The thresholds of a thresholding method in descending order, one for each of its candidates. */
public record ThresholdPath(List<Threshold> thresholds) implements MethodResult.Diagnostics {

  /**
   * A p-value threshold and the number of probes that it selects.
   *
   * @param text the threshold in scientific notation, which may underflow a double: {@code 5e-400}
   * @param passedCount the number of probes with a smaller p-value
   * @param retainedCount the number of those that remain after pruning
   */
  public record Threshold(String text, double logP, int passedCount, int retainedCount) {}
}
