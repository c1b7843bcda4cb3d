package org.cpgscore.report.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.RocCurve;
import org.junit.jupiter.api.Test;

class BinormalCurveTest {
  @Test
  void areaEqualsEmpiricalAuc() {
    BinormalCurve curve =
        BinormalCurve.fitCurve(
            new RocCurve(
                new double[4],
                new double[] {0, 0.6, 0.8, 1},
                new double[] {1, 1, 0.5, 0},
                new Estimate(0.8, 0, 1)));
    double area =
        IntStream.range(0, 2000).mapToDouble(i -> curve.computeSensitivity((i + 0.5) / 2000)).sum()
            / 2000;
    assertThat(area).isCloseTo(0.8, within(1e-3));
    assertThat(curve.computeSensitivity(0)).isZero();
    assertThat(curve.computeSensitivity(1)).isOne();
  }
}
