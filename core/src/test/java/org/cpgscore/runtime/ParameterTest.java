package org.cpgscore.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          COMMAND_LINE | --min-coverage | --min-coverage 0.5   | --model z
          R            | `min_coverage` | `min_coverage = 0.5` | `model = "z"`
          JAVA         | minCoverage()  | minCoverage(0.5)     | model("z")
          """)
  void rendersNameAndAssignmentInEachStyle(
      ParameterStyle style, String name, String numericAssignment, String textAssignment) {
    assertThat(style.callInScope(() -> Messages.format("%s", Parameter.MIN_COVERAGE)))
        .isEqualTo(name);
    assertThat(style.callInScope(() -> Parameter.MIN_COVERAGE.withValue(0.5)))
        .isEqualTo(numericAssignment);
    assertThat(style.callInScope(() -> Parameter.MODEL.withValue("z"))).isEqualTo(textAssignment);
  }

  @Test
  void usesJavaMethodNamesOutsideAnyScope() {
    assertThat(Parameter.N).hasToString("sampleSize()");
    assertThat(Parameter.CASE).hasToString("caseLevel()");
  }

  @Test
  void propagatesEachCallersStyleToPooledThreads() {
    int threadCount = 3;
    try (ParallelExecutor executor = new ParallelExecutor(threadCount)) {
      for (ParameterStyle style : ParameterStyle.values()) {
        // The barrier forces each index onto a different thread.
        Phaser barrier = new Phaser(threadCount);
        List<ParameterStyle> observedStyles =
            style.callInScope(() ->
                executor.map(
                    threadCount,
                    _ -> {
                      barrier.arriveAndAwaitAdvance();
                      return ParameterStyle.getCurrent();
                    }));
        assertThat(observedStyles).containsExactly(style, style, style);
        assertThat(
                style.callInScope(() -> executor.runInBackground(ParameterStyle::getCurrent)).get())
            .isEqualTo(style);
      }
    }
  }
}
