package org.cpgscore.regression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cpgscore.linalg.CholeskyDecomposition;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/**
 * The logistic regression of a binary trait on a score and covariates.
 *
 * @param oddsRatio the odds ratio per SD of the score
 * @param logP the natural logarithm of the two-sided Wald p-value
 * @param nagelkerke the increase in R² over the covariates-only model (Nagelkerke 1991, Biometrika
 *     78:691)
 * @param aic the Akaike information criterion of the model with the score
 */
public record LogisticRegression(double oddsRatio, double logP, double nagelkerke, double aic) {
  public static final LogisticRegression UNKNOWN =
      new LogisticRegression(Double.NaN, Double.NaN, Double.NaN, Double.NaN);

  /**
   * The starting values and convergence criterion are those of R's {@code glm}, so the results
   * agree to rounding error.
   */
  private static final double TOLERANCE = 1e-8;

  private static final int MAX_ITERATIONS = 25;
  private static final double MIN_WEIGHT = 1e-15;

  /**
   * A larger standard error, in log odds per SD, indicates separation, under which it grows
   * geometrically with the iteration count.
   */
  private static final double MAX_STANDARD_ERROR = 100;

  /** A converged fit, with the coefficient and standard error of its last column. */
  private record Fit(double deviance, double coefficient, double se) {}

  /**
   * Fits the models with and without {@code score}. Returns empty if cases and controls are
   * separated, so that the score has no finite coefficient.
   *
   * @param y 1 for a case and 0 for a control
   * @param covariates a basis with the intercept first, whose span must not contain {@code score}
   */
  public static Optional<LogisticRegression> fitScoreModel(
      double[] score, double[] y, OrthonormalBasis covariates) {
    double[] adjustedScore = covariates.computeResidual(Statistics.standardise(score));
    List<double[]> columns = new ArrayList<>(covariates.getVectors());
    columns.add(adjustedScore);
    double caseFraction = Statistics.mean(y);
    double n = y.length;
    double nullDeviance =
        -2
            * n
            * (caseFraction * Math.log(caseFraction)
                + (1 - caseFraction) * Math.log1p(-caseFraction));
    Optional<Double> covariateDeviance =
        covariates.getRank() == 1
            ? Optional.of(nullDeviance)
            : fitByIrls(covariates.getVectors(), y).map(Fit::deviance);
    return fitByIrls(columns, y)
        .filter(full -> full.se < MAX_STANDARD_ERROR)
        .flatMap(full ->
            covariateDeviance.map(baseDeviance ->
                new LogisticRegression(
                    Math.exp(full.coefficient),
                    NormalTails.computeLogP(full.coefficient / full.se),
                    (Math.exp((baseDeviance - nullDeviance) / n)
                            - Math.exp((full.deviance - nullDeviance) / n))
                        / -Math.expm1(-nullDeviance / n),
                    full.deviance + 2 * columns.size())));
  }

  public double getP() {
    return Math.exp(logP);
  }

  /** Fits by iteratively reweighted least squares. Returns empty if the fit does not converge. */
  private static Optional<Fit> fitByIrls(List<double[]> columns, double[] y) {
    int lastIndex = columns.size() - 1;
    double[] eta = Arrays.stream(y).map(value -> (2 * value - 1) * Math.log(3)).toArray();
    double deviance = computeDeviance(eta, y);
    double[] weights = new double[y.length];
    double[] weightedResponse = new double[y.length];
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      for (int i = 0; i < y.length; i++) {
        double mu = BinomialFamily.computeMean(eta[i]);
        weights[i] = Math.max(MIN_WEIGHT, BinomialFamily.computeVariance(mu));
        weightedResponse[i] = weights[i] * eta[i] + y[i] - mu;
      }
      Optional<CholeskyDecomposition> information =
          CholeskyDecomposition.decompose(computeInformationMatrix(columns, weights));
      if (information.isEmpty()) {
        break;
      }
      double[] beta =
          information
              .get()
              .solve(
                  columns.stream()
                      .mapToDouble(c -> VectorKernels.dot(c, weightedResponse))
                      .toArray());
      Arrays.fill(eta, 0);
      for (int c = 0; c <= lastIndex; c++) {
        VectorKernels.addScaled(beta[c], columns.get(c), eta);
      }
      double previousDeviance = deviance;
      deviance = computeDeviance(eta, y);
      if (Math.abs(deviance - previousDeviance) < TOLERANCE * (deviance + 0.1)) {
        double[] unitVector = new double[lastIndex + 1];
        unitVector[lastIndex] = 1;
        return Optional.of(
            new Fit(
                deviance,
                beta[lastIndex],
                Math.sqrt(information.get().solve(unitVector)[lastIndex])));
      }
    }
    return Optional.empty();
  }

  private static double[][] computeInformationMatrix(List<double[]> columns, double[] weights) {
    double[][] products = new double[columns.size()][columns.size()];
    double[] weighted = new double[weights.length];
    for (int a = 0; a < products.length; a++) {
      double[] column = columns.get(a);
      Arrays.setAll(weighted, i -> weights[i] * column[i]);
      for (int b = 0; b <= a; b++) {
        products[a][b] = VectorKernels.dot(weighted, columns.get(b));
      }
    }
    return products;
  }

  private static double computeDeviance(double[] eta, double[] y) {
    double sum = 0;
    for (int i = 0; i < y.length; i++) {
      sum += Math.max(eta[i], 0) - y[i] * eta[i] + Math.log1p(Math.exp(-Math.abs(eta[i])));
    }
    return 2 * sum;
  }
}
