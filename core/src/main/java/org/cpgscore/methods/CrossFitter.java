package org.cpgscore.methods;

import java.util.Collections;
import java.util.List;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.cohort.Folds;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Cross-fitting for the genome-wide methods. Weights that are fitted to a cohort's correlations
 * score that cohort differently from new samples, even if no trait is used. Each candidate is
 * therefore fitted once without each fold: its weights are the mean over the folds, and a sample's
 * score comes from the fit that excluded it. If there is a reference cohort, the folds partition
 * the reference, and every target sample is out of sample.
 */
public final class CrossFitter {

  private static final int MIN_FAMILY_COUNT = 20;

  /** The minimum correlation between a candidate's applied scores and its out-of-fold scores. */
  private static final double MIN_SCORE_CORRELATION = 0.9;

  /**
   * One candidate, averaged over the folds.
   *
   * @param probeIndices the probes that {@code weights} refer to
   * @param weights the mean over the folds, for standardised probes
   * @param outOfFoldScores for each sample of the partitioned cohort, from the fit that excluded it
   * @param appliedScores the target's scores from {@code weights}
   * @param eligibleWithoutTrait whether the candidate may be part of the untuned model
   */
  public record FoldAveragedModel(
      String label,
      MarginalCorrelations marginals,
      int[] probeIndices,
      float[] weights,
      double[] outOfFoldScores,
      double[] appliedScores,
      boolean eligibleWithoutTrait) {}

  private final AlignedStudy study;
  private final Folds folds;

  /**
   * Partitions the cohort that supplies the correlations into {@code foldCount} folds.
   *
   * @throws MethodNotApplicableException if it has too few unrelated samples
   */
  public CrossFitter(MethodInputs inputs, int foldCount) {
    study = inputs.study();
    Families families =
        study
            .reference()
            .map(reference -> Families.createSingletons(reference.matrix().sampleIds()))
            .orElse(inputs.families());
    if (families.members().size() < MIN_FAMILY_COUNT) {
      throw new MethodNotApplicableException(
          "it requires at least %d unrelated samples to estimate correlations (%s can supply them)",
          MIN_FAMILY_COUNT, Parameter.REFERENCE);
    }
    folds = Folds.assignFamilies(families, foldCount, inputs.seed());
  }

  /** Returns the cohort that the folds partition. */
  public Cohort getCohort() {
    return study.getCorrelationCohort();
  }

  public Folds getFolds() {
    return folds;
  }

  /** Returns a noun phrase for the folds, such as {@code 8 folds of the target cohort}. */
  public String describeFolds() {
    return Messages.format(
        "%d folds of the %s cohort",
        folds.count(), study.reference().isPresent() ? "reference" : "target");
  }

  /**
   * Converts {@code models}, whose arrays it modifies, to candidates, discarding those that overfit
   * the target's samples.
   */
  public MethodResult createResult(
      MethodDescriptor descriptor,
      MethodDescription description,
      List<FoldAveragedModel> models,
      ExecutionContext context) {
    LowVarianceShrinkage.shrinkModels(models, study, context.executor());
    List<FoldAveragedModel> retained =
        models.stream()
            .filter(model ->
                Statistics.correlation(getTargetScores(model), model.appliedScores)
                    >= MIN_SCORE_CORRELATION)
            .toList();
    context.log().recordCount("Candidates of " + descriptor.name().id(), retained.size());
    if (retained.isEmpty()) {
      throw new MethodNotApplicableException(
          "all of its models overfit the correlations of this cohort (a separate %s cohort avoids"
              + " that)",
          Parameter.REFERENCE);
    }
    List<CandidateModel> candidates = retained.stream().map(this::createCandidate).toList();
    int[] eligibleIndices =
        Indices.filter(retained.size(), k -> retained.get(k).eligibleWithoutTrait);
    int[] poolIndices =
        eligibleIndices.length > 0 ? eligibleIndices : Indices.range(retained.size());
    List<Double> impliedCorrelations =
        context
            .executor()
            .map(poolIndices.length, k -> computeImpliedCorrelation(retained.get(poolIndices[k])));
    CandidateModel untuned =
        createUntunedCandidate(Indices.gather(candidates, poolIndices), impliedCorrelations);
    return new MethodResult(
        descriptor, candidates, untuned, description, MethodResult.Diagnostics.NONE);
  }

  private double[] getTargetScores(FoldAveragedModel model) {
    return study.reference().isPresent() ? model.appliedScores : model.outOfFoldScores;
  }

  /** Returns r'β / SD(score), the correlation with the trait that the EWAS implies for a score. */
  private static double computeImpliedCorrelation(FoldAveragedModel model) {
    double covariance = 0;
    for (int j = 0; j < model.probeIndices.length; j++) {
      covariance += model.marginals.r()[model.probeIndices[j]] * model.weights[j];
    }
    return covariance / Statistics.sd(model.outOfFoldScores);
  }

  private CandidateModel createCandidate(FoldAveragedModel model) {
    double[] targetSd = study.target().sd();
    int[] probeIndices = model.probeIndices;
    float[] weights = model.weights;
    return new CandidateModel(
        model.label + model.marginals.labelSuffix(),
        (sum, multiplier) -> {
          for (int j = 0; j < probeIndices.length; j++) {
            sum[probeIndices[j]] += multiplier * weights[j] / targetSd[probeIndices[j]];
          }
        },
        getTargetScores(model),
        model.appliedScores);
  }

  /**
   * Averages the candidates whose implied correlation is below 1. A larger value shows that a model
   * has fitted the differences between the EWAS's cohort and this one.
   */
  private static CandidateModel createUntunedCandidate(
      List<CandidateModel> candidates, List<Double> impliedCorrelations) {
    int[] plausibleIndices = Indices.filter(candidates.size(), k -> impliedCorrelations.get(k) < 1);
    if (plausibleIndices.length == 0) {
      return candidates.get(impliedCorrelations.indexOf(Collections.min(impliedCorrelations)));
    }
    return CandidateCombiner.averageCandidates(Indices.gather(candidates, plausibleIndices))
        .withLabel("mean of " + Messages.formatCount(plausibleIndices.length, "model"));
  }
}
