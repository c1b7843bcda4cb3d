package org.cpgscore.ids;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleIdsTest {
  /** The expected names follow the rules documented for R's {@code make.names}. */
  @ParameterizedTest
  @CsvSource({
    "GSM1, GSM1",
    "200123_R01C01, X200123_R01C01",
    "TCGA-AA 1, TCGA.AA.1",
    "_a, X_a",
    ".a, .a",
    ".1a, X.1a",
    "-a, X.a"
  })
  void convertsToRName(String id, String expected) {
    assertThat(SampleIds.toRName(id)).isEqualTo(expected);
  }

  @Test
  void matchesRNamesInEitherDirection() {
    SampleIds.Match match =
        SampleIds.matchIds(List.of("a-1", "X2", "c", "008"), List.of("7", "c", "2", "a.1"));
    assertThat(match.indices()).containsExactly(3, 2, 1, -1);
    assertThat(match.renamedCount()).isEqualTo(2);
    assertThat(match.getMatchCount()).isEqualTo(3);
  }

  @Test
  void prefersExactMatch() {
    assertThat(SampleIds.matchIds(List.of("a-1", "a.1"), List.of("a.1")).indices())
        .containsExactly(-1, 0);
  }

  @Test
  void doesNotMatchAmbiguousRNames() {
    assertThat(SampleIds.matchIds(List.of("a.1"), List.of("a-1", "a 1")).getMatchCount()).isZero();
    assertThat(SampleIds.matchIds(List.of("a-1", "a 1"), List.of("a.1")).getMatchCount()).isZero();
    assertThat(SampleIds.matchIds(List.of("a-1"), List.of("a 1")).getMatchCount()).isZero();
  }
}
