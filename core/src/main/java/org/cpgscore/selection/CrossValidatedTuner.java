package org.cpgscore.selection;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.Folds;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Tunes a combination of candidate scores on a trait by cross-validation. Every choice behind a
 * sample's score, including the fit of the covariates, is made on the other folds.
 */
public final class CrossValidatedTuner {

  public static final int FOLD_COUNT = 10;

  /**
   * The columns to tune, each with a value for every sample of the cohort.
   *
   * @param candidates the scores of the candidate models
   * @param probes the values of the probes to refit, with penalty {@code ridge}
   * @param fallback the score to use if no candidate is positively correlated with the trait
   */
  record Columns(
      List<double[]> candidates,
      List<double[]> probes,
      double ridge,
      double[] fallback,
      Optional<Safeguards> safeguards) {}

  /** The inputs of a {@link TuningGuard}: the run's untuned score and the target's components. */
  record Safeguards(double[] untunedScores, LeadingComponents components) {}

  /**
   * The model fitted on all samples, as coefficients of the unstandardised columns.
   *
   * @param isTuned false if the fallback is used unchanged; all coefficients are then 0
   * @param confoundedCount see {@link TuningGuard.Decision}
   */
  record Fit(
      double[] candidateCoefficients,
      double fallbackCoefficient,
      double[] probeCoefficients,
      boolean isTuned,
      int confoundedCount) {}

  private final SelectionRule rule;
  private final Outcome outcome;
  private final Families families;
  private final long seed;
  private final int candidateCount;
  private final double[] columnSds;

  private final int probeOffset;
  private final Optional<TuningGuard> guard;

  /** The candidates, the fallback, the columns of the guard, and the probes, in that order. */
  private final double[][] standardisedColumns;

  private final int[][] sampleIndicesByFold;
  private final int[][] caseIndicesByFold;

  /** By fold and column, the values of the fold's complete cases. */
  private final double[][][] columnsByFold;

  /** One set without each fold, followed by the set of all complete cases. */
  private final List<TrainingSet> trainingSets;

  /** One for each training set; empty if no probes are refitted. */
  private final List<ProbeRefit> refits;

  /**
   * Assigns the folds and prepares their training sets.
   *
   * @param candidateScores for each candidate, a score for every sample of the cohort
   * @param fallback the score to use if no candidate is positively correlated with the trait
   */
  public CrossValidatedTuner(
      SelectionRule rule,
      List<double[]> candidateScores,
      double[] fallback,
      Outcome outcome,
      Families families,
      long seed,
      ParallelExecutor executor) {
    this(
        rule,
        new Columns(candidateScores, List.of(), 0, fallback, Optional.empty()),
        outcome,
        families,
        seed,
        executor);
  }

  CrossValidatedTuner(
      SelectionRule rule,
      Columns input,
      Outcome outcome,
      Families families,
      long seed,
      ParallelExecutor executor) {
    this.rule = rule;
    this.outcome = outcome;
    this.families = families;
    this.seed = seed;
    candidateCount = input.candidates.size();
    // The fallback is a column so that each training set can test the sign of its correlation.
    List<double[]> guardColumns =
        input
            .safeguards
            .map(safeguards ->
                TuningGuard.createColumns(
                    safeguards.untunedScores, input.candidates, safeguards.components))
            .orElse(List.of());
    guard =
        input.safeguards.map(safeguards ->
            new TuningGuard(safeguards.components, candidateCount, candidateCount + 1));
    probeOffset = candidateCount + 1 + guardColumns.size();
    List<double[]> columns =
        Stream.of(input.candidates, List.of(input.fallback), guardColumns, input.probes)
            .flatMap(List::stream)
            .toList();
    columnSds = columns.stream().mapToDouble(Statistics::sd).toArray();
    standardisedColumns = columns.stream().map(Statistics::standardise).toArray(double[][]::new);
    Folds folds = Folds.assignFamilies(families, FOLD_COUNT, seed);
    int[] foldOfCase = Indices.gather(folds.foldIndices(), outcome.getSampleIndices());
    double[][] caseColumns = selectSamples(standardisedColumns, outcome.getSampleIndices());
    sampleIndicesByFold = Indices.groupByLabel(folds.foldIndices());
    caseIndicesByFold = new int[folds.count()][];
    Arrays.setAll(
        caseIndicesByFold, fold -> Indices.filter(foldOfCase.length, i -> foldOfCase[i] == fold));
    columnsByFold =
        Arrays.stream(caseIndicesByFold)
            .map(cases -> selectSamples(caseColumns, cases))
            .toArray(double[][][]::new);
    List<double[]> nuisanceColumns = outcome.createNuisanceColumns();
    // The training sets request mostly the same columns, so each fold's products are cached.
    Map<Integer, double[][]> productCache = new ConcurrentHashMap<>();
    trainingSets =
        executor.map(
            folds.count() + 1,
            heldOutFold -> {
              double[] mask =
                  Arrays.stream(foldOfCase)
                      .mapToDouble(fold -> fold == heldOutFold ? 0 : 1)
                      .toArray();
              return new TrainingSet(
                  caseColumns,
                  nuisanceColumns,
                  mask,
                  k ->
                      sumTrainingFolds(
                          productCache.computeIfAbsent(k, _ -> computeFoldProducts(caseColumns[k])),
                          heldOutFold));
            });
    refits =
        executor.map(
            input.probes.isEmpty() ? 0 : trainingSets.size(),
            i ->
                new ProbeRefit(trainingSets.get(i), probeOffset, input.probes.size(), input.ridge));
  }

  private static double[][] selectSamples(double[][] columns, int[] sampleIndices) {
    return Arrays.stream(columns)
        .map(column -> Indices.gather(column, sampleIndices))
        .toArray(double[][]::new);
  }

  /** Returns each candidate's coefficient, fitted on all samples; all 0 if the fallback is used. */
  public double[] computeCoefficients() {
    return fitAllSamples().candidateCoefficients;
  }

  Fit fitAllSamples() {
    double[] y = outcome.getWorkingResponse();
    int allSamples = sampleIndicesByFold.length;
    TuningGuard.Decision decision = assessTrait(y, computeFoldProducts(y), allSamples);
    double[] coefficients = fitCoefficients(decision, allSamples);
    Arrays.setAll(coefficients, k -> coefficients[k] != 0 ? coefficients[k] / columnSds[k] : 0);
    return new Fit(
        Arrays.copyOf(coefficients, candidateCount),
        coefficients[candidateCount],
        Arrays.copyOfRange(coefficients, probeOffset, coefficients.length),
        Arrays.stream(coefficients).anyMatch(coefficient -> coefficient != 0),
        decision.confoundedCount());
  }

  /** Returns every sample's score. Each fold's model is standardised over the whole cohort. */
  public double[] computeOutOfFoldScores() {
    return computeOutOfFoldScores(outcome.getWorkingResponse());
  }

  /**
   * Returns the one-sided p-value of the out-of-fold partial correlation. The tuning is repeated
   * for each permutation of the trait's residuals on the covariates (Freedman and Lane 1983).
   */
  public double computePermutationP(int permutationCount, ParallelExecutor executor) {
    OrthonormalBasis nuisance =
        OrthonormalBasis.orthonormaliseColumns(outcome.createNuisanceColumns());
    double[] residual = nuisance.computeResidual(outcome.getWorkingResponse());
    double observed = computeTestStatistic(residual, nuisance);
    PermutationSampler sampler = new PermutationSampler(outcome, families);
    List<Boolean> isExtreme =
        executor.map(
            permutationCount,
            i -> {
              int[] permutation =
                  sampler.drawPermutation(RandomStreams.createStream(seed, "permutation", i));
              return computeTestStatistic(Indices.gather(residual, permutation), nuisance)
                  >= observed - 1e-12;
            });
    return (1.0 + Collections.frequency(isExtreme, true)) / (1 + permutationCount);
  }

  private double computeTestStatistic(double[] y, OrthonormalBasis nuisance) {
    double[] scores = Indices.gather(computeOutOfFoldScores(y), outcome.getSampleIndices());
    return Statistics.correlation(nuisance.computeResidual(scores), nuisance.computeResidual(y));
  }

  private double[] computeOutOfFoldScores(double[] y) {
    double[][] foldProducts = computeFoldProducts(y);
    double[] scores = new double[families.sampleCount()];
    for (int fold = 0; fold < sampleIndicesByFold.length; fold++) {
      double[] foldScores =
          combineColumns(fitCoefficients(assessTrait(y, foldProducts, fold), fold));
      for (int sample : sampleIndicesByFold[fold]) {
        scores[sample] = foldScores[sample];
      }
    }
    return scores;
  }

  /** Returns the standardised linear combination of the columns; the fallback if it is empty. */
  private double[] combineColumns(double[] coefficients) {
    int[] activeColumns = Indices.filter(coefficients.length, k -> coefficients[k] != 0);
    if (activeColumns.length == 0) {
      return standardisedColumns[candidateCount];
    }
    if (activeColumns.length == 1 && coefficients[activeColumns[0]] > 0) {
      return standardisedColumns[activeColumns[0]];
    }
    double[] sum = new double[families.sampleCount()];
    for (int k : activeColumns) {
      VectorKernels.addScaled(coefficients[k], standardisedColumns[k], sum);
    }
    VectorKernels.scale(sum, Math.sqrt((sum.length - 1) / VectorKernels.dot(sum, sum)));
    return sum;
  }

  /** Returns, by fold, the dot product of each column with {@code y}. */
  private double[][] computeFoldProducts(double[] y) {
    double[][] products = new double[columnsByFold.length][columnSds.length];
    for (int fold = 0; fold < columnsByFold.length; fold++) {
      double[] foldY = Indices.gather(y, caseIndicesByFold[fold]);
      for (int k = 0; k < columnSds.length; k++) {
        products[fold][k] = VectorKernels.dot(columnsByFold[fold][k], foldY);
      }
    }
    return products;
  }

  /**
   * Subtracting {@code heldOutFold} from a total would leak its rounding error, so this re-sums.
   */
  private static double[] sumTrainingFolds(double[][] foldProducts, int heldOutFold) {
    double[] sum = new double[foldProducts[0].length];
    for (int fold = 0; fold < foldProducts.length; fold++) {
      if (fold != heldOutFold) {
        VectorKernels.addScaled(1, foldProducts[fold], sum);
      }
    }
    return sum;
  }

  private TuningGuard.Decision assessTrait(double[] y, double[][] foldProducts, int heldOutFold) {
    TrainingSet trainingSet = trainingSets.get(heldOutFold);
    double[] correlations =
        trainingSet.computeTraitCorrelations(y, sumTrainingFolds(foldProducts, heldOutFold));
    return guard.isPresent()
        ? guard.get().assessTrait(trainingSet, correlations)
        : new TuningGuard.Decision(correlations, 1, 0);
  }

  /** Returns a coefficient for each standardised column; all 0 if the fallback is to be used. */
  private double[] fitCoefficients(TuningGuard.Decision decision, int heldOutFold) {
    double[] correlations = decision.correlations();
    if (decision.tunedWeight() == 0) {
      return new double[correlations.length];
    }
    TrainingSet trainingSet = trainingSets.get(heldOutFold);
    double[] coefficients =
        Arrays.copyOf(
            rule.fitCoefficients(trainingSet, Arrays.copyOf(correlations, candidateCount)),
            correlations.length);
    if (rule == SelectionRule.BEST
        || Arrays.stream(coefficients).noneMatch(coefficient -> coefficient > 0)) {
      return coefficients;
    }
    // If the trait is coded opposite to the EWAS, a refit would silently reverse the score.
    if (!refits.isEmpty() && correlations[candidateCount] > 0) {
      coefficients = refits.get(heldOutFold).fitCoefficients(correlations, candidateCount);
    }
    // The tuned model and the fallback are averaged at equal residual norms.
    double fallbackNorm = trainingSet.getResidualNorm(candidateCount);
    if (decision.tunedWeight() < 1 && fallbackNorm > 0) {
      double norm = trainingSet.computeCombinationNorm(coefficients);
      VectorKernels.scale(coefficients, norm > 0 ? decision.tunedWeight() / norm : 0);
      coefficients[candidateCount] = (1 - decision.tunedWeight()) / fallbackNorm;
    }
    return coefficients;
  }
}
