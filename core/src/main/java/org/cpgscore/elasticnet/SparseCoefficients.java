package org.cpgscore.elasticnet;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;

/**
 * The nonzero coefficients of standardised probes.
 *
 * @param probeIndices the index in the cohort of the probe of each of {@code values}
 */
public record SparseCoefficients(int[] probeIndices, double[] values) {
  public static final SparseCoefficients EMPTY = new SparseCoefficients(new int[0], new double[0]);

  static SparseCoefficients selectNonzero(int[] probes, double[] values) {
    int[] nonzeroIndices = Indices.filter(values.length, j -> values[j] != 0);
    return new SparseCoefficients(
        Indices.gather(probes, nonzeroIndices), Indices.gather(values, nonzeroIndices));
  }

  /** Returns the ascending indices of the probes that are nonzero in any of {@code solutions}. */
  public static int[] unionProbeIndices(List<SparseCoefficients> solutions) {
    BitSet used = new BitSet();
    solutions.forEach(solution -> Arrays.stream(solution.probeIndices).forEach(used::set));
    return used.stream().toArray();
  }

  /** Returns, for each of {@code solutions}, the score of each sample of {@code cohort}. */
  public static List<double[]> computeScores(
      List<SparseCoefficients> solutions, Cohort cohort, ParallelExecutor executor) {
    int[] probes = unionProbeIndices(solutions);
    return CohortProjection.computeStandardisedScores(
        solutions.stream().map(solution -> solution.expandTo(probes)).toList(),
        cohort.selectProbes(probes),
        executor);
  }

  /**
   * Returns one coefficient for each of {@code targetIndices}, which must be ascending and include
   * all probes of this solution.
   */
  public float[] expandTo(int[] targetIndices) {
    float[] dense = new float[targetIndices.length];
    for (int j = 0; j < probeIndices.length; j++) {
      dense[Arrays.binarySearch(targetIndices, probeIndices[j])] = (float) values[j];
    }
    return dense;
  }

  int getProbeCount() {
    return probeIndices.length;
  }
}
