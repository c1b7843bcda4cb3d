package org.cpgscore.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cpgscore.runtime.Messages;
import org.junit.jupiter.api.Test;

class RedactorTest {
  private final Redactor redactor = new Redactor(List.of("age$1"), List.of("S1", "12"));

  @Test
  void removesQuotedValuesUnlessSafe() {
    String ids = Messages.formatExamples(List.of("7", "O\"Neil", "x".repeat(99), "F4"));
    assertThat(redactor.redactMessage("12 lack \"age$1\" at \"cg00000029\" (" + ids + ")."))
        .isEqualTo("12 lack \"age$1\" at \"cg00000029\" ([withheld]).");
  }

  @Test
  void removesUnquotedSampleIdsButNotCounts() {
    assertThat(redactor.redactMessage("S1_run.txt of GS1 has 12 rows"))
        .isEqualTo("[withheld]_run.txt of GS1 has 12 rows");
  }
}
