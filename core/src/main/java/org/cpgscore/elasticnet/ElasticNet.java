package org.cpgscore.elasticnet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Folds;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The lasso and the elastic net (Zou and Hastie 2005) on individual-level data, with λ on glmnet's
 * scale. Cross-validation is nested: the λ for a fold's scores is selected by fits that exclude
 * that fold and one other. A fit that excludes two folds is used for both, so ten folds require 56
 * paths.
 */
public final class ElasticNet {
  /**
   * The grid of λ consists of integer powers of this ratio, so its values do not depend on the
   * trait.
   */
  private static final double LAMBDA_RATIO = Math.pow(10, -1 / 25.0);

  private static final int LAMBDA_COUNT = 150;
  private static final double PATH_PRECISION = 1e-6;
  private static final double FINAL_PRECISION = 1e-12;
  private static final int NO_FOLD = -1;

  /**
   * The training settings.
   *
   * @param alpha the lasso fraction of the penalty
   * @param lambda a fixed penalty, or empty to select it by cross-validation
   * @param folds the number of cross-validation folds
   * @param oneSe whether to select the largest λ whose deviance is within one standard error of the
   *     minimum
   */
  public record Options(double alpha, OptionalDouble lambda, int folds, boolean oneSe) {
    public static final Options DEFAULT = new Options(1, OptionalDouble.empty(), 10, false);
  }

  /** One λ of the path, with its number of nonzero probes and its cross-validated deviance. */
  public record Step(double lambda, int probeCount, double deviance, double se) {}

  /**
   * A trained model.
   *
   * @param weights one for each of {@code probeIndices}, on the scale of the methylation matrix
   * @param intercept the intercept with the covariates at their means
   * @param outOfFoldScores for each complete case, the linear predictor of a model trained without
   *     its fold
   * @param betterThanNull whether the cross-validated deviance is less than that of the
   *     covariates-only model
   */
  public record Model(
      double lambda,
      int[] probeIndices,
      double[] weights,
      double intercept,
      double[] outOfFoldScores,
      List<Step> path,
      boolean betterThanNull) {}

  private record PathFit(RegularizationPath path, IndividualDataObjective objective) {}

  private final Cohort cohort;
  private final Outcome outcome;
  private final Folds folds;
  private final Options options;
  private final ExecutionContext context;
  private final double[] lambdas;

  /** The lasso penalty of {@link CoordinateDescent} per unit of glmnet's λ. */
  private final double penaltyScale;

  private final double ridgeRatio;

  /**
   * Creates a trainer.
   *
   * @param cohort the complete cases of {@code outcome}, restricted to the probes that vary among
   *     them
   * @param folds a partition of those samples into at least three folds
   */
  public ElasticNet(
      Cohort cohort, Outcome outcome, Folds folds, Options options, ExecutionContext context) {
    this.cohort = cohort;
    this.outcome = outcome;
    this.folds = folds;
    this.options = options;
    this.context = context;
    // glmnet standardises with divisor n, and scales its penalty factors to a mean of 1.
    double sdRatio = Math.sqrt(1 - 1.0 / cohort.getSampleCount());
    penaltyScale =
        options.alpha
            * sdRatio
            * (1 + (outcome.createNuisanceColumns().size() - 1.0) / cohort.getProbeCount());
    ridgeRatio = (1 - options.alpha) / options.alpha * sdRatio;
    // No probe enters at a penalty above the trait's SD, because no correlation exceeds 1.
    int firstExponent =
        (int)
            Math.floor(
                Math.log(1.5 * Statistics.sd(outcome.getWorkingResponse()) / options.alpha)
                    / Math.log(LAMBDA_RATIO));
    DoubleStream grid =
        IntStream.range(firstExponent, firstExponent + LAMBDA_COUNT)
            .mapToDouble(k -> Math.pow(LAMBDA_RATIO, k));
    lambdas =
        options.lambda.isEmpty()
            ? grid.toArray()
            : DoubleStream.concat(
                    grid.filter(lambda -> lambda > options.lambda.getAsDouble()),
                    options.lambda.stream())
                .toArray();
  }

  /** Cross-validates the path, and returns the model refitted on all samples. */
  public Model train() {
    int foldCount = folds.count();
    boolean tuned = options.lambda.isEmpty();
    PathFit fullFit = createPathFit(NO_FOLD, NO_FOLD);
    List<PathFit> outerFits =
        IntStream.range(0, foldCount).mapToObj(fold -> createPathFit(fold, fold)).toList();
    List<RegularizationPath> paths = new ArrayList<>(List.of(fullFit.path));
    outerFits.forEach(fit -> paths.add(fit.path));
    LambdaSelector outerSelector =
        new LambdaSelector(
            IntStream.range(0, foldCount)
                .mapToObj(fold -> createValidationFold(outerFits.get(fold), fold))
                .toList());
    List<LambdaSelector> innerSelectors = tuned ? createInnerSelectors(paths) : List.of();
    RegularizationPath.solvePaths(
        paths,
        cohort,
        () -> tuned && isSelectionComplete(outerSelector, fullFit, innerSelectors, outerFits),
        "Training",
        context);
    int lastStep = lambdas.length - 1;
    // Under the null, the folds may have a nonzero probe at a λ where the full fit has none.
    int step =
        tuned
            ? Math.max(outerSelector.selectStep(options.oneSe), findFirstNonemptyStep(fullFit))
            : lastStep;
    double[] outOfFoldScores = new double[cohort.getSampleCount()];
    for (int fold = 0; fold < foldCount; fold++) {
      int foldStep = tuned ? innerSelectors.get(fold).selectStep(options.oneSe) : lastStep;
      int[] heldOutIndices = folds.getHeldOutIndices(fold);
      Indices.scatter(
          Indices.gather(
              outerFits.get(fold).objective.getPredictions().get(foldStep).scores(),
              heldOutIndices),
          heldOutIndices,
          outOfFoldScores);
    }
    List<Step> path =
        (tuned ? outerSelector.getErrors() : List.of(outerSelector.computeError(lastStep)))
            .stream()
                .map(error ->
                    new Step(
                        lambdas[error.step()],
                        fullFit.path.getSolutions().get(error.step()).getProbeCount(),
                        error.mean(),
                        error.se()))
                .toList();
    return refitModel(
        fullFit.path.getSolutions().get(step),
        step,
        outOfFoldScores,
        path,
        outerSelector.computeError(tuned ? outerSelector.selectStep(false) : lastStep).mean()
            < outerSelector.computeError(0).mean());
  }

  /**
   * Returns, for each fold, a selector that uses none of its samples. Appends the paths that the
   * selectors require to {@code paths}.
   */
  private List<LambdaSelector> createInnerSelectors(List<RegularizationPath> paths) {
    List<List<LambdaSelector.ValidationFold>> validationFolds = new ArrayList<>();
    for (int fold = 0; fold < folds.count(); fold++) {
      validationFolds.add(new ArrayList<>());
      for (int secondFold = 0; secondFold < fold; secondFold++) {
        PathFit fit = createPathFit(fold, secondFold);
        paths.add(fit.path);
        validationFolds.get(fold).add(createValidationFold(fit, secondFold));
        validationFolds.get(secondFold).add(createValidationFold(fit, fold));
      }
    }
    return validationFolds.stream().map(LambdaSelector::new).toList();
  }

  /** Returns whether every selector has finished and each path has reached its selected step. */
  private static boolean isSelectionComplete(
      LambdaSelector outerSelector,
      PathFit fullFit,
      List<LambdaSelector> innerSelectors,
      List<PathFit> outerFits) {
    return outerSelector.evaluateAvailableSteps()
        && fullFit.path.getSolutions().size() > outerSelector.getErrors().getLast().step()
        && findFirstNonemptyStep(fullFit) >= 0
        && IntStream.range(0, innerSelectors.size())
            .allMatch(f ->
                innerSelectors.get(f).evaluateAvailableSteps()
                    && outerFits.get(f).path.getSolutions().size()
                        > innerSelectors.get(f).selectStep(false));
  }

  private static int findFirstNonemptyStep(PathFit fit) {
    List<SparseCoefficients> solutions = fit.path.getSolutions();
    return IntStream.range(0, solutions.size())
        .filter(step -> solutions.get(step).getProbeCount() > 0)
        .findFirst()
        .orElse(-1);
  }

  private LambdaSelector.ValidationFold createValidationFold(PathFit fit, int fold) {
    return new LambdaSelector.ValidationFold(
        fit.path, fit.objective, folds.getHeldOutIndices(fold));
  }

  /** Returns an unsolved path on the samples outside {@code firstFold} and {@code secondFold}. */
  private PathFit createPathFit(int firstFold, int secondFold) {
    int[] trainingIndices =
        Indices.filter(
            cohort.getSampleCount(),
            i -> folds.foldIndices()[i] != firstFold && folds.foldIndices()[i] != secondFold);
    IndividualDataObjective objective =
        new IndividualDataObjective(cohort, outcome, trainingIndices, ridgeRatio, PATH_PRECISION);
    return new PathFit(
        new RegularizationPath(
            objective,
            Arrays.stream(lambdas).map(lambda -> lambda * penaltyScale).toArray(),
            SparseCoefficients.EMPTY,
            Integer.MAX_VALUE),
        objective);
  }

  /**
   * Refits all samples at {@code step} to full precision, starting from {@code initialSolution}.
   */
  private Model refitModel(
      SparseCoefficients initialSolution,
      int step,
      double[] outOfFoldScores,
      List<Step> steps,
      boolean betterThanNull) {
    IndividualDataObjective objective =
        new IndividualDataObjective(
            cohort, outcome, Indices.range(cohort.getSampleCount()), ridgeRatio, FINAL_PRECISION);
    RegularizationPath path =
        new RegularizationPath(
            objective,
            new double[] {lambdas[step] * penaltyScale},
            initialSolution,
            Integer.MAX_VALUE);
    RegularizationPath.solvePaths(List.of(path), cohort, () -> false, "Training", context);
    SparseCoefficients solution = path.getSolutions().getFirst();
    int[] probeIndices = SparseCoefficients.unionProbeIndices(List.of(solution));
    double[] weights = new double[probeIndices.length];
    for (int j = 0; j < probeIndices.length; j++) {
      int probe = solution.probeIndices()[j];
      weights[Arrays.binarySearch(probeIndices, probe)] = solution.values()[j] / cohort.sd()[probe];
    }
    double meanScore = Statistics.mean(objective.getPredictions().getFirst().scores());
    double intercept =
        meanScore - VectorKernels.dot(weights, Indices.gather(cohort.mean(), probeIndices));
    return new Model(
        lambdas[step], probeIndices, weights, intercept, outOfFoldScores, steps, betterThanNull);
  }
}
