package org.cpgscore.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Families;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.runtime.ExecutionContext;
import org.junit.jupiter.api.Test;

class EvaluationTest {
  private static final int SAMPLE_COUNT = 64;

  private static double[] createVector(IntToDoubleFunction generator) {
    return IntStream.range(0, SAMPLE_COUNT).mapToDouble(generator).toArray();
  }

  /** Evaluates against the sum of three orthogonal bits, the first of which is the component. */
  private static Metrics evaluateScore(Predictor.Origin origin, IntToDoubleFunction generator) {
    try (ExecutionContext context = ExecutionContext.create()) {
      return Evaluation.evaluateScores(
              List.of(Predictor.ofValues("a", createVector(generator), origin)),
              ContinuousOutcome.of("y", createVector(i -> Integer.bitCount(i % 8))),
              Families.createSingletons(
                  IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "p" + i).toList()),
              List.of(createVector(i -> i % 2)),
              context)
          .getPooledMetrics()
          .getFirst();
    }
  }

  @Test
  void r2BeyondComponentsExcludesTheirVariance() {
    Metrics row =
        evaluateScore(Predictor.Origin.BUILT, i -> i < 8 ? Double.NaN : Integer.bitCount(i % 4));
    assertThat(row.unadjusted().r2().value()).isCloseTo(2 / 3.0, within(1e-12));
    assertThat(row.adjusted().r2BeyondComponents().value()).isCloseTo(1 / 3.0, within(1e-12));
    assertThat(
            evaluateScore(Predictor.Origin.BUILT, i -> i % 2)
                .adjusted()
                .r2BeyondComponents()
                .value())
        .isZero();
  }

  @Test
  void negativeCorrelationExplainsVarianceOnlyForSuppliedScore() {
    assertThat(evaluateScore(Predictor.Origin.BUILT, i -> -(i % 2)).unadjusted().r2())
        .isEqualTo(new Estimate(0, 0, 0));
    assertThat(evaluateScore(Predictor.Origin.SUPPLIED, i -> -(i % 2)).unadjusted().r2().value())
        .isCloseTo(1 / 3.0, within(1e-12));
  }
}
