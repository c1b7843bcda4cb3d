package org.cpgscore.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TailsTest {
  /** From R: {@code log(2) + pnorm(-z, log.p = TRUE)}. */
  @ParameterizedTest
  @CsvSource({
    "0.5, -0.482764581033673",
    "6, -20.0436217694148",
    "37, -688.337438396331",
    "200, -20005.5241337176"
  })
  void normalLogPAndItsInverseMatchR(double z, double logP) {
    assertThat(NormalTails.computeLogP(-z)).isCloseTo(logP, withinPercentage(1e-9));
    assertThat(NormalTails.computeZ(logP)).isCloseTo(z, withinPercentage(1e-9));
  }

  /** From R: {@code log(2) + pt(-t, df, log.p = TRUE)}. */
  @Test
  void studentLogPMatchesRWherePUnderflows() {
    assertThat(StudentTails.computeLogP(2.5, 7.3)).isCloseTo(-3.227658412493, within(1e-9));
    assertThat(StudentTails.computeLogP(-150, 760)).isCloseTo(-1303.571571182, within(1e-7));
    assertThat(StudentTails.computeLogP(45, 3e8)).isCloseTo(-1016.529526515, within(1e-4));
    assertThat(StudentTails.computeLogP(Double.POSITIVE_INFINITY, 9))
        .isEqualTo(Double.NEGATIVE_INFINITY);
  }
}
