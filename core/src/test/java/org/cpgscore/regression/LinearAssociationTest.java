package org.cpgscore.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.cpgscore.cohort.NumericVariable;
import org.junit.jupiter.api.Test;

class LinearAssociationTest {
  @Test
  void matchesOneWayAnalysisOfVariance() {
    // The sums of squares are 16 between and 6 within groups, so F(2, 3) = 4.
    LinearAssociation association =
        LinearAssociation.fitModel(
            new double[] {0, 2, 2, 4, 4, 6},
            List.of(
                new NumericVariable("second", new double[] {0, 0, 1, 1, 0, 0}),
                new NumericVariable("third", new double[] {0, 0, 0, 0, 1, 1})));
    assertThat(association.r2()).isCloseTo(16.0 / 22, within(1e-12));
    // The upper tail of F(2, d) at f is (1 + 2f / d)^(−d / 2).
    assertThat(association.p()).isCloseTo(Math.pow(1 + 8.0 / 3, -1.5), within(1e-12));
  }
}
