package org.cpgscore.methods.ldpred2;

import java.util.Arrays;
import java.util.OptionalDouble;
import org.cpgscore.stats.Indices;

/**
 * Two-step LD-score regression (Bulik-Sullivan et al. 2015): the intercept is estimated from the
 * probes with χ² below 30, and then the slope from all probes.
 *
 * @param h2 the slope; for methylation it is often negative or far above 1, and is not a
 *     heritability
 */
record LdScoreRegression(double intercept, double h2) {
  private static final double MAX_CHI_SQUARE_FOR_INTERCEPT = 30;
  private static final double TOLERANCE = 1e-6;
  private static final int MAX_ITERATIONS = 100;

  /** Regresses z² on LD score × sample size / probe count. Each array has one value per probe. */
  static LdScoreRegression fitRegression(double[] z, double[] ldScores, double[] sampleSizes) {
    double[] y = Arrays.stream(z).map(value -> value * value + 1e-8).toArray();
    double[] x = new double[y.length];
    Arrays.setAll(x, j -> ldScores[j] * sampleSizes[j] / y.length);
    int[] subset = Indices.filter(y.length, j -> y[j] < MAX_CHI_SQUARE_FOR_INTERCEPT);
    LdScoreRegression firstStep =
        fitReweightedLine(
            Indices.gather(x, subset),
            Indices.gather(y, subset),
            Indices.gather(ldScores, subset),
            OptionalDouble.empty());
    // The intercept is undefined if the subset is empty or its x is constant; 1 is its null value.
    double intercept = Double.isFinite(firstStep.intercept) ? firstStep.intercept : 1;
    return fitReweightedLine(x, y, ldScores, OptionalDouble.of(intercept));
  }

  /** Iterates weighted least squares until the fitted values converge. */
  private static LdScoreRegression fitReweightedLine(
      double[] x, double[] y, double[] ldScores, OptionalDouble fixedIntercept) {
    double[] fitted = y.clone();
    LdScoreRegression line = fitWeightedLine(x, y, ldScores, fitted, fixedIntercept);
    for (int iteration = 1; iteration < MAX_ITERATIONS; iteration++) {
      double maxChange = 0;
      for (int j = 0; j < x.length; j++) {
        double value = line.intercept + line.h2 * x[j];
        maxChange = Math.max(maxChange, Math.abs(value - fitted[j]));
        fitted[j] = value;
      }
      if (!(maxChange >= TOLERANCE)) {
        break;
      }
      line = fitWeightedLine(x, y, ldScores, fitted, fixedIntercept);
    }
    return line;
  }

  /**
   * Fits a line with weights 1 / (fitted² × LD score). The slope is NaN if it is not identified.
   */
  private static LdScoreRegression fitWeightedLine(
      double[] x, double[] y, double[] ldScores, double[] fitted, OptionalDouble fixedIntercept) {
    double[] weights = new double[x.length];
    double totalWeight = 0;
    double sumX = 0;
    double sumY = 0;
    for (int j = 0; j < x.length; j++) {
      weights[j] = 1 / (Math.max(fitted[j] * fitted[j], 1e-100) * Math.max(ldScores[j], 1));
      totalWeight += weights[j];
      sumX += weights[j] * x[j];
      sumY += weights[j] * y[j];
    }
    // The line passes through the fixed intercept if there is one, else through the weighted means.
    double pivotX = fixedIntercept.isPresent() ? 0 : sumX / totalWeight;
    double pivotY = fixedIntercept.orElse(sumY / totalWeight);
    double sumOfSquares = 0;
    double sumOfProducts = 0;
    for (int j = 0; j < x.length; j++) {
      sumOfSquares += weights[j] * (x[j] - pivotX) * (x[j] - pivotX);
      sumOfProducts += weights[j] * (x[j] - pivotX) * (y[j] - pivotY);
    }
    double slope =
        sumOfSquares > 1e-24 * totalWeight * pivotX * pivotX
            ? sumOfProducts / sumOfSquares
            : Double.NaN;
    return new LdScoreRegression(pivotY - slope * pivotX, slope);
  }
}
