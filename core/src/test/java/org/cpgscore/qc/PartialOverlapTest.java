package org.cpgscore.qc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.align.EwasInput;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartialOverlapTest {
  private static final int EWAS_SIZE = 300;
  private static final int TARGET_SIZE = 300;

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.002})
  void findsMembersWithAndWithoutPolygenicSignal(double effectSd) {
    float[][] betas = QcFixtures.simulateBetas(6000, Indices.range(EWAS_SIZE + TARGET_SIZE), 1);
    SplittableRandom random = new SplittableRandom(2);
    double[] trait = QcFixtures.drawNormals(EWAS_SIZE + TARGET_SIZE, random);
    for (float[] row : betas) {
      double effect = 4 * row[0] * (1 - row[0]) * effectSd * random.nextGaussian();
      for (int i = 0; i < row.length; i++) {
        row[i] += (float) (effect * trait[i]);
      }
    }
    MethylationMatrix matrix = QcFixtures.createMatrix(betas);
    assertThat(checkOverlap(matrix, trait, 0).classify())
        .isEqualTo(OverlapResult.Finding.NOT_FOUND);
    for (int memberCount : new int[] {45, 150}) {
      OverlapResult result = checkOverlap(matrix, trait, memberCount);
      assertThat(result.memberFraction())
          .isCloseTo((double) memberCount / TARGET_SIZE, within(0.07));
      assertThat(Statistics.mean(Arrays.copyOf(result.membershipZ(), memberCount)))
          .isGreaterThan(0.5);
      assertThatThrownBy(() -> result.requireNoOverlap("ewas.tsv", "betas.tsv"))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("overlap");
    }
  }

  private static OverlapResult checkOverlap(
      MethylationMatrix matrix, double[] trait, int memberCount) {
    try (ExecutionContext context = ExecutionContext.create(2)) {
      SummaryStatistics ewas =
          EwasAnalysis.runLeastSquares(
              matrix.selectSamples(Indices.range(EWAS_SIZE)),
              DesignMatrix.createWithTestedTerm(
                  new NumericVariable("y", Arrays.copyOf(trait, EWAS_SIZE)), List.of()),
              context.executor());
      int[] sampleIndices =
          IntStream.range(0, TARGET_SIZE).map(i -> EWAS_SIZE - memberCount + i).toArray();
      AlignedStudy study =
          AlignedStudy.align(
              List.of(new EwasInput(ewas, AlignedEwas.Options.DEFAULT)),
              Cohort.computeMoments(
                  matrix.selectSamples(sampleIndices), Scale.BETA, context.executor()),
              Optional.empty(),
              Optional.empty(),
              context.log());
      return OverlapCheck.checkOverlap(
          study, ContinuousOutcome.of("y", Indices.gather(trait, sampleIndices)), context);
    }
  }
}
