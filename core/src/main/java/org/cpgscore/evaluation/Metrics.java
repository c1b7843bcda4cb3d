package org.cpgscore.evaluation;

import java.util.List;
import org.cpgscore.regression.LogisticRegression;

/**
 * The predictive accuracy of one score in one subset. A metric that cannot be computed is NaN.
 *
 * @param sampleCount the number of samples in {@code subset} that have a value of the score
 * @param outcomeMetrics the metrics that are specific to the outcome's type
 * @param notes the reasons why metrics are NaN or need careful interpretation
 */
public record Metrics(
    Predictor predictor,
    SampleSubset subset,
    int sampleCount,
    Unadjusted unadjusted,
    Adjusted adjusted,
    OutcomeMetrics outcomeMetrics,
    List<String> notes) {

  /** The start of the note that lists omitted covariates, whose names can include their levels. */
  public static final String COLLINEARITY_NOTE = "omitted as collinear with other covariates";

  /**
   * The metrics of the model that contains only the score.
   *
   * @param r2 the squared Pearson correlation, or 0 if it is negative for a built score
   * @param correlation the signed Pearson correlation
   * @param logP the natural log of the two-sided p-value; NaN for a tuned score
   * @param inSampleR2 the R² of the model tuned on all samples, which is optimistic
   */
  public record Unadjusted(Estimate r2, Estimate correlation, double logP, double inSampleR2) {
    static final Unadjusted UNKNOWN =
        new Unadjusted(Estimate.UNKNOWN, Estimate.UNKNOWN, Double.NaN, Double.NaN);

    public double r() {
      return correlation.value();
    }
  }

  /**
   * The metrics of the linear models that include the covariates and, in pooled subsets, the group.
   *
   * @param covariateR2 the R² of the model without the score
   * @param incrementalR2 the increase in R² when the score is added to that model
   * @param partialR2 the fraction of that model's residual variance that the score explains
   * @param r2BeyondComponents the incremental R² over that model and the principal components
   * @param beta the trait's coefficient when the response is the score divided by its IQR
   * @param se the standard error of {@code beta}
   * @param logP the natural log of the two-sided p-value, which is the same whether the score or
   *     the trait is the response
   */
  public record Adjusted(
      double covariateR2,
      Estimate incrementalR2,
      Estimate partialR2,
      Estimate r2BeyondComponents,
      double beta,
      double se,
      double logP) {
    static final Adjusted UNKNOWN =
        new Adjusted(
            Double.NaN,
            Estimate.UNKNOWN,
            Estimate.UNKNOWN,
            Estimate.UNKNOWN,
            Double.NaN,
            Double.NaN,
            Double.NaN);

    public double getP() {
      return Math.exp(logP);
    }
  }

  /** The metrics that are specific to one type of outcome. */
  public sealed interface OutcomeMetrics permits Continuous, Binary {
    /** Returns these metrics with the natural logs of their models' p-values replaced. */
    default OutcomeMetrics withLogP(double unadjustedLogP, double adjustedLogP) {
      return this;
    }
  }

  /** A continuous outcome has no metrics other than those of the linear models. */
  public record Continuous() implements OutcomeMetrics {}

  /**
   * The ROC curve and the logistic models of a binary outcome.
   *
   * @param caseCount the number of cases, or −1 if the outcome is not binary
   */
  public record Binary(
      int caseCount, RocCurve roc, LogisticRegression unadjusted, LogisticRegression adjusted)
      implements OutcomeMetrics {
    private static final Binary NOT_APPLICABLE = createUnknown(-1);

    @Override
    public Binary withLogP(double unadjustedLogP, double adjustedLogP) {
      return new Binary(
          caseCount,
          roc,
          replaceLogP(unadjusted, unadjustedLogP),
          replaceLogP(adjusted, adjustedLogP));
    }

    private static LogisticRegression replaceLogP(LogisticRegression model, double logP) {
      return Double.isNaN(model.logP())
          ? model
          : new LogisticRegression(model.oddsRatio(), logP, model.nagelkerke(), model.aic());
    }

    static Binary createUnknown(int caseCount) {
      return new Binary(
          caseCount, RocCurve.UNKNOWN, LogisticRegression.UNKNOWN, LogisticRegression.UNKNOWN);
    }
  }

  /** Returns the metrics of a binary outcome. All are unknown for any other type of outcome. */
  public Binary getBinaryMetrics() {
    return outcomeMetrics instanceof Binary binary ? binary : Binary.NOT_APPLICABLE;
  }

  /** Returns whether the score could be evaluated. If not, the first note states the reason. */
  public boolean isKnown() {
    return unadjusted.r2.isKnown();
  }

  /**
   * Returns the p-value of the permutation test that repeats the tuning. The test applies to the
   * pooled samples, so the result is NaN in any other subset.
   */
  public double getPermutationP() {
    return subset.kind() == SampleSubset.Kind.POOLED
        ? predictor.tuning().map(Predictor.Tuning::permutationP).orElse(Double.NaN)
        : Double.NaN;
  }
}
