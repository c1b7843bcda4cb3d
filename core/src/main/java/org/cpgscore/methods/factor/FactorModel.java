package org.cpgscore.methods.factor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.linalg.CholeskyDecomposition;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;

/**
 * Models the correlation matrix of the probes as ΛΛ' + Ψ, where Λ contains the loadings of a few
 * genome-wide components and the diagonal Ψ contains each probe's unique variance.
 */
final class FactorModel {
  private static final double MIN_UNIQUE_VARIANCE = 0.02;
  private static final int BLOCK_SIZE = 2048;

  /** Λ', with a row per component. */
  private final FloatMatrix loadings;

  private final int sampleCount;
  private final double[] uniqueVariances;

  /** The decomposition of M = Λ'Ψ⁻¹Λ. */
  private final CholeskyDecomposition information;

  /** The decomposition of M + I. */
  private final CholeskyDecomposition posteriorPrecision;

  /**
   * Derives Ψ from the loadings.
   *
   * @param loadings Λ', with a row per component and a column per probe; it is not copied
   * @param sampleCount the number of samples from which the loadings were estimated
   */
  FactorModel(FloatMatrix loadings, int sampleCount) {
    this.loadings = loadings;
    this.sampleCount = sampleCount;
    int k = loadings.getRowCount();
    uniqueVariances = new double[loadings.getColumnCount()];
    double[][] gram = new double[k][k];
    float[] buffer = new float[k * BLOCK_SIZE];
    for (int from = 0; from < uniqueVariances.length; from += BLOCK_SIZE) {
      int length = Math.min(BLOCK_SIZE, uniqueVariances.length - from);
      FloatMatrix blockGram = FloatMatrix.zeros(k, k);
      MatrixMultiplier.addGram(whitenLoadings(from, length, buffer), blockGram);
      blockGram.addTo(gram);
    }
    information = decomposeWithRidge(gram, 0);
    posteriorPrecision = decomposeWithRidge(gram, 1);
  }

  /**
   * Sets ψ for the {@code length} probes that start at {@code from}, and returns their loadings
   * divided by √ψ, backed by {@code buffer}.
   */
  private FloatMatrix whitenLoadings(int from, int length, float[] buffer) {
    int k = loadings.getRowCount();
    float[] communalities = new float[length];
    for (int c = 0; c < k; c++) {
      loadings.readRow(c, from, length, buffer, c * length);
      for (int j = 0; j < length; j++) {
        communalities[j] += buffer[c * length + j] * buffer[c * length + j];
      }
    }
    float[] scales = new float[length];
    for (int j = 0; j < length; j++) {
      uniqueVariances[from + j] =
          Math.max(MIN_UNIQUE_VARIANCE, (1.0 - communalities[j]) * sampleCount / (sampleCount - k));
      scales[j] = (float) (1 / Math.sqrt(uniqueVariances[from + j]));
    }
    for (int c = 0; c < k; c++) {
      for (int j = 0; j < length; j++) {
        buffer[c * length + j] *= scales[j];
      }
    }
    return FloatMatrix.wrap(buffer, k, length);
  }

  private static CholeskyDecomposition decomposeWithRidge(double[][] matrix, double ridge) {
    double[][] copy = Arrays.stream(matrix).map(double[]::clone).toArray(double[][]::new);
    for (int c = 0; c < copy.length; c++) {
      // The relative term keeps the matrix positive definite despite single-precision rounding.
      copy[c][c] += ridge + 1e-5 * copy[c][c] + 1e-9;
    }
    return CholeskyDecomposition.decompose(copy).orElseThrow();
  }

  int getComponentCount() {
    return loadings.getRowCount();
  }

  int getSampleCount() {
    return sampleCount;
  }

  /** Returns ψ, the variance of each probe that the components do not explain. */
  double[] getUniqueVariances() {
    return uniqueVariances;
  }

  /**
   * Returns δ = M⁻¹Λ'Ψ⁻¹r, the generalised least-squares estimate of the components' correlations
   * with a trait.
   *
   * @param correlations r, each probe's correlation with the trait
   */
  double[] estimateComponentEffects(double[] correlations) {
    float[] weighted = new float[correlations.length];
    for (int j = 0; j < weighted.length; j++) {
      weighted[j] = (float) (correlations[j] / uniqueVariances[j]);
    }
    return information.solve(
        computeExposures(FloatMatrix.wrap(weighted, 1, weighted.length)).copyRow(0));
  }

  /** Returns Λ'w for each row w of {@code weights}: the score's covariance with each component. */
  FloatMatrix computeExposures(FloatMatrix weights) {
    FloatMatrix exposures = FloatMatrix.zeros(weights.getRowCount(), getComponentCount());
    MatrixMultiplier.multiplyAdd(weights, loadings.transpose(), exposures);
    return exposures;
  }

  /**
   * Returns a row Λδ for each δ of {@code componentEffects}: the probes' correlations with a trait
   * that is associated only with the components.
   */
  FloatMatrix computeImpliedCorrelations(double[]... componentEffects) {
    FloatMatrix implied = FloatMatrix.zeros(componentEffects.length, uniqueVariances.length);
    MatrixMultiplier.multiplyAdd(
        FloatMatrix.copyOf(componentEffects, getComponentCount()), loadings, implied);
    return implied;
  }

  /**
   * Returns Ψ⁻¹Λ(M + I)⁻¹δ = (ΛΛ' + Ψ)⁻¹Λδ for each δ of {@code componentEffects}: the weights of
   * the best linear predictor of that combination of the components.
   */
  List<float[]> computeFactorScoreWeights(List<double[]> componentEffects) {
    float[] implied =
        computeImpliedCorrelations(
                componentEffects.stream().map(posteriorPrecision::solve).toArray(double[][]::new))
            .getArray();
    List<float[]> weightSets = new ArrayList<>();
    for (int offset = 0; offset < implied.length; offset += uniqueVariances.length) {
      float[] weights = new float[uniqueVariances.length];
      for (int j = 0; j < weights.length; j++) {
        weights[j] = implied[offset + j] / (float) uniqueVariances[j];
      }
      weightSets.add(weights);
    }
    return weightSets;
  }
}
