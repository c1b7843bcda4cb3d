package org.cpgscore.report.plot;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Groups samples with similar values, so that a figure shows only means of several samples. With
 * published weights, one sample's exact score would identify it as a member of the cohort.
 */
public final class Microaggregation {
  /** No mark of a figure represents fewer samples. */
  public static final int MIN_GROUP_SIZE = 5;

  private Microaggregation() {}

  /**
   * Partitions the indices of {@code values}, in ascending order of value, into at most {@code
   * maxGroupCount} groups of nearly equal size. Returns no group if there are too few values.
   */
  public static int[][] groupByRank(double[] values, int maxGroupCount) {
    int[] order = Indices.argsort(values);
    long length = values.length;
    int groupCount = Math.min(maxGroupCount, values.length / MIN_GROUP_SIZE);
    return IntStream.range(0, groupCount)
        .mapToObj(i ->
            Arrays.copyOfRange(
                order, (int) (length * i / groupCount), (int) (length * (i + 1) / groupCount)))
        .toArray(int[][]::new);
  }

  /** Returns the finite {@code values} in ascending order, each replaced by its group's mean. */
  public static double[] aggregateValues(double[] values) {
    double[] finiteValues = Arrays.stream(values).filter(Double::isFinite).toArray();
    return Arrays.stream(groupByRank(finiteValues, finiteValues.length))
        .flatMapToDouble(group -> {
          double mean = Statistics.mean(Indices.gather(finiteValues, group));
          return Arrays.stream(group).mapToDouble(_ -> mean);
        })
        .toArray();
  }
}
