package org.cpgscore.elasticnet;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The elastic net objective on individual-level data: the mean {@link Loss} of the training
 * samples, minimised by iteratively reweighted least squares. Covariates are not penalised.
 */
final class IndividualDataObjective implements PenalizedObjective {

  private static final int MAX_IRLS_ITERATIONS = 30;

  /**
   * The predictions of an accepted solution for every sample of the cohort.
   *
   * @param scores the linear predictor, with the covariates at their means in the training samples
   * @param deviances the deviance, with each sample's observed covariates
   */
  record Prediction(double[] scores, double[] deviances) {}

  private final Cohort cohort;
  private final int[] trainingIndices;
  private final Loss trainingLoss;
  private final Loss cohortLoss;
  private final List<double[]> cohortCovariates;
  private final List<double[]> trainingCovariates;
  private final double ridgeRatio;
  private final double tolerance;
  private final double kktTolerance;
  private final List<Prediction> predictions = new ArrayList<>();

  /** The current linear predictor of the training samples. */
  private final double[] eta;

  /**
   * Creates the objective for one training set.
   *
   * @param cohort the complete cases of {@code outcome}
   * @param trainingIndices the indices of the training samples in {@code cohort}
   * @param ridgeRatio the ratio of the ridge penalty to the lasso penalty, for a trait with SD 1
   * @param precision the convergence tolerance, as a fraction of the variance of the trait
   */
  IndividualDataObjective(
      Cohort cohort, Outcome outcome, int[] trainingIndices, double ridgeRatio, double precision) {
    this.cohort = cohort;
    this.trainingIndices = trainingIndices;
    trainingLoss = Loss.of(outcome, trainingIndices);
    cohortLoss = Loss.of(outcome, Indices.range(cohort.getSampleCount()));
    cohortCovariates = outcome.createNuisanceColumns();
    trainingCovariates =
        cohortCovariates.stream().map(column -> Indices.gather(column, trainingIndices)).toList();
    double[] y = Indices.gather(outcome.getWorkingResponse(), trainingIndices);
    double sd = Math.max(1e-100, Statistics.sd(y) * Math.sqrt(1 - 1.0 / y.length));
    this.ridgeRatio = trainingLoss.standardisesResponse() ? ridgeRatio / sd : ridgeRatio;
    tolerance = precision * sd * sd;
    kktTolerance = 20 * Math.sqrt(precision);
    eta = new double[y.length];
  }

  /** Returns one prediction for each solution that the path has accepted. */
  List<Prediction> getPredictions() {
    return predictions;
  }

  @Override
  public double[] minimise(
      int[] probeIndices, double[] beta, double lambda, RowBufferPool rowPool) {
    CoordinateDescent.Penalty penalty =
        new CoordinateDescent.Penalty(new double[probeIndices.length], lambda, lambda * ridgeRatio);
    int n = trainingIndices.length;
    int maxIterations = trainingLoss.isQuadratic() ? 1 : MAX_IRLS_ITERATIONS;
    double[] workingResponse = new double[n];
    double change = Double.POSITIVE_INFINITY;
    for (int iteration = 0; iteration < maxIterations && change > 100 * tolerance; iteration++) {
      double[] residuals = trainingLoss.computeResiduals(eta);
      double[] weights = trainingLoss.computeWeights(eta);
      for (int i = 0; i < n; i++) {
        workingResponse[i] = eta[i] + residuals[i] / weights[i];
        weights[i] /= n;
      }
      double[] workingResiduals =
          new CoordinateDescent(
                  cohort, probeIndices, trainingIndices, weights, trainingCovariates, rowPool)
              .minimise(workingResponse, penalty, beta, tolerance);
      change = 0;
      for (int i = 0; i < n; i++) {
        change += weights[i] * Math.pow(workingResponse[i] - workingResiduals[i] - eta[i], 2);
        eta[i] = workingResponse[i] - workingResiduals[i];
      }
    }
    double[] residuals = trainingLoss.computeResiduals(eta);
    double[] scaledResiduals = new double[cohort.getSampleCount()];
    for (int i = 0; i < n; i++) {
      scaledResiduals[trainingIndices[i]] = residuals[i] / n;
    }
    return scaledResiduals;
  }

  @Override
  public double getKktTolerance() {
    return kktTolerance;
  }

  @Override
  public double getLinearTerm(int probeIndex) {
    return 0;
  }

  @Override
  public void accept(SparseCoefficients solution) {
    double[] scores = new double[cohort.getSampleCount()];
    float[] row = new float[scores.length];
    for (int j = 0; j < solution.getProbeCount(); j++) {
      cohort.readStandardised(solution.probeIndices()[j], row, 0);
      VectorKernels.addScaled(solution.values()[j], row, scores);
    }
    // The linear predictor minus the probe scores is a linear combination of the covariates.
    double[] covariateEffects = eta.clone();
    VectorKernels.addScaled(-1, Indices.gather(scores, trainingIndices), covariateEffects);
    double[] coefficients =
        OrthonormalBasis.computeCoefficients(trainingCovariates, covariateEffects);
    double[] cohortEta = scores.clone();
    for (int c = 0; c < coefficients.length; c++) {
      VectorKernels.addScaled(coefficients[c], cohortCovariates.get(c), cohortEta);
    }
    VectorKernels.addScaled(
        Statistics.mean(covariateEffects),
        OrthonormalBasis.createInterceptColumn(scores.length),
        scores);
    predictions.add(new Prediction(scores, cohortLoss.computeDeviances(cohortEta)));
  }
}
