package org.cpgscore.report.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Metrics;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.RocCurve;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.evaluation.ScoreDifference;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.regression.LogisticRegression;
import org.cpgscore.report.ScoreResults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricTablesTest {
  private static final SampleSubset SUBSET =
      new SampleSubset("all", SampleSubset.Kind.POOLED, new int[] {0, 1});
  private static final Outcome BINARY_OUTCOME =
      new BinaryOutcome("y", "1", new double[] {0, 1}, CompleteCases.ofAllSamples(2));

  /** Each numeric metric is distinct, so that a value in the wrong column is detected. */
  private static final Metrics.Binary BINARY_METRICS =
      new Metrics.Binary(
          18,
          new RocCurve(
              new double[] {Double.POSITIVE_INFINITY, 0.5},
              new double[] {0, 1},
              new double[] {1, 0.25},
              new Estimate(19, 20, 21)),
          new LogisticRegression(22, Math.log(0.3), 23, 24),
          new LogisticRegression(25, Math.log(0.4), 26, 27));

  @TempDir Path directory;

  private static Predictor createPredictor(String name) {
    return new Predictor(
        name,
        "",
        OptionalInt.of(2),
        new double[2],
        Optional.of(new Predictor.Tuning(new double[2], 6, 10)));
  }

  private static Metrics createMetrics(
      String name, Metrics.OutcomeMetrics outcomeMetrics, String... notes) {
    return new Metrics(
        createPredictor(name),
        SUBSET,
        1,
        new Metrics.Unadjusted(new Estimate(3, 4, 5), new Estimate(8, 0, 0), Math.log(0.1), 7),
        new Metrics.Adjusted(
            9,
            new Estimate(10, 11, 12),
            new Estimate(13, 14, 15),
            new Estimate(28, 29, 30),
            16,
            17,
            Math.log(0.2)),
        outcomeMetrics,
        List.of(notes));
  }

  /** Writes the tables, with the score named "a" as the only one to display. */
  private void writeTables(Outcome outcome, List<Metrics> metrics, ScoreDifference... differences) {
    Evaluation evaluation =
        new Evaluation(outcome, false, 2, 0, List.of(SUBSET), metrics, List.of(differences));
    MetricTables.writeTables(
        new ScoreResults(List.of(createPredictor("a")), Optional.of(evaluation), List.of()),
        directory);
  }

  private Map<String, String> readFirstMetricsRow() throws IOException {
    List<String> lines = Files.readAllLines(directory.resolve("metrics.tsv"));
    String[] header = lines.get(0).split("\t", -1);
    String[] cells = lines.get(1).split("\t", -1);
    assertThat(cells).hasSameSizeAs(header);
    return IntStream.range(0, header.length)
        .boxed()
        .collect(Collectors.toMap(i -> header[i], i -> cells[i]));
  }

  @Test
  void writesEachMetricToItsNamedColumn() throws IOException {
    writeTables(BINARY_OUTCOME, List.of(createMetrics("a", BINARY_METRICS, "first", "second")));
    String expectedValues =
        """
        n=1 n_probes=2 r2=3 r2_low=4 r2_high=5 p_permutation=6 r2_in_sample=7 r=8 p=0.1
        r2_covariates=9 r2_incremental=10 r2_incremental_low=11 r2_incremental_high=12
        r2_partial=13 r2_partial_low=14 r2_partial_high=15 iqr_beta=16 iqr_se=17 iqr_p=0.2
        r2_beyond_pcs=28 r2_beyond_pcs_low=29 r2_beyond_pcs_high=30
        n_cases=18 auc=19 auc_low=20 auc_high=21
        odds_ratio=22 logistic_p=0.3 r2_nagelkerke=23 aic=24
        odds_ratio_adjusted=25 logistic_p_adjusted=0.4 r2_nagelkerke_incremental=26 aic_adjusted=27
        """;
    Map<String, String> row = readFirstMetricsRow();
    assertThat(row)
        .hasSize(37)
        .containsEntry("method", "a")
        .containsEntry("group", "all")
        .containsEntry("note", "first; second");
    for (String assignment : expectedValues.split("\\s+")) {
      String[] nameAndValue = assignment.split("=", 2);
      assertThat(Double.parseDouble(row.getOrDefault(nameAndValue[0], "NaN")))
          .as(nameAndValue[0])
          .isCloseTo(Double.parseDouble(nameAndValue[1]), within(1e-12));
    }
  }

  @Test
  void writesMissingBinaryMetricsForContinuousOutcome() throws IOException {
    writeTables(
        ContinuousOutcome.of("y", new double[] {1, 2}),
        List.of(createMetrics("a", new Metrics.Continuous())));
    Map<String, String> row = readFirstMetricsRow();
    assertThat(Stream.of("n_cases", "auc", "odds_ratio", "aic_adjusted", "note").map(row::get))
        .containsOnly("NA");
    assertThat(directory.resolve("roc.tsv")).doesNotExist();
    assertThat(directory.resolve("differences.tsv")).doesNotExist();
  }

  @Test
  void writesDifferencesAndSelectsRocCurvesByScoreName() throws IOException {
    writeTables(
        BINARY_OUTCOME,
        List.of(createMetrics("a", BINARY_METRICS), createMetrics("b", BINARY_METRICS)),
        new ScoreDifference(
            "a", "b", SUBSET, new Estimate(0.5, 0.25, 0.75), new Estimate(0.2, 0.1, 0.3)));
    assertThat(Files.readAllLines(directory.resolve("roc.tsv")))
        .containsExactly(
            "method\tgroup\tcutoff\tsensitivity\tspecificity",
            "a\tall\tInf\t0.0\t1.0",
            "a\tall\t0.5\t1.0\t0.25");
    assertThat(Files.readAllLines(directory.resolve("differences.tsv")))
        .containsExactly(
            "method\tother\tgroup\tr2_difference\tr2_difference_low\tr2_difference_high"
                + "\tr2_incremental_difference\tr2_incremental_difference_low"
                + "\tr2_incremental_difference_high",
            "a\tb\tall\t0.5\t0.25\t0.75\t0.2\t0.1\t0.3");
  }

  @Test
  void writesOnlyHeaderWithoutOutcome() throws IOException {
    MetricTables.writeTables(
        new ScoreResults(List.of(createPredictor("a")), Optional.empty(), List.of()), directory);
    assertThat(Files.readAllLines(directory.resolve("metrics.tsv")))
        .singleElement()
        .asString()
        .startsWith("method\tgroup\tn\t")
        .endsWith("\tnote");
  }
}
