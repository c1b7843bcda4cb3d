package org.cpgscore.methods.factor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.cohort.Folds;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CrossFitter;
import org.cpgscore.methods.CrossFitter.FoldAveragedModel;
import org.cpgscore.methods.MarginalCorrelations;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** The {@code factor} method: cross-fits the candidates of each {@link EffectDecomposition}. */
public final class FactorMethod implements ScoringMethod {

  private static final MethodDescriptor DESCRIPTOR =
      new MethodDescriptor(MethodName.FACTOR, 7, Set.of(), Set.of());
  private static final Citation STEPHENS =
      new Citation("Stephens M. False discovery rates: a new deal. Biostatistics 2017;18:275–294.");

  private static final int FOLD_COUNT = 8;

  /** Model i has one component per this many samples, up to {@code MAX_COMPONENT_COUNTS[i]}. */
  private static final int[] SAMPLES_PER_COMPONENT = {80, 40, 20};

  private static final int[] MAX_COMPONENT_COUNTS = {25, 50, 100};
  private static final int MIN_PROBES_PER_COMPONENT = 4;

  /** Components are genome-wide, so an evenly spaced subset of the probes identifies them. */
  private static final int EXACT_PCA_PROBE_COUNT = 60_000;

  private static final int ITERATIVE_PCA_PROBE_COUNT = 12_000;
  private static final int ITERATIVE_PCA_PASS_COUNT = 3;

  /** The weights of one candidate, in one fold or averaged over the folds. */
  private record FoldModel(
      String label, MarginalCorrelations marginals, float[] weights, boolean eligibleWithoutTrait) {
    FoldModel withZeroWeights() {
      return new FoldModel(label, marginals, new float[weights.length], eligibleWithoutTrait);
    }
  }

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context) {
    CrossFitter crossFitter = new CrossFitter(inputs, FOLD_COUNT);
    Cohort cohort = crossFitter.getCohort();
    Folds folds = crossFitter.getFolds();
    ParallelExecutor executor = context.executor();
    try (RunLog.Step step = context.log().startStep("Method factor", folds.count() + 2)) {
      List<PrincipalComponents> components = computeFoldComponents(cohort, folds, context);
      int[] componentCounts =
          chooseComponentCounts(
              cohort,
              components.stream()
                  .mapToInt(PrincipalComponents::getComponentCount)
                  .min()
                  .orElseThrow());
      int maxComponentCount = componentCounts[componentCounts.length - 1];
      step.advance(1);
      List<MarginalCorrelations> marginals = MarginalCorrelations.computeEstimates(inputs);
      FloatMatrix loadings = FloatMatrix.zeros(maxComponentCount, cohort.getProbeCount());
      List<double[][]> foldVectors =
          IntStream.range(0, folds.count())
              .mapToObj(fold ->
                  scaleVectors(
                      components.get(fold),
                      maxComponentCount,
                      folds.getTrainingIndices(fold).length))
              .toList();
      FoldProjector projector = new FoldProjector(cohort, folds, foldVectors, context);
      List<FoldModel> averages = new ArrayList<>();
      for (int fold = 0; fold < folds.count(); fold++) {
        int trainingCount = folds.getTrainingIndices(fold).length;
        projector.readLoadings(fold, loadings);
        List<FactorModel> factorModels =
            executor.map(
                componentCounts.length,
                k -> new FactorModel(loadings.sliceRows(0, componentCounts[k]), trainingCount));
        List<FoldModel> foldModels = fitFoldModels(factorModels, marginals, inputs, executor);
        projector.submitWeights(fold, listWeights(foldModels));
        if (fold == 0) {
          foldModels.forEach(model -> averages.add(model.withZeroWeights()));
        }
        executor.forEach(
            averages.size(),
            k ->
                VectorKernels.addScaled(
                    1f / folds.count(), foldModels.get(k).weights, averages.get(k).weights));
        step.advance(1);
      }
      MethodDescription description =
          MethodDescription.of(
              "Method factor decomposed the summary statistics into a part explained by up to %s"
                  + " and a probe-specific part, and shrank both by empirical Bayes %s,"
                  + " cross-fitted in %s.",
              Messages.formatCount(maxComponentCount, "genome-wide principal component"),
              STEPHENS,
              crossFitter.describeFolds());
      List<FoldAveragedModel> models =
          attachScores(
              averages, projector.computeOutOfFoldScores(), inputs.study().target(), executor);
      return crossFitter.createResult(DESCRIPTOR, description, models, context);
    }
  }

  private static List<FoldAveragedModel> attachScores(
      List<FoldModel> averages,
      List<double[]> outOfFoldScores,
      Cohort target,
      ParallelExecutor executor) {
    List<double[]> appliedScores =
        CohortProjection.computeStandardisedScores(listWeights(averages), target, executor);
    int[] allProbes = Indices.range(target.getProbeCount());
    List<FoldAveragedModel> models = new ArrayList<>();
    for (int k = 0; k < averages.size(); k++) {
      FoldModel model = averages.get(k);
      models.add(
          new FoldAveragedModel(
              model.label,
              model.marginals,
              allProbes,
              model.weights,
              outOfFoldScores.get(k),
              appliedScores.get(k),
              model.eligibleWithoutTrait));
    }
    return models;
  }

  /**
   * Scales the leading vectors so that their products with standardised probes are correlations.
   */
  private static double[][] scaleVectors(
      PrincipalComponents components, int componentCount, int sampleCount) {
    double[][] vectors = Arrays.copyOf(components.vectors(), componentCount);
    Arrays.stream(vectors)
        .forEach(vector -> VectorKernels.scale(vector, 1 / Math.sqrt(sampleCount - 1)));
    return vectors;
  }

  private static List<float[]> listWeights(List<FoldModel> models) {
    return models.stream().map(FoldModel::weights).toList();
  }

  /**
   * Returns the number of components of each factor model, ascending and at most {@code
   * availableCount}.
   */
  private static int[] chooseComponentCounts(Cohort cohort, int availableCount) {
    int limit = Math.min(availableCount, cohort.getProbeCount() / MIN_PROBES_PER_COMPONENT);
    if (limit == 0) {
      throw new MethodNotApplicableException(
          "it requires at least %d variable probes", MIN_PROBES_PER_COMPONENT);
    }
    return IntStream.range(0, MAX_COMPONENT_COUNTS.length)
        .map(i ->
            Math.min(
                Math.min(limit, MAX_COMPONENT_COUNTS[i]),
                Math.ceilDiv(cohort.getSampleCount(), SAMPLES_PER_COMPONENT[i])))
        .distinct()
        .toArray();
  }

  /** Computes the principal components of each fold's training samples. */
  private static List<PrincipalComponents> computeFoldComponents(
      Cohort cohort, Folds folds, ExecutionContext context) {
    int[] componentCounts = chooseComponentCounts(cohort, Integer.MAX_VALUE);
    int probeCount = cohort.getProbeCount();
    int subsetSize =
        Math.min(
            probeCount,
            PrincipalComponents.usesExactSolver(cohort.getSampleCount())
                ? EXACT_PCA_PROBE_COUNT
                : ITERATIVE_PCA_PROBE_COUNT);
    int[] subset =
        IntStream.range(0, subsetSize)
            .map(i -> (int) ((long) i * probeCount / subsetSize))
            .toArray();
    return PrincipalComponents.computeComponents(
        cohort.selectProbes(subset),
        IntStream.range(0, folds.count()).mapToObj(folds::getTrainingIndices).toList(),
        new PrincipalComponents.Options(
            componentCounts[componentCounts.length - 1], true, ITERATIVE_PCA_PASS_COUNT),
        context.withSilentLog());
  }

  /** Fits every pair of factor model and marginal estimate, the largest models first. */
  private static List<FoldModel> fitFoldModels(
      List<FactorModel> factorModels,
      List<MarginalCorrelations> estimates,
      MethodInputs inputs,
      ParallelExecutor executor) {
    double medianSampleSize = inputs.getEwas().getMedianSampleSize();
    List<List<FoldModel>> modelsByTask =
        executor.map(
            factorModels.size() * estimates.size(),
            task -> {
              FactorModel factorModel = factorModels.reversed().get(task / estimates.size());
              MarginalCorrelations marginals = estimates.get(task % estimates.size());
              String labelPrefix =
                  Messages.formatCount(factorModel.getComponentCount(), "component") + ", ";
              EffectDecomposition decomposition =
                  new EffectDecomposition(
                      factorModel, marginals.r(), inputs.getEwas().stats().n(), medianSampleSize);
              return decomposition.computeCandidates(inputs.study().target().sd()).stream()
                  .map(candidate ->
                      new FoldModel(
                          labelPrefix + candidate.label(),
                          marginals,
                          candidate.weights(),
                          candidate.complete()))
                  .toList();
            });
    return modelsByTask.stream().flatMap(List::stream).toList();
  }
}
