package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.FamilyJackknife.CorrelationEstimate;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.cpgscore.stats.StudentTails;

/** Evaluates and compares scores in one subset. */
final class ScoreEvaluator {
  /** A variable with a smaller fraction of residual variance is collinear with the covariates. */
  private static final double MIN_RESIDUAL_FRACTION = 1e-12;

  /** One degree of freedom for the score's coefficient and three for its standard error. */
  private static final int MIN_SAMPLES_ABOVE_RANK = 4;

  private static final int MAX_LISTED_COVARIATES = 5;

  /** A score's metrics, with its correlation and semipartial correlation for paired comparisons. */
  record Result(
      Metrics metrics, CorrelationEstimate correlation, CorrelationEstimate semipartial) {}

  private record AdjustedResult(Metrics.Adjusted metrics, CorrelationEstimate semipartial) {}

  private final SampleSubset subset;
  private final Outcome outcome;
  private final OutcomeEvaluator outcomeEvaluator;

  /** The family of each sample of the subset. */
  private final int[] familyIndices;

  /** For each principal component, the value of each sample of the subset. */
  private final List<double[]> components;

  /**
   * Creates the evaluator of {@code subset}.
   *
   * @param cohortFamilyIndices the family of each sample of the cohort
   * @param cohortComponents for each principal component, the value of each sample of the cohort
   */
  ScoreEvaluator(
      SampleSubset subset,
      Outcome outcome,
      int[] cohortFamilyIndices,
      List<double[]> cohortComponents) {
    this.subset = subset;
    this.outcome = outcome;
    outcomeEvaluator = OutcomeEvaluator.forOutcome(outcome);
    int[] sampleIndices = Indices.gather(outcome.getSampleIndices(), subset.completeCaseIndices());
    familyIndices = Indices.gather(cohortFamilyIndices, sampleIndices);
    components =
        cohortComponents.stream()
            .map(values -> imputeMean(Indices.gather(values, sampleIndices)))
            .toList();
  }

  private static double[] imputeMean(double[] values) {
    double mean = Arrays.stream(values).filter(Double::isFinite).average().orElse(0);
    return Arrays.stream(values).map(value -> Double.isFinite(value) ? value : mean).toArray();
  }

  Result evaluateScore(Predictor predictor) {
    ScoreOutcomePairs pairs = ScoreOutcomePairs.selectPairs(predictor.values(), subset, outcome);
    int n = pairs.size();
    Optional<String> exclusionReason = pairs.findExclusionReason();
    if (exclusionReason.isPresent()) {
      return new Result(
          new Metrics(
              predictor,
              subset,
              n,
              Metrics.Unadjusted.UNKNOWN,
              Metrics.Adjusted.UNKNOWN,
              outcomeEvaluator.createUnknownMetrics(pairs),
              List.of(exclusionReason.get())),
          CorrelationEstimate.UNKNOWN,
          CorrelationEstimate.UNKNOWN);
    }
    int[] pairFamilyIndices = Indices.gather(familyIndices, pairs.subsetIndices());
    FamilyJackknife jackknife = new FamilyJackknife(pairFamilyIndices);
    double[] y = Statistics.standardise(pairs.responses());
    CorrelationEstimate correlation =
        jackknife.estimateCorrelation(Statistics.standardise(pairs.scores()), y, y, 1);
    List<String> notes = createNotes(predictor, correlation.r(), jackknife);
    Metrics.Unadjusted unadjusted =
        new Metrics.Unadjusted(
            correlation.estimateR2(predictor),
            correlation.estimateR(),
            computeValidLogP(predictor, jackknife, correlation, n - 2),
            predictor
                .tuning()
                .map(tuning -> subset.computeR2(tuning.inSampleValues(), outcome))
                .orElse(Double.NaN));
    Optional<OrthonormalBasis> covariates = createCovariateBasis(pairs, notes);
    AdjustedResult adjusted =
        covariates
            .map(basis -> computeAdjustedMetrics(predictor, pairs, basis, jackknife, notes))
            .orElse(new AdjustedResult(Metrics.Adjusted.UNKNOWN, CorrelationEstimate.UNKNOWN));
    Metrics.OutcomeMetrics outcomeMetrics =
        outcomeEvaluator.computeMetrics(
            pairs, pairFamilyIndices, covariates.filter(this::isAdjustedModel), notes);
    if (predictor.isTuned() || jackknife.hasRelatedSamples()) {
      // The Wald tests of these models assume independent samples.
      outcomeMetrics = outcomeMetrics.withLogP(unadjusted.logP(), adjusted.metrics.logP());
    }
    return new Result(
        new Metrics(predictor, subset, n, unadjusted, adjusted.metrics, outcomeMetrics, notes),
        correlation,
        adjusted.semipartial);
  }

  private static List<String> createNotes(
      Predictor predictor, double r, FamilyJackknife jackknife) {
    List<String> notes = new ArrayList<>();
    if (r < 0) {
      notes.add(
          "the score is negatively correlated with the trait"
              + (predictor.origin() == Predictor.Origin.BUILT
                  ? ", so the variance explained is set to 0"
                  : ""));
    }
    if (predictor.origin() == Predictor.Origin.PREVIOUSLY_TUNED) {
      notes.add("no p-value, because the score was tuned on a trait of these samples");
    }
    if (!jackknife.hasEnoughFamilies()) {
      notes.add(
          "fewer than "
              + FamilyJackknife.MIN_FAMILY_COUNT
              + " families, so no interval for R2 and no p-value");
    }
    return notes;
  }

  /**
   * Returns the R² of {@code first} minus that of {@code second}, in the samples that have both.
   */
  ScoreDifference compareScores(Result first, Result second) {
    Predictor firstScore = first.metrics.predictor();
    Predictor secondScore = second.metrics.predictor();
    boolean hasSameSamples =
        IntStream.range(0, firstScore.values().length)
            .allMatch(
                i -> Double.isNaN(firstScore.values()[i]) == Double.isNaN(secondScore.values()[i]));
    Result left =
        hasSameSamples ? first : evaluateScore(maskMissingValues(firstScore, secondScore));
    Result right =
        hasSameSamples ? second : evaluateScore(maskMissingValues(secondScore, firstScore));
    return new ScoreDifference(
        firstScore.name(),
        secondScore.name(),
        subset,
        left.correlation.estimateR2Difference(firstScore, right.correlation, secondScore),
        left.semipartial.estimateR2Difference(firstScore, right.semipartial, secondScore));
  }

  /** Returns a copy of {@code score} that is NaN wherever {@code mask} is NaN. */
  private static Predictor maskMissingValues(Predictor score, Predictor mask) {
    double[] values = new double[score.values().length];
    Arrays.setAll(values, i -> Double.isNaN(mask.values()[i]) ? Double.NaN : score.values()[i]);
    return Predictor.ofValues(score.name(), values, score.origin());
  }

  /**
   * Returns the log p-value of the t test, or of the jackknife in related samples. Neither is valid
   * for a tuned score, for which the result is NaN.
   */
  private static double computeValidLogP(
      Predictor predictor,
      FamilyJackknife jackknife,
      CorrelationEstimate correlation,
      int degreesOfFreedom) {
    if (predictor.isTuned()) {
      return Double.NaN;
    }
    return jackknife.hasRelatedSamples()
        ? correlation.computeLogP()
        : computeLogP(correlation.r(), degreesOfFreedom);
  }

  /** Returns the natural log of the two-sided p-value of the correlation {@code r}. */
  private static double computeLogP(double r, int degreesOfFreedom) {
    return StudentTails.computeLogP(
        r * Math.sqrt(degreesOfFreedom / (1 - r * r)), degreesOfFreedom);
  }

  /**
   * Returns a basis of the design columns. If the adjusted models cannot be fitted, adds the reason
   * to {@code notes} and returns empty.
   */
  private static Optional<OrthonormalBasis> createCovariateBasis(
      ScoreOutcomePairs pairs, List<String> notes) {
    List<NumericVariable> columns = pairs.createDesignColumns();
    OrthonormalBasis basis =
        OrthonormalBasis.orthonormaliseColumns(
            columns.stream().map(NumericVariable::values).toList());
    if (pairs.size() < basis.getRank() + MIN_SAMPLES_ABOVE_RANK) {
      notes.add("too few samples to adjust for the covariates");
    } else if (computeResidualFraction(pairs.responses(), basis) < MIN_RESIDUAL_FRACTION) {
      notes.add("the trait is collinear with the covariates or the group");
    } else if (computeResidualFraction(pairs.scores(), basis) < MIN_RESIDUAL_FRACTION) {
      notes.add("the score is collinear with the covariates or the group");
    } else {
      List<String> redundantNames =
          basis.getRedundantIndices().stream().map(index -> columns.get(index).name()).toList();
      if (!redundantNames.isEmpty()) {
        notes.add(Metrics.COLLINEARITY_NOTE + ": " + joinNames(redundantNames));
      }
      return Optional.of(basis);
    }
    return Optional.empty();
  }

  /** Lists {@code names} without quotation marks, because a note is a cell of a TSV file. */
  private static String joinNames(List<String> names) {
    int unlistedCount = names.size() - MAX_LISTED_COVARIATES;
    return names.stream()
        .limit(MAX_LISTED_COVARIATES)
        .map(Messages::sanitise)
        .collect(
            Collectors.joining(
                ", ",
                "",
                unlistedCount > 0 ? Messages.format(" and %,d more", unlistedCount) : ""));
  }

  /**
   * Returns the fraction of the variance of {@code values} that {@code covariates} do not explain.
   */
  private static double computeResidualFraction(double[] values, OrthonormalBasis covariates) {
    double[] residuals = covariates.computeResidual(Statistics.standardise(values));
    return VectorKernels.dot(residuals, residuals) / (values.length - 1);
  }

  /** Returns whether the subset pools groups or covariates were specified, even constant ones. */
  private boolean isAdjustedModel(OrthonormalBasis covariates) {
    return covariates.getRank() > 1 || !outcome.getCovariates().isEmpty();
  }

  private AdjustedResult computeAdjustedMetrics(
      Predictor predictor,
      ScoreOutcomePairs pairs,
      OrthonormalBasis covariates,
      FamilyJackknife jackknife,
      List<String> notes) {
    double[] response = Statistics.standardise(pairs.responses());
    double[] x = covariates.computeResidual(Statistics.standardise(pairs.scores()));
    double[] y = covariates.computeResidual(response);
    int degreesOfFreedom = pairs.size() - covariates.getRank() - 1;
    CorrelationEstimate partial = jackknife.estimateCorrelation(x, y, y, covariates.getRank());
    double r = partial.r();
    double iqr =
        Statistics.quantile(pairs.scores(), 0.75) - Statistics.quantile(pairs.scores(), 0.25);
    if (iqr == 0) {
      notes.add("the score's IQR is 0");
    }
    double coefficientScale =
        iqr == 0
            ? Double.NaN
            : Statistics.sd(x)
                * Statistics.sd(pairs.scores())
                / (Statistics.sd(y) * Statistics.sd(pairs.responses()) * iqr);
    double beta = coefficientScale * r;
    double se =
        coefficientScale
            * (jackknife.hasRelatedSamples()
                ? (1 - r * r) * partial.computeStandardError()
                : Math.sqrt((1 - r * r) / degreesOfFreedom));
    double logP = computeValidLogP(predictor, jackknife, partial, degreesOfFreedom);
    Estimate beyondComponents =
        estimateBeyondComponents(pairs, covariates, jackknife).estimateR2(predictor);
    if (!isAdjustedModel(covariates)) {
      return new AdjustedResult(
          new Metrics.Adjusted(
              Double.NaN, Estimate.UNKNOWN, Estimate.UNKNOWN, beyondComponents, beta, se, logP),
          CorrelationEstimate.UNKNOWN);
    }
    CorrelationEstimate semipartial =
        jackknife.estimateCorrelation(x, y, response, covariates.getRank());
    return new AdjustedResult(
        new Metrics.Adjusted(
            Math.max(0, 1 - computeResidualFraction(pairs.responses(), covariates)),
            semipartial.estimateR2(predictor),
            partial.estimateR2(predictor),
            beyondComponents,
            beta,
            se,
            logP),
        semipartial);
  }

  /** Returns the semipartial correlation given {@code covariates} and the principal components. */
  private CorrelationEstimate estimateBeyondComponents(
      ScoreOutcomePairs pairs, OrthonormalBasis covariates, FamilyJackknife jackknife) {
    if (components.isEmpty()
        || pairs.size() < covariates.getRank() + components.size() + MIN_SAMPLES_ABOVE_RANK) {
      return CorrelationEstimate.UNKNOWN;
    }
    OrthonormalBasis basis = OrthonormalBasis.orthonormaliseColumns(covariates.getVectors());
    basis.addColumns(
        components.stream().map(values -> Indices.gather(values, pairs.subsetIndices())).toList());
    double[] response = Statistics.standardise(pairs.responses());
    // A score in the span of the components adds nothing; its residual is rounding error.
    double[] x =
        computeResidualFraction(pairs.scores(), basis) < MIN_RESIDUAL_FRACTION
            ? new double[pairs.size()]
            : basis.computeResidual(Statistics.standardise(pairs.scores()));
    return jackknife.estimateCorrelation(
        x, basis.computeResidual(response), response, basis.getRank());
  }
}
