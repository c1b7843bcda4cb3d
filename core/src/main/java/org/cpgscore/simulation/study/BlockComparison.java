package org.cpgscore.simulation.study;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ScoreDifference;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.regression.LogisticRegression;
import org.cpgscore.stats.Statistics;

/**
 * The two tables of Sandås et al. 2025 (doi:10.1186/s13104-025-07222-2): the accuracy of
 * LDpred2-auto with each block definition, compared with pruning and thresholding (P+T), and the
 * block sizes.
 *
 * @param rows one row per model; the first is the baseline, out-of-fold P+T
 */
public record BlockComparison(Outcome outcome, List<Row> rows, List<Sizes> sizes) {

  /**
   * The accuracy of one model in the pooled samples. Regressions include any covariates. A metric
   * that cannot be computed is NaN.
   *
   * @param r2 the squared correlation with the trait, not adjusted for covariates
   * @param gain {@code r2} minus the R² of P+T
   * @param logP the natural log of the p-value, from the logistic model for a binary trait and from
   *     the linear model for a continuous trait
   */
  public record Row(
      String model, double nagelkerke, double logP, double aic, Estimate r2, Estimate gain) {}

  /**
   * The block sizes of one model.
   *
   * @param sizes the probe count of each block
   * @param unassignedProbeCount the number of probes that belong to no block
   */
  public record Sizes(String model, double[] sizes, int unassignedProbeCount) {

    /** Returns the sizes of the {@code blocks} that have at least {@code minBlockSize} probes. */
    public static Sizes of(String model, int[][] blocks, int minBlockSize, int probeCount) {
      double[] sizes =
          Arrays.stream(blocks)
              .mapToDouble(block -> block.length)
              .filter(n -> n >= minBlockSize)
              .toArray();
      return new Sizes(model, sizes, probeCount - (int) Arrays.stream(sizes).sum());
    }

    /**
     * Returns the minimum, lower quartile, median, mean, upper quartile and maximum, as R's {@code
     * summary} does.
     */
    public double[] computeSummary() {
      return new double[] {
        Statistics.quantile(sizes, 0),
        Statistics.quantile(sizes, 0.25),
        Statistics.median(sizes),
        Statistics.mean(sizes),
        Statistics.quantile(sizes, 0.75),
        Statistics.quantile(sizes, 1)
      };
    }

    /** Returns the fraction of all probes that are in a block of two or more probes. */
    public double computeClusteredFraction() {
      return Arrays.stream(sizes).filter(n -> n > 1).sum()
          / (Arrays.stream(sizes).sum() + unassignedProbeCount);
    }
  }

  /** Returns one row per score of {@code evaluation}, whose first score must be that of P+T. */
  public static List<Row> createRows(Evaluation evaluation) {
    Outcome outcome = evaluation.outcome();
    boolean hasCovariates = outcome.createNuisanceColumns().size() > 1;
    String baselineName = evaluation.metrics().getFirst().predictor().name();
    List<Row> rows = new ArrayList<>();
    for (Metrics metrics : evaluation.getPooledMetrics()) {
      String model = metrics.predictor().name();
      LogisticRegression fit =
          hasCovariates
              ? metrics.getBinaryMetrics().adjusted()
              : metrics.getBinaryMetrics().unadjusted();
      Estimate baselineMinusModel =
          evaluation.differences().stream()
              .filter(d -> d.firstName().equals(baselineName) && d.secondName().equals(model))
              .filter(d -> d.subset().kind() == SampleSubset.Kind.POOLED)
              .map(ScoreDifference::r2)
              .findFirst()
              .orElse(Estimate.UNKNOWN);
      double logP =
          switch (metrics.outcomeMetrics()) {
            case Metrics.Binary _ -> fit.logP();
            case Metrics.Continuous _ -> metrics.adjusted().logP();
          };
      rows.add(
          new Row(
              model,
              fit.nagelkerke(),
              logP,
              fit.aic(),
              metrics.unadjusted().r2(),
              new Estimate(
                  0 - baselineMinusModel.value(),
                  0 - baselineMinusModel.high(),
                  0 - baselineMinusModel.low())));
    }
    return rows;
  }
}
