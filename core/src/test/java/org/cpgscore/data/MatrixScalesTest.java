package org.cpgscore.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.junit.jupiter.api.Test;

class MatrixScalesTest {
  private static final int PROBE_COUNT = 50;
  private static final int SAMPLE_COUNT = 30;

  /** Returns seeded values of {@code transform}, a function of a beta and its probe's mean. */
  private static MethylationMatrix createMatrix(DoubleBinaryOperator transform) {
    SplittableRandom random = new SplittableRandom(1);
    float[][] rows = new float[PROBE_COUNT][SAMPLE_COUNT];
    for (float[] row : rows) {
      double mean = random.nextDouble(0.1, 0.9);
      for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        row[sample] = (float) transform.applyAsDouble(mean + random.nextDouble(-0.05, 0.05), mean);
      }
    }
    rows[0][0] = Float.NaN;
    return MethylationMatrix.of(
        "values.tsv",
        IntStream.range(0, PROBE_COUNT).mapToObj(i -> "p" + i).toList(),
        IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "s" + i).toList(),
        rows);
  }

  private final Map<Scale, MethylationMatrix> matrixByScale =
      Map.of(
          Scale.BETA, createMatrix((beta, _) -> beta),
          Scale.PERCENT, createMatrix((beta, _) -> 100 * beta),
          Scale.M, createMatrix((beta, _) -> Math.log(beta / (1 - beta)) / Math.log(2)));

  @Test
  void detectsEachScale() {
    matrixByScale.forEach(
        (scale, matrix) -> assertThat(MatrixScales.detectScale(matrix)).isEqualTo(scale));
    assertThat(MatrixScales.detectScale(createMatrix((beta, mean) -> beta - mean)))
        .isEqualTo(Scale.RESIDUAL);
  }

  @Test
  void rejectsSignalIntensities() {
    assertThatThrownBy(() -> MatrixScales.detectScale(createMatrix((beta, _) -> 20_000 * beta)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("values.tsv", "intensities");
  }

  @Test
  void conversionsMatchDefinitionsAndPreserveMissingValues() {
    matrixByScale.forEach((source, matrix) ->
        matrixByScale.forEach((target, expected) -> {
          MethylationMatrix converted = MatrixScales.convertScale(matrix, source, target);
          for (int probe = 0; probe < PROBE_COUNT; probe++) {
            assertThat(converted.copyRow(probe))
                .containsExactly(expected.copyRow(probe), within(1e-4f));
          }
        }));
  }

  @Test
  void rejectsConversionOfResiduals() {
    MethylationMatrix residuals = createMatrix((beta, mean) -> beta - mean);
    assertThatThrownBy(() -> MatrixScales.convertScale(residuals, Scale.RESIDUAL, Scale.BETA))
        .hasMessageContainingAll("values.tsv", "residuals", Parameter.SCALE.toString());
  }

  @Test
  void reportsLocationOfOutOfRangeValue() {
    MethylationMatrix matrix =
        MethylationMatrix.of(
            "betas.tsv",
            List.of("cg00000029"),
            List.of("A", "B", "C"),
            new float[][] {{Float.NaN, 0.5f, -999}});
    assertThatThrownBy(() -> MatrixScales.convertScale(matrix, Scale.BETA, Scale.M).copyRow(0))
        .hasMessageContainingAll("betas.tsv", "cg00000029", "sample C", "-999");
  }
}
