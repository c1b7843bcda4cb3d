package org.cpgscore.methods.factor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Folds;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.MemoryBudget;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldProjectorTest {
  private static final int SAMPLE_COUNT = 31;
  private static final int FOLD_COUNT = 5;
  private static final int VECTOR_COUNT = 3;
  private static final int WEIGHT_SET_COUNT = 2;

  private final SplittableRandom random = new SplittableRandom(1);

  /** 1,100 probes make two full partitions and a shorter one. */
  @ParameterizedTest
  @CsvSource({"7, true", "1100, true", "1100, false"})
  void matchesDenseProducts(int probeCount, boolean inMemory, @TempDir Path scratchDirectory) {
    MemoryBudget memory =
        new MemoryBudget(OptionalLong.of(inMemory ? 1L << 30 : 1L << 16), scratchDirectory);
    try (ExecutionContext context =
        new ExecutionContext(new ParallelExecutor(2), memory, RunLog.createSilent())) {
      assertThat(context.fitsInMemory((long) probeCount * SAMPLE_COUNT * Float.BYTES))
          .isEqualTo(inMemory);
      float[][] rows = generateMatrix(probeCount, SAMPLE_COUNT);
      double[][] standardised =
          Arrays.stream(rows).map(FoldProjectorTest::standardiseRow).toArray(double[][]::new);
      MethylationMatrix matrix =
          MethylationMatrix.of(
              "betas",
              IntStream.range(0, probeCount).mapToObj(j -> "cg" + j).toList(),
              IntStream.range(0, SAMPLE_COUNT).mapToObj(i -> "S" + i).toList(),
              rows);
      List<double[][]> vectorsByFold =
          IntStream.range(0, FOLD_COUNT)
              .mapToObj(_ ->
                  Arrays.stream(generateMatrix(VECTOR_COUNT, SAMPLE_COUNT))
                      .map(DenseFactorModel::toDoubles)
                      .toArray(double[][]::new))
              .toList();
      Folds folds =
          new Folds(
              FOLD_COUNT, IntStream.range(0, SAMPLE_COUNT).map(i -> i % FOLD_COUNT).toArray());
      FoldProjector projector =
          new FoldProjector(
              Cohort.computeMoments(matrix, Scale.BETA, context.executor()),
              folds,
              vectorsByFold,
              context);

      FloatMatrix loadings = FloatMatrix.zeros(VECTOR_COUNT, probeCount);
      List<float[][]> weightsByFold = new ArrayList<>();
      for (int fold = 0; fold < FOLD_COUNT; fold++) {
        projector.readLoadings(fold, loadings);
        for (int v = 0; v < VECTOR_COUNT; v++) {
          double[] vector = vectorsByFold.get(fold)[v];
          double[] expected =
              Arrays.stream(standardised)
                  .mapToDouble(row ->
                      IntStream.range(0, SAMPLE_COUNT).mapToDouble(i -> row[i] * vector[i]).sum())
                  .toArray();
          assertThat(loadings.copyRow(v)).containsExactly(expected, within(1e-4));
        }
        weightsByFold.add(generateMatrix(WEIGHT_SET_COUNT, probeCount));
        projector.submitWeights(fold, List.of(weightsByFold.getLast()));
      }
      List<double[]> scores = projector.computeOutOfFoldScores();

      assertThat(scores).hasSize(WEIGHT_SET_COUNT);
      for (int set = 0; set < WEIGHT_SET_COUNT; set++) {
        double[] expected = new double[SAMPLE_COUNT];
        for (int i = 0; i < SAMPLE_COUNT; i++) {
          for (int j = 0; j < probeCount; j++) {
            expected[i] += weightsByFold.get(i % FOLD_COUNT)[set][j] * standardised[j][i];
          }
        }
        assertThat(scores.get(set)).containsExactly(expected, within(1e-3));
      }
    }
  }

  private float[][] generateMatrix(int rowCount, int columnCount) {
    float[][] rows = new float[rowCount][columnCount];
    for (float[] row : rows) {
      for (int i = 0; i < columnCount; i++) {
        row[i] = random.nextFloat();
      }
    }
    return rows;
  }

  private static double[] standardiseRow(float[] row) {
    double[] values = DenseFactorModel.toDoubles(row);
    double mean = Arrays.stream(values).sum() / values.length;
    double sd =
        Math.sqrt(
            Arrays.stream(values).map(x -> (x - mean) * (x - mean)).sum() / (values.length - 1));
    return Arrays.stream(values).map(x -> (x - mean) / sd).toArray();
  }
}
