package org.cpgscore.preprocess;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.linalg.NnlsSolver;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.regression.RowRegression;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Cell-type fractions per sample, estimated from the reference beta values of purified cell types.
 *
 * @param types the names of the cell types
 * @param fractions for each sample, one fraction per cell type; NaN if the sample has too few
 *     non-missing values
 * @param fitCorrelations for each sample, the correlation between its observed and fitted beta
 *     values
 */
public record CellFractions(List<String> types, double[][] fractions, double[] fitCorrelations) {
  private static final int MAX_HUBER_ITERATIONS = 50;

  /** The deconvolution algorithm. */
  public enum Method {
    /** Robust partial correlations (Teschendorff et al. 2017). */
    RPC,
    /** Constrained projection (Houseman et al. 2012). */
    CP
  }

  /** Returns the minimum number of probes required to estimate {@code cellTypeCount} fractions. */
  public static int getMinProbeCount(int cellTypeCount) {
    return 2 * (cellTypeCount + 1);
  }

  /**
   * Estimates the fractions for each sample of {@code betas}.
   *
   * @param reference the same probes as {@code betas}, with one column per cell type and no missing
   *     values
   */
  public static CellFractions estimateFractions(
      MethylationMatrix betas,
      MethylationMatrix reference,
      Method method,
      ParallelExecutor executor) {
    float[][] samples = readColumns(betas);
    List<NumericVariable> types = new ArrayList<>();
    for (float[] column : readColumns(reference)) {
      double[] values = IntStream.range(0, column.length).mapToDouble(i -> column[i]).toArray();
      types.add(new NumericVariable(reference.sampleIds().get(types.size()), values));
    }
    DesignMatrix design = DesignMatrix.createWithIntercept(types, betas.getProbeCount());
    CellFractions result =
        new CellFractions(
            reference.sampleIds(), new double[samples.length][], new double[samples.length]);
    executor.forEachBlock(
        samples.length,
        1,
        () -> {
          RowRegression regression = new RowRegression(design);
          return (sampleIndex, _) -> {
            float[] values = samples[sampleIndex];
            int[] observedIndices = Indices.filter(values.length, i -> !Float.isNaN(values[i]));
            double[] y = Arrays.stream(observedIndices).mapToDouble(i -> values[i]).toArray();
            List<double[]> profiles =
                types.stream().map(t -> Indices.gather(t.values(), observedIndices)).toList();
            double[] mixture =
                method == Method.RPC
                    ? fitRobustPartialCorrelations(regression, values)
                    : fitConstrainedProjection(profiles, y);
            if (observedIndices.length < getMinProbeCount(types.size())) {
              Arrays.fill(mixture, Double.NaN);
            }
            double[] fitted = new double[observedIndices.length];
            for (int t = 0; t < mixture.length; t++) {
              VectorKernels.addScaled(mixture[t], profiles.get(t), fitted);
            }
            result.fractions[sampleIndex] = mixture;
            result.fitCorrelations[sampleIndex] =
                Double.isNaN(mixture[0]) ? Double.NaN : Statistics.correlation(y, fitted);
          };
        });
    return result;
  }

  /** Returns one variable per cell type, with the fraction in each sample. */
  public List<NumericVariable> toVariablesByCellType() {
    return IntStream.range(0, types.size())
        .mapToObj(t ->
            new NumericVariable(
                types.get(t),
                Arrays.stream(fractions).mapToDouble(mixture -> mixture[t]).toArray()))
        .toList();
  }

  private static float[][] readColumns(MethylationMatrix matrix) {
    float[][] columns = new float[matrix.getSampleCount()][matrix.getProbeCount()];
    for (int probe = 0; probe < matrix.getProbeCount(); probe++) {
      float[] row = matrix.copyRow(probe);
      for (int s = 0; s < row.length; s++) {
        columns[s][probe] = row[s];
      }
    }
    return columns;
  }

  private static double[] fitRobustPartialCorrelations(RowRegression regression, float[] values) {
    regression.fitRow(values, 0);
    regression.refitWithHuberWeights(MAX_HUBER_ITERATIONS);
    double[] mixture =
        Arrays.stream(regression.getCoefficients()).skip(1).map(c -> Math.max(0, c)).toArray();
    VectorKernels.scale(mixture, 1 / Arrays.stream(mixture).sum());
    return mixture;
  }

  /**
   * Returns the least-squares coefficients w of {@code y} on {@code profiles}, subject to w ≥ 0 and
   * Σw ≤ 1.
   */
  private static double[] fitConstrainedProjection(List<double[]> profiles, double[] y) {
    double[] unbounded = solveNonNegative(profiles, y);
    if (Arrays.stream(unbounded).sum() <= 1) {
      return unbounded;
    }
    // The constraint is active, so Σw = 1 and Aw − y = (A − y1')w, which is homogeneous in w. With
    // an extra row of ones fitted to 1, the optimal w ≥ 0 is a multiple of the optimum with Σw = 1.
    List<double[]> differences = new ArrayList<>();
    for (double[] column : profiles) {
      double[] difference = Arrays.copyOf(column, y.length + 1);
      Arrays.setAll(difference, i -> i < y.length ? column[i] - y[i] : 1);
      differences.add(difference);
    }
    double[] target = new double[y.length + 1];
    target[y.length] = 1;
    double[] bounded = solveNonNegative(differences, target);
    VectorKernels.scale(bounded, 1 / Arrays.stream(bounded).sum());
    return bounded;
  }

  private static double[] solveNonNegative(List<double[]> columns, double[] y) {
    List<double[]> gram =
        columns.stream().map(column -> computeDotProducts(columns, column)).toList();
    return NnlsSolver.solve(gram::get, 0, computeDotProducts(columns, y));
  }

  private static double[] computeDotProducts(List<double[]> columns, double[] values) {
    return columns.stream().mapToDouble(column -> VectorKernels.dot(column, values)).toArray();
  }
}
