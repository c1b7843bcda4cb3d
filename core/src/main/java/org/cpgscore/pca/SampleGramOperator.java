package org.cpgscore.pca;

import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.PassKernel;
import org.cpgscore.runtime.RunLog;

/**
 * Computes products with Z'Z, where Z is the centred or standardised probes × samples matrix. Each
 * product takes one pass over the rows of Z.
 */
record SampleGramOperator(Cohort cohort, boolean standardised, ExecutionContext context) {
  private static final int BLOCK_SIZE = 384;

  /** Each chunk of probes is summed separately, and the partial sums are added in chunk order. */
  private static final int MIN_CHUNK_COUNT = 8;

  private static final int MAX_CHUNK_SIZE = 32 * BLOCK_SIZE;

  /** Creates, per thread, a function that adds the contribution of a block of probes to a sum. */
  private interface AccumulatorFactory
      extends Supplier<BiConsumer<FloatMatrix, FloatMatrix>>, Serializable {}

  /** Returns Z'Z. */
  double[][] computeGram() {
    int n = cohort.getSampleCount();
    double[][] gram =
        sumOverProbes(n, () -> (block, sum) -> MatrixMultiplier.addGram(block.transpose(), sum));
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < i; j++) {
        gram[j][i] = gram[i][j];
      }
    }
    return gram;
  }

  /** Returns the product of Z'Z with each of {@code vectors}. */
  double[][] multiplyVectors(double[][] vectors) {
    FloatMatrix vectorMatrix = FloatMatrix.copyOf(vectors, cohort.getSampleCount()).toColumnMajor();
    return sumOverProbes(
        vectors.length,
        () -> {
          float[] buffer = new float[vectorMatrix.getRowCount() * BLOCK_SIZE];
          return (block, sum) -> {
            FloatMatrix loadings =
                FloatMatrix.wrap(buffer, vectorMatrix.getRowCount(), block.getRowCount());
            MatrixMultiplier.multiply(vectorMatrix, block.transpose(), loadings);
            MatrixMultiplier.multiplyAdd(loadings, block, sum);
          };
        });
  }

  private double[][] sumOverProbes(int rowCount, AccumulatorFactory accumulatorFactory) {
    int probeCount = cohort.getProbeCount();
    double[][] total = new double[rowCount][cohort.getSampleCount()];
    try (RunLog.Step step = context.log().startStep("Principal components", probeCount)) {
      context
          .executor()
          .runPass(
              IndexRange.partition(
                  probeCount,
                  Math.clamp(
                      Math.ceilDiv(probeCount, MIN_CHUNK_COUNT), BLOCK_SIZE, MAX_CHUNK_SIZE)),
              createKernel(cohort, standardised, rowCount, accumulatorFactory),
              (chunk, sum) -> {
                sum.addTo(total);
                step.advance(chunk.getLength());
              });
    }
    return total;
  }

  private static PassKernel<IndexRange, FloatMatrix> createKernel(
      Cohort cohort, boolean standardised, int rowCount, AccumulatorFactory accumulatorFactory) {
    return () -> {
      BiConsumer<FloatMatrix, FloatMatrix> accumulator = accumulatorFactory.get();
      float[] buffer = new float[BLOCK_SIZE * cohort.getSampleCount()];
      return chunk -> {
        FloatMatrix sum = FloatMatrix.zeros(rowCount, cohort.getSampleCount());
        for (IndexRange block : chunk.partition(BLOCK_SIZE)) {
          accumulator.accept(
              standardised
                  ? cohort.readStandardisedBlock(block.from(), block.to(), buffer)
                  : cohort.readCentredBlock(block.from(), block.to(), buffer),
              sum);
        }
        return sum;
      };
    };
  }
}
