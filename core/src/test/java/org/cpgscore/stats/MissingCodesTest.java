package org.cpgscore.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.cpgscore.stats.MissingCodes.Code;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissingCodesTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1, -9, code", "18, 90, -9, code", "18, 90, 999, code", "0, 10, 99, code",
    "40, 70, -1, code", "-20, 20, -999, code", "0, 1, 9, ambiguous", "15, 45, 99, ambiguous",
    "-20, 20, -9, value", "18, 95, 99, value", "0, 7000, 999, value", "0, 8, 9, value",
    "0, 1, -1, value", "30, 60, 9, value", "1200, 4000, 999, value"
  })
  void classifiesCodeByDistanceFromOtherValues(int min, int max, int code, String expected) {
    double[] values =
        DoubleStream.concat(
                IntStream.range(0, 100).mapToDouble(i -> min + Math.round(i * (max - min) / 99.0)),
                DoubleStream.of(code, code, code, Double.NaN))
            .toArray();
    assertThat(MissingCodes.findCodes(values))
        .isEqualTo(
            expected.equals("value")
                ? List.of()
                : List.of(new Code(code, 3, expected.equals("ambiguous"))));
  }

  @Property(tries = 200, seed = "1")
  void neverDropsValuesOfRoundedNormalSample(@ForAll long seed) {
    Random random = new Random(seed);
    double mean = 200 * random.nextDouble() - 50;
    double sd = 1 + 30 * random.nextDouble();
    double[] values =
        DoubleStream.generate(() -> Math.rint(random.nextGaussian(mean, sd))).limit(200).toArray();
    assertThat(MissingCodes.findCodes(values)).allMatch(Code::ambiguous);
  }
}
