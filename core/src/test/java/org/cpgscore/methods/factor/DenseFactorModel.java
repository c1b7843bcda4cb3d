package org.cpgscore.methods.factor;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.linalg.FloatMatrix;

/** The matrix ΛΛ' + Ψ in double precision, as the reference for {@link FactorModel}. */
final class DenseFactorModel {
  /** Λ', with a row per component. Probes 2j and 2j + 1 have equal loadings. */
  final double[][] loadings;

  final double[] uniqueVariances;

  private final int sampleCount;

  DenseFactorModel(int componentCount, int probeCount, int sampleCount) {
    this.sampleCount = sampleCount;
    SplittableRandom random = new SplittableRandom(1);
    loadings = new double[componentCount][probeCount];
    for (double[] row : loadings) {
      Arrays.setAll(row, j -> j % 2 == 1 ? row[j - 1] : random.nextDouble(-0.4, 0.4));
    }
    uniqueVariances = new double[probeCount];
    Arrays.setAll(
        uniqueVariances,
        j -> (1 - computeCommonCovariance(j, j)) * sampleCount / (sampleCount - componentCount));
  }

  FactorModel createModel() {
    return new FactorModel(FloatMatrix.copyOf(loadings, uniqueVariances.length), sampleCount);
  }

  private double computeCommonCovariance(int j, int k) {
    double sum = 0;
    for (double[] row : loadings) {
      sum += row[j] * row[k];
    }
    return sum;
  }

  /** Returns Λδ. */
  double[] multiplyLoadings(double[] componentEffects) {
    double[] product = new double[uniqueVariances.length];
    for (int c = 0; c < loadings.length; c++) {
      for (int j = 0; j < product.length; j++) {
        product[j] += loadings[c][j] * componentEffects[c];
      }
    }
    return product;
  }

  /** Solves (ΛΛ' + Ψ) x = {@code rightHandSide} by Gauss-Jordan elimination. */
  double[] solve(double[] rightHandSide) {
    int size = rightHandSide.length;
    double[][] augmented = new double[size][size + 1];
    for (int j = 0; j < size; j++) {
      for (int k = 0; k < size; k++) {
        augmented[j][k] = computeCommonCovariance(j, k) + (j == k ? uniqueVariances[j] : 0);
      }
      augmented[j][size] = rightHandSide[j];
    }
    for (int pivot = 0; pivot < size; pivot++) {
      for (int j = 0; j < size; j++) {
        double multiplier = j == pivot ? 0 : augmented[j][pivot] / augmented[pivot][pivot];
        for (int k = pivot; k <= size; k++) {
          augmented[j][k] -= multiplier * augmented[pivot][k];
        }
      }
    }
    return IntStream.range(0, size)
        .mapToDouble(j -> augmented[j][size] / augmented[j][j])
        .toArray();
  }

  static double[] toDoubles(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }
}
