package org.cpgscore.ewas;

import java.util.Arrays;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/** Recovers the degrees of freedom of t-tests from their statistics and p-values. */
public final class DegreesOfFreedom {
  private static final double MIN_DEGREES = 2;
  private static final double MAX_DEGREES = 1e6;
  private static final int BISECTION_STEPS = 24;
  private static final int MIN_PROBES = 20;
  private static final int MAX_PROBES = 1000;
  private static final double MIN_ABSOLUTE_T = 1.5;

  /** The maximum ratio of the 90th to the 10th percentile of the probes' solutions. */
  private static final double MAX_PERCENTILE_RATIO = 1.25;

  private DegreesOfFreedom() {}

  /**
   * Returns the sample size, less the number of covariates, that the p-values of {@code stats}
   * imply. Returns NaN unless they come from one t distribution and are precise enough to show it.
   */
  public static double inferSampleSize(SummaryStatistics stats) {
    double[] absoluteT = Arrays.stream(stats.z()).map(Math::abs).toArray();
    int[] rows = Indices.filter(absoluteT.length, i -> absoluteT[i] > MIN_ABSOLUTE_T);
    if (rows.length < MIN_PROBES) {
      return Double.NaN;
    }
    // Evenly spaced ranks, so that the selection does not depend on the row order.
    int[] sortedRows = Indices.gather(rows, Indices.argsort(Indices.gather(absoluteT, rows)));
    double[] solutions = new double[Math.min(rows.length, MAX_PROBES)];
    for (int k = 0; k < solutions.length; k++) {
      int row = sortedRows[(int) ((long) k * rows.length / solutions.length)];
      solutions[k] = solveDegrees(absoluteT[row], NormalTails.computeZ(stats.logP()[row]));
    }
    double upper = Statistics.quantile(solutions, 0.9);
    return upper < MAX_DEGREES / 2
            && upper < MAX_PERCENTILE_RATIO * Statistics.quantile(solutions, 0.1)
        ? Math.rint(Statistics.median(solutions)) + 2
        : Double.NaN;
  }

  /** Approximates the normal deviate that has the same tail probability as {@code absoluteT}. */
  public static double convertToNormal(double absoluteT, double degrees) {
    return Math.sqrt((degrees - 0.5) * Math.log1p(absoluteT * absoluteT / degrees));
  }

  /** Inverts {@link #convertToNormal} for the degrees of freedom, limited to [2, 1e6]. */
  public static double solveDegrees(double absoluteT, double absoluteZ) {
    double lower = MIN_DEGREES;
    double upper = MAX_DEGREES;
    for (int step = 0; step < BISECTION_STEPS; step++) {
      double middle = Math.sqrt(lower * upper);
      if (convertToNormal(absoluteT, middle) < absoluteZ) {
        lower = middle;
      } else {
        upper = middle;
      }
    }
    return upper;
  }
}
