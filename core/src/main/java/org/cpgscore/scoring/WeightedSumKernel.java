package org.cpgscore.scoring;

import java.io.Serializable;
import java.util.Arrays;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.linalg.VectorKernels;

/**
 * Computes Σ weight × value over blocks of weights.
 *
 * @param matrixScale the scale of the values in {@code matrix}
 */
record WeightedSumKernel(MethylationMatrix matrix, Scale matrixScale) implements Serializable {

  /**
   * Consecutive weights of one weight set. The arrays are parallel.
   *
   * @param setIndex the index of the weight set among those being scored
   * @param firstIndex the index of the block's first weight within its set
   * @param weightScale the scale that the weights require
   * @param contributions each probe's part of the {@link CoverageMeasure}
   * @param rows each probe's row in the matrix, or −1 if it is absent
   * @param imputationValues the substitute for a missing value; NaN to use the cohort's mean
   */
  record Block(
      int setIndex,
      int firstIndex,
      Scale weightScale,
      double[] weights,
      double[] contributions,
      boolean[] isSquared,
      int[] rows,
      double[] imputationValues)
      implements Serializable {}

  PartialSums sumBlock(Block block) {
    PartialSums sums = new PartialSums(matrix.getSampleCount());
    float[] row = new float[matrix.getSampleCount()];
    double[] values = new double[row.length];
    int[] rows = block.rows;
    for (int i = 0; i < rows.length; i++) {
      double weight = block.weights[i];
      if (rows[i] < 0) {
        double imputed = Math.pow(block.imputationValues[i], block.isSquared[i] ? 2 : 1);
        Arrays.fill(values, Double.isNaN(imputed) ? 0 : imputed);
        VectorKernels.addScaled(weight, values, sums.weightedSums);
        continue;
      }
      int prefetchIndex = Math.min(i + MethylationMatrix.PREFETCH_DISTANCE, rows.length - 1);
      matrix.prefetchRow(Math.max(0, rows[prefetchIndex]));
      matrix.readRow(rows[i], row, 0);
      VectorKernels.Summary summary = VectorKernels.summariseRow(row, row.length);
      MatrixScales.requireValuesInRange(matrix, rows[i], summary, matrixScale);
      if (summary.count() == row.length
          && matrixScale == block.weightScale
          && !block.isSquared[i]) {
        VectorKernels.addScaled(weight, row, sums.weightedSums);
      } else {
        Arrays.setAll(values, sample -> matrixScale.convert(row[sample], block.weightScale));
        imputeMissingValues(block, i, values, sums);
        if (block.isSquared[i]) {
          Arrays.setAll(values, sample -> values[sample] * values[sample]);
        }
        VectorKernels.addScaled(weight, values, sums.weightedSums);
      }
    }
    return sums;
  }

  private static void imputeMissingValues(
      Block block, int index, double[] values, PartialSums sums) {
    boolean usesCohortMean = Double.isNaN(block.imputationValues[index]);
    double imputed =
        usesCohortMean
            ? Arrays.stream(values).filter(v -> !Double.isNaN(v)).average().orElse(Double.NaN)
            : block.imputationValues[index];
    if (Double.isNaN(imputed)) {
      sums.omittedIndices.add(block.firstIndex + index);
    }
    for (int sample = 0; sample < values.length; sample++) {
      if (Double.isNaN(values[sample])) {
        values[sample] = Double.isNaN(imputed) ? 0 : imputed;
        sums.missingCounts[sample]++;
        sums.missingContributions[sample] += block.contributions[index];
        sums.cohortImputedCount += usesCohortMean && !Double.isNaN(imputed) ? 1 : 0;
      }
    }
  }
}
