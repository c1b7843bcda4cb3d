package org.cpgscore.regression;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.numbers.gamma.RegularizedBeta;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.Statistics;

/**
 * The least-squares association of a variable with a set of terms. Both components are NaN if the
 * terms are constant or the model has no residual degrees of freedom.
 *
 * @param r2 the fraction of variance explained
 * @param p the p-value of the F test against the intercept-only model
 */
public record LinearAssociation(double r2, double p) {
  /** Regresses {@code values} on an intercept and {@code terms}. */
  public static LinearAssociation fitModel(double[] values, List<NumericVariable> terms) {
    int n = values.length;
    OrthonormalBasis basis =
        OrthonormalBasis.orthonormaliseColumns(
            Stream.concat(
                    Stream.of(OrthonormalBasis.createInterceptColumn(n)),
                    terms.stream().map(NumericVariable::values))
                .toList());
    if (basis.getRank() < 2 || basis.getRank() >= n) {
      return new LinearAssociation(Double.NaN, Double.NaN);
    }
    double[] residuals = basis.computeResidual(Statistics.standardise(values));
    double unexplainedFraction = Math.min(1, VectorKernels.dot(residuals, residuals) / (n - 1));
    return new LinearAssociation(
        1 - unexplainedFraction, computeFTestP(unexplainedFraction, n, basis.getRank()));
  }

  /**
   * Returns the p-value of the F test of a linear model against the intercept-only model.
   *
   * @param unexplainedFraction 1 − R², between 0 and 1
   * @param rank the number of coefficients, including the intercept; in a one-way analysis of
   *     variance, the number of groups
   */
  public static double computeFTestP(double unexplainedFraction, int sampleCount, int rank) {
    return RegularizedBeta.value(unexplainedFraction, (sampleCount - rank) / 2.0, (rank - 1) / 2.0);
  }
}
