package org.cpgscore.methods.lassosum;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Folds;
import org.cpgscore.elasticnet.RegularizationPath;
import org.cpgscore.elasticnet.SparseCoefficients;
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
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/** The {@code lasso} method: lassosum with the correlations between all probes of the genome. */
public final class LassosumMethod implements ScoringMethod {

  private static final MethodDescriptor DESCRIPTOR =
      new MethodDescriptor(MethodName.LASSO, 8, Set.of(), Set.of());
  private static final Citation MAK =
      new Citation(
          "Mak TSH, et al. Polygenic scores via penalized regression on summary statistics. Genet"
              + " Epidemiol 2017;41:469–480.");

  private static final double[] SHRINKAGES = {0.1, 0.3, 0.6, 0.9};
  private static final int FOLD_COUNT = 4;
  private static final int LAMBDA_COUNT = 12;
  private static final int MAX_ACTIVE_PROBES = 1000;

  /** One combination of marginal estimate and shrinkage, with a path for each fold. */
  private record Configuration(
      MarginalCorrelations marginals,
      double shrinkage,
      double[] lambdas,
      List<RegularizationPath> foldPaths) {}

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context) {
    CrossFitter crossFitter = new CrossFitter(inputs, FOLD_COUNT);
    Cohort cohort = crossFitter.getCohort();
    Folds folds = crossFitter.getFolds();
    List<Configuration> configurations = new ArrayList<>();
    for (MarginalCorrelations marginals : MarginalCorrelations.computeEstimates(inputs)) {
      double[] lambdas = createLambdas(marginals.r(), inputs.getEwas().getMedianSampleSize());
      for (double shrinkage : SHRINKAGES) {
        List<RegularizationPath> foldPaths =
            IntStream.range(0, folds.count())
                .mapToObj(fold ->
                    new LassosumObjective(
                        cohort, folds.getTrainingIndices(fold), marginals.r(), shrinkage))
                .map(objective ->
                    new RegularizationPath(
                        objective, lambdas, SparseCoefficients.EMPTY, MAX_ACTIVE_PROBES))
                .toList();
        configurations.add(new Configuration(marginals, shrinkage, lambdas, foldPaths));
      }
    }
    RegularizationPath.solvePaths(
        configurations.stream().flatMap(configuration -> configuration.foldPaths.stream()).toList(),
        cohort,
        () -> false,
        "Method lasso",
        context);
    ParallelExecutor executor = context.executor();
    List<FoldAveragedModel> models =
        executor
            .map(
                configurations.size(),
                i -> averageFolds(configurations.get(i), folds, inputs.study(), executor))
            .stream()
            .flatMap(List::stream)
            .toList();
    MethodDescription description =
        MethodDescription.of(
            "Method lasso fitted a penalised regression to the summary statistics %s, using the"
                + " correlations between all probes, cross-fitted in %s.",
            MAK, crossFitter.describeFolds());
    return crossFitter.createResult(DESCRIPTOR, description, models, context);
  }

  private static double[] createLambdas(double[] r, double sampleSize) {
    double maxCorrelation = Arrays.stream(r).map(Math::abs).max().orElseThrow();
    if (maxCorrelation == 0) {
      throw new MethodNotApplicableException("every effect in the EWAS is 0");
    }
    double minLambda = Math.min(0.5 / Math.sqrt(sampleSize), 0.1 * maxCorrelation);
    return IntStream.range(0, LAMBDA_COUNT)
        .mapToDouble(
            k -> Statistics.interpolateGeometric(0.9 * maxCorrelation, minLambda, k, LAMBDA_COUNT))
        .toArray();
  }

  /** Returns a model for each λ. A path that stopped early is padded with its last solution. */
  private static List<FoldAveragedModel> averageFolds(
      Configuration configuration, Folds folds, AlignedStudy study, ParallelExecutor executor) {
    int stepCount =
        configuration.foldPaths.stream()
            .mapToInt(path -> path.getSolutions().size())
            .max()
            .orElseThrow();
    int foldCount = folds.count();
    List<SparseCoefficients> solutions = new ArrayList<>();
    for (int step = 0; step < stepCount; step++) {
      for (RegularizationPath path : configuration.foldPaths) {
        solutions.add(path.getSolutions().get(Math.min(step, path.getSolutions().size() - 1)));
      }
    }
    Cohort cohort = study.getCorrelationCohort();
    List<double[]> cohortScores = SparseCoefficients.computeScores(solutions, cohort, executor);
    List<double[]> targetScores =
        study.reference().isEmpty()
            ? cohortScores
            : SparseCoefficients.computeScores(solutions, study.target(), executor);
    List<FoldAveragedModel> models = new ArrayList<>();
    for (int step = 0; step < stepCount; step++) {
      int offset = step * foldCount;
      int[] probeIndices =
          SparseCoefficients.unionProbeIndices(solutions.subList(offset, offset + foldCount));
      float[] meanWeights = new float[probeIndices.length];
      double[] outOfFoldScores = new double[cohort.getSampleCount()];
      double[] appliedScores = new double[study.target().getSampleCount()];
      for (int fold = 0; fold < foldCount; fold++) {
        int[] heldOut = folds.getHeldOutIndices(fold);
        VectorKernels.addScaled(
            1f / foldCount, solutions.get(offset + fold).expandTo(probeIndices), meanWeights);
        VectorKernels.addScaled(1.0 / foldCount, targetScores.get(offset + fold), appliedScores);
        Indices.scatter(
            Indices.gather(cohortScores.get(offset + fold), heldOut), heldOut, outOfFoldScores);
      }
      String label =
          Messages.format(
              "s = %s, lambda = %.3g", configuration.shrinkage, configuration.lambdas[step]);
      models.add(
          new FoldAveragedModel(
              label,
              configuration.marginals,
              probeIndices,
              meanWeights,
              outOfFoldScores,
              appliedScores,
              true));
    }
    return models;
  }
}
