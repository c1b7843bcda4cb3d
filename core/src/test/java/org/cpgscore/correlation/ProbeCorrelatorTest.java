package org.cpgscore.correlation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.correlation.ProbeCorrelator.Kind;
import org.cpgscore.correlation.ProbeCorrelator.ProbeBuffer;
import org.cpgscore.data.MethylationMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeCorrelatorTest {
  private static final int SAMPLE_COUNT = 67;
  private static final int[][] GROUPS = {
    IntStream.range(0, 30).toArray(), IntStream.range(30, SAMPLE_COUNT).toArray()
  };

  private static double correlateRows(
      float[] x, float[] y, Kind kind, Optional<int[][]> groups, double cutoff) {
    List<String> sampleIds = IntStream.range(0, x.length).mapToObj(i -> "s" + i).toList();
    ProbeCorrelator correlator =
        new ProbeCorrelator(
            MethylationMatrix.of("betas", List.of("x", "y"), sampleIds, new float[][] {x, y}),
            kind,
            groups);
    ProbeBuffer first = correlator.createBuffer();
    ProbeBuffer second = correlator.createBuffer();
    correlator.loadRow(0, first);
    correlator.loadRow(1, second);
    return correlator.computeCorrelation(first, second, cutoff);
  }

  private static double[] subtractGroupMeans(float[] values, int[][] groups) {
    double[] residuals = IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    for (int[] group : groups) {
      double mean =
          Arrays.stream(group)
              .mapToDouble(i -> values[i])
              .filter(Double::isFinite)
              .average()
              .orElseThrow();
      Arrays.stream(group).forEach(i -> residuals[i] -= mean);
    }
    return residuals;
  }

  private static double[] computeRanks(double[] values) {
    return Arrays.stream(values)
        .map(x -> Arrays.stream(values).map(y -> y < x ? 1 : y == x ? 0.5 : 0).sum())
        .toArray();
  }

  private static double computeReference(double[] allX, double[] allY, Kind kind) {
    int[] complete =
        IntStream.range(0, allX.length).filter(i -> !Double.isNaN(allX[i] + allY[i])).toArray();
    double[] x = Arrays.stream(complete).mapToDouble(i -> allX[i]).toArray();
    double[] y = Arrays.stream(complete).mapToDouble(i -> allY[i]).toArray();
    if (kind == Kind.SPEARMAN) {
      x = computeRanks(x);
      y = computeRanks(y);
    }
    return sumCrossProducts(x, y) / Math.sqrt(sumCrossProducts(x, x) * sumCrossProducts(y, y));
  }

  private static double sumCrossProducts(double[] x, double[] y) {
    double meanX = Arrays.stream(x).average().orElseThrow();
    double meanY = Arrays.stream(y).average().orElseThrow();
    return IntStream.range(0, x.length).mapToDouble(i -> (x[i] - meanX) * (y[i] - meanY)).sum();
  }

  @ParameterizedTest
  @CsvSource({
    "PEARSON, 0, false", "PEARSON, 0.2, false", "PEARSON, 0, true", "PEARSON, 0.2, true",
    "SPEARMAN, 0, false", "SPEARMAN, 0.2, false", "SPEARMAN, 0, true", "SPEARMAN, 0.2, true"
  })
  void matchesPairwiseCompleteReference(Kind kind, double missingFraction, boolean grouped) {
    SplittableRandom random = new SplittableRandom(1);
    float[] x = new float[SAMPLE_COUNT];
    float[] y = new float[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
      float common = random.nextFloat(0.2f) + (i < GROUPS[0].length ? 0.1f : 0.4f);
      x[i] = random.nextDouble() < missingFraction ? Float.NaN : common + random.nextFloat(0.2f);
      y[i] = random.nextDouble() < missingFraction ? Float.NaN : common + random.nextFloat(0.2f);
    }
    int[][] groups = grouped ? GROUPS : new int[0][];
    double expected =
        computeReference(subtractGroupMeans(x, groups), subtractGroupMeans(y, groups), kind);
    assertThat(correlateRows(x, y, kind, Optional.of(groups), 0)).isCloseTo(expected, within(1e-5));
    assertThat(correlateRows(x, y, kind, Optional.of(groups), expected))
        .as("at the cut-off")
        .isCloseTo(expected, within(1e-12));
  }

  @Test
  void returnsZeroForConstantProbeOrTooFewPairs() {
    float[] x = {0.1f, 0.2f, 0.4f, Float.NaN};
    assertThat(
            correlateRows(
                x, new float[] {0.3f, 0.3f, 0.3f, 0.3f}, Kind.PEARSON, Optional.empty(), 0.3))
        .isZero();
    assertThat(
            correlateRows(
                x, new float[] {Float.NaN, 0.1f, 0.2f, 0.3f}, Kind.PEARSON, Optional.empty(), 0.3))
        .isZero();
  }
}
