package org.cpgscore.selection;

import java.util.function.IntFunction;
import org.cpgscore.linalg.NnlsSolver;

/** The way in which the trait of a training set combines candidates into one score. */
public enum SelectionRule {
  /** The candidate with the highest correlation. */
  BEST,
  /** Non-negative least squares of the trait on all candidates, with a small ridge penalty. */
  STACK,
  /** The stack, with a {@link ProbeRefit} of the leading probes if a genome-wide method ran. */
  REFIT;

  private static final double RIDGE = 10;

  /** Returns a coefficient for each standardised candidate; all 0 if no correlation is positive. */
  double[] fitCoefficients(TrainingSet trainingSet, double[] correlations) {
    return this == BEST
        ? selectBest(correlations)
        : fitStack(trainingSet, trainingSet::getColumnCorrelations, correlations);
  }

  private static double[] selectBest(double[] correlations) {
    int bestIndex = 0;
    for (int k = 1; k < correlations.length; k++) {
      bestIndex = correlations[k] > correlations[bestIndex] ? k : bestIndex;
    }
    double[] coefficients = new double[correlations.length];
    coefficients[bestIndex] = correlations[bestIndex] > 0 ? 1 : 0;
    return coefficients;
  }

  /**
   * Solves non-negative least squares.
   *
   * @param correlationColumns returns a column of the candidates' correlation matrix
   */
  static double[] fitStack(
      TrainingSet trainingSet, IntFunction<double[]> correlationColumns, double[] correlations) {
    double[] coefficients =
        NnlsSolver.solve(correlationColumns, RIDGE / trainingSet.getSampleCount(), correlations);
    for (int k = 0; k < coefficients.length; k++) {
      coefficients[k] = coefficients[k] > 0 ? coefficients[k] / trainingSet.getResidualNorm(k) : 0;
    }
    return coefficients;
  }
}
