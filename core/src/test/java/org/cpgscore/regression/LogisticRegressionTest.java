package org.cpgscore.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.stats.NormalTails;
import org.junit.jupiter.api.Test;

/** Uses contingency tables, whose maximum likelihood estimates have closed forms. */
class LogisticRegressionTest {
  /** The case and control counts at one value of a binary score and a binary covariate. */
  private record Cell(int score, int stratum, int caseCount, int controlCount) {
    double computeDeviance() {
      double total = caseCount + controlCount;
      return -2
          * (caseCount * Math.log(caseCount / total)
              + controlCount * Math.log(controlCount / total));
    }

    double computeLogOddsVariance() {
      return 1.0 / caseCount + 1.0 / controlCount;
    }
  }

  private static double[] expandCells(List<Cell> cells, ToDoubleFunction<Cell> value) {
    return cells.stream()
        .flatMap(cell -> Collections.nCopies(cell.caseCount + cell.controlCount, cell).stream())
        .mapToDouble(value)
        .toArray();
  }

  private static Optional<LogisticRegression> fitModel(List<Cell> cells) {
    double[] y =
        cells.stream()
            .flatMapToDouble(cell ->
                IntStream.range(0, cell.caseCount + cell.controlCount)
                    .mapToDouble(i -> i < cell.caseCount ? 1 : 0))
            .toArray();
    OrthonormalBasis covariates =
        OrthonormalBasis.orthonormaliseColumns(
            List.of(expandCells(cells, _ -> 1), expandCells(cells, Cell::stratum)));
    return LogisticRegression.fitScoreModel(expandCells(cells, Cell::score), y, covariates);
  }

  private static double sumDeviances(List<Cell> cells) {
    return cells.stream().mapToDouble(Cell::computeDeviance).sum();
  }

  private static double computeNagelkerke(double deviance, double nullDeviance, int sampleCount) {
    return (1 - Math.exp((deviance - nullDeviance) / sampleCount))
        / (1 - Math.exp(-nullDeviance / sampleCount));
  }

  @Test
  void matchesOddsRatioAndWoolfTestOfTwoByTwoTable() {
    List<Cell> cells = List.of(new Cell(0, 0, 10, 40), new Cell(1, 0, 30, 20));
    LogisticRegression fit = fitModel(cells).orElseThrow();
    double scoreSd = Math.sqrt(25.0 / 99);
    double z = Math.log(6) / Math.sqrt(1 / 10.0 + 1 / 40.0 + 1 / 30.0 + 1 / 20.0);
    double nullDeviance = new Cell(0, 0, 40, 60).computeDeviance();
    assertThat(fit.oddsRatio()).isCloseTo(Math.pow(6, scoreSd), within(1e-7));
    assertThat(fit.logP()).isCloseTo(NormalTails.computeLogP(z), within(1e-3));
    assertThat(fit.aic()).isCloseTo(sumDeviances(cells) + 4, within(1e-7));
    assertThat(fit.nagelkerke())
        .isCloseTo(computeNagelkerke(sumDeviances(cells), nullDeviance, 100), within(1e-8));
  }

  @Test
  void recoversCommonOddsRatioOfConfoundedStrata() {
    // The odds ratio is exactly 3 in both strata, so the fitted counts equal the observed counts.
    List<Cell> cells =
        List.of(
            new Cell(0, 0, 10, 60),
            new Cell(1, 0, 10, 20),
            new Cell(0, 1, 15, 15),
            new Cell(1, 1, 54, 18));
    LogisticRegression fit = fitModel(cells).orElseThrow();
    double scoreSd = Math.sqrt(100.0 * 102 / 202 / 201);
    double information =
        1 / (cells.get(0).computeLogOddsVariance() + cells.get(1).computeLogOddsVariance())
            + 1 / (cells.get(2).computeLogOddsVariance() + cells.get(3).computeLogOddsVariance());
    double nullDeviance = new Cell(0, 0, 89, 113).computeDeviance();
    double covariateDeviance =
        sumDeviances(List.of(new Cell(0, 0, 20, 80), new Cell(0, 1, 69, 33)));
    assertThat(fit.oddsRatio()).isCloseTo(Math.pow(3, scoreSd), within(1e-7));
    assertThat(fit.logP())
        .isCloseTo(NormalTails.computeLogP(Math.log(3) * Math.sqrt(information)), within(1e-3));
    assertThat(fit.aic()).isCloseTo(sumDeviances(cells) + 6, within(1e-7));
    assertThat(fit.nagelkerke())
        .isCloseTo(
            computeNagelkerke(sumDeviances(cells), nullDeviance, 202)
                - computeNagelkerke(covariateDeviance, nullDeviance, 202),
            within(1e-8));
  }

  @Test
  void returnsEmptyUnderCompleteAndQuasiCompleteSeparation() {
    assertThat(fitModel(List.of(new Cell(0, 0, 0, 20), new Cell(1, 0, 20, 0)))).isEmpty();
    assertThat(fitModel(List.of(new Cell(0, 0, 10, 20), new Cell(1, 0, 20, 0)))).isEmpty();
  }
}
