package org.cpgscore.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.ewas.ProbeFits;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;

class RowRegressionTest {
  @Property(seed = "1", tries = 60, edgeCases = EdgeCasesMode.NONE)
  void fitWithMissingValuesMatchesCompleteCaseFit(
      @ForAll @IntRange(min = 1, max = 18) int termCount,
      @ForAll @IntRange(max = 30) int missingCount,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int n = termCount + missingCount + 5 + random.nextInt(70);
    List<NumericVariable> terms =
        Stream.generate(() -> new NumericVariable("x", random.doubles(n).toArray()))
            .limit(termCount)
            .toList();
    int[] order = Indices.createPermutation(n, random);
    int[] observedIndices = Arrays.copyOf(order, n - missingCount);
    float[] row = new float[n];
    float[] observedValues = new float[observedIndices.length];
    Arrays.fill(row, Float.NaN);
    for (int i = 0; i < observedIndices.length; i++) {
      observedValues[i] = (float) random.nextExponential();
      row[observedIndices[i]] = observedValues[i];
    }
    DesignMatrix fullDesign = DesignMatrix.createWithIntercept(terms, n);
    DesignMatrix completeCaseDesign =
        DesignMatrix.createWithIntercept(
            terms.stream()
                .map(t -> new NumericVariable("x", Indices.gather(t.values(), observedIndices)))
                .toList(),
            observedIndices.length);
    for (EwasKernel.Estimator estimator : EwasKernel.Estimator.values()) {
      ProbeFits actual = new EwasKernel(fullDesign, estimator).fitRows(row, 1);
      ProbeFits expected = new EwasKernel(completeCaseDesign, estimator).fitRows(observedValues, 1);
      assertThat(actual.effect()).containsExactly(expected.effect(), within(1e-7));
      assertThat(actual.unscaledError()).containsExactly(expected.unscaledError(), within(1e-7));
      assertThat(actual.variance()).containsExactly(expected.variance(), within(1e-7));
      assertThat(actual.degreesOfFreedom()).containsExactly(expected.degreesOfFreedom());
    }
  }

  @Test
  void effectIsNanWhenAllCasesAreMissing() {
    double[] trait = IntStream.range(0, 20).mapToDouble(i -> i < 2 ? 1 : 0).toArray();
    NumericVariable age = new NumericVariable("age", new SplittableRandom(1).doubles(20).toArray());
    EwasKernel kernel =
        new EwasKernel(
            DesignMatrix.createWithTestedTerm(new NumericVariable("case", trait), List.of(age)),
            EwasKernel.Estimator.LEAST_SQUARES);
    for (int missingCount : new int[] {1, 2, 8}) {
      float[] row = new float[20];
      for (int i = 0; i < row.length; i++) {
        row[i] = i < missingCount ? Float.NaN : (float) Math.sin(i);
      }
      assertThat(Double.isNaN(kernel.fitRows(row, 1).effect()[0])).isEqualTo(missingCount > 1);
    }
  }
}
