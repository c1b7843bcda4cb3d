package org.cpgscore.simulation.study;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.ewas.ProbeFits;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.ParallelExecutor;

/**
 * Fits many least-squares EWASs, each on a subset of one sample pool, in one pass over the matrix.
 * Each design has an orthonormal basis that is 0 outside its samples, so all sums are rows of one
 * matrix product. EWASs of the same samples use the same covariate rows.
 */
final class EwasBatch {
  private static final int PROBES_PER_BLOCK = 256;

  /**
   * In single precision, a smaller fraction of a probe's sum of squares is indistinguishable from
   * 0.
   */
  private static final double MIN_RESIDUAL_FRACTION = 1e-5;

  /**
   * The EWASs that use the same samples.
   *
   * @param sampleIndices indices into the pool
   * @param traits one trait per EWAS, each with a value for every sample of the pool
   */
  record SampleSet(int[] sampleIndices, List<double[]> traits) {}

  /**
   * The rows of one EWAS in the matrix product.
   *
   * @param interceptRow the row of the intercept, which {@code rank − 1} covariate rows follow
   * @param traitNorm the Euclidean norm of the trait after the covariates are regressed out
   */
  private record EwasLayout(
      int setIndex, int interceptRow, int rank, int traitRow, double traitNorm, int sampleCount) {}

  private final Cohort pool;
  private final List<EwasLayout> layouts = new ArrayList<>();
  private final FloatMatrix masks;
  private final FloatMatrix design;
  private final float[][] effects;
  private final float[][] variances;

  /**
   * Fits every probe, imputing missing values with the probe mean.
   *
   * @param covariates the covariates without the intercept; those that are collinear within a
   *     sample set are dropped for that set
   */
  EwasBatch(
      Cohort pool,
      List<double[]> covariates,
      List<SampleSet> sampleSets,
      ParallelExecutor executor) {
    this.pool = pool;
    int poolSize = pool.getSampleCount();
    double[][] membership = new double[sampleSets.size()][];
    List<double[]> rows = new ArrayList<>();
    for (int setIndex = 0; setIndex < sampleSets.size(); setIndex++) {
      int[] sampleIndices = sampleSets.get(setIndex).sampleIndices;
      membership[setIndex] =
          maskValues(sampleIndices, OrthonormalBasis.createInterceptColumn(poolSize));
      OrthonormalBasis basis =
          OrthonormalBasis.orthonormaliseColumns(List.of(membership[setIndex]));
      basis.addColumns(
          covariates.stream().map(values -> maskValues(sampleIndices, values)).toList());
      int interceptRow = rows.size();
      rows.addAll(basis.getVectors());
      for (double[] trait : sampleSets.get(setIndex).traits) {
        double[] residual = basis.computeResidual(maskValues(sampleIndices, trait));
        double traitNorm = Math.sqrt(VectorKernels.dot(residual, residual));
        VectorKernels.scale(residual, 1 / traitNorm);
        layouts.add(
            new EwasLayout(
                setIndex,
                interceptRow,
                basis.getRank(),
                rows.size(),
                traitNorm,
                sampleIndices.length));
        rows.add(residual);
      }
    }
    masks = FloatMatrix.copyOf(membership, poolSize).toColumnMajor();
    design = FloatMatrix.copyOf(rows.toArray(double[][]::new), poolSize).toColumnMajor();
    effects = new float[layouts.size()][pool.getProbeCount()];
    variances = new float[layouts.size()][pool.getProbeCount()];
    executor.forEachBlock(pool.getProbeCount(), PROBES_PER_BLOCK, BlockFitter::new);
  }

  private static double[] maskValues(int[] sampleIndices, double[] values) {
    double[] masked = new double[values.length];
    Arrays.stream(sampleIndices).forEach(sample -> masked[sample] = values[sample]);
    return masked;
  }

  /**
   * Copies the fits of one EWAS to {@code fits}; {@code ewasIndex} counts the traits of all sample
   * sets in order.
   */
  void copyFits(int ewasIndex, ProbeFits fits) {
    EwasLayout layout = layouts.get(ewasIndex);
    for (int probe = 0; probe < fits.getProbeCount(); probe++) {
      fits.effect()[probe] = effects[ewasIndex][probe];
      fits.variance()[probe] = variances[ewasIndex][probe];
      fits.degreesOfFreedom()[probe] =
          Float.isNaN(effects[ewasIndex][probe]) ? 0 : computeDegreesOfFreedom(layout);
    }
    Arrays.fill(fits.unscaledError(), 1 / layout.traitNorm);
    Arrays.fill(fits.sampleCounts(), layout.sampleCount);
  }

  private static int computeDegreesOfFreedom(EwasLayout layout) {
    return layout.sampleCount - layout.rank - 1;
  }

  /** Fits blocks of probes with the buffers of one thread. */
  private final class BlockFitter implements ParallelExecutor.RangeTask {
    private final float[] values = new float[PROBES_PER_BLOCK * pool.getSampleCount()];
    private final float[] products = new float[design.getRowCount() * PROBES_PER_BLOCK];
    private final float[] sumsOfSquares = new float[masks.getRowCount() * PROBES_PER_BLOCK];

    /**
     * The sum of squares of each probe after the covariates are regressed out; NaN if negligible.
     */
    private final float[] residualSumsOfSquares = new float[PROBES_PER_BLOCK];

    @Override
    public void run(int from, int to) {
      int probeCount = to - from;
      FloatMatrix block = pool.readCentredBlock(from, to, values).transpose();
      MatrixMultiplier.multiply(
          design, block, FloatMatrix.wrap(products, design.getRowCount(), probeCount));
      for (int i = 0; i < values.length; i++) {
        values[i] *= values[i];
      }
      MatrixMultiplier.multiply(
          masks, block, FloatMatrix.wrap(sumsOfSquares, masks.getRowCount(), probeCount));
      for (int ewasIndex = 0; ewasIndex < layouts.size(); ewasIndex++) {
        EwasLayout layout = layouts.get(ewasIndex);
        if (layout.traitRow == layout.interceptRow + layout.rank) {
          removeCovariates(layout, probeCount);
        }
        for (int i = 0; i < probeCount; i++) {
          float product = products[layout.traitRow * probeCount + i];
          effects[ewasIndex][from + i] =
              residualSumsOfSquares[i] > 0 ? product / (float) layout.traitNorm : Float.NaN;
          variances[ewasIndex][from + i] =
              Math.max(0, residualSumsOfSquares[i] - product * product)
                  / computeDegreesOfFreedom(layout);
        }
      }
    }

    private void removeCovariates(EwasLayout layout, int probeCount) {
      System.arraycopy(
          sumsOfSquares, layout.setIndex * probeCount, residualSumsOfSquares, 0, probeCount);
      for (int row = layout.interceptRow; row < layout.interceptRow + layout.rank; row++) {
        for (int i = 0; i < probeCount; i++) {
          residualSumsOfSquares[i] -=
              products[row * probeCount + i] * products[row * probeCount + i];
        }
      }
      for (int i = 0; i < probeCount; i++) {
        residualSumsOfSquares[i] =
            residualSumsOfSquares[i]
                    > MIN_RESIDUAL_FRACTION * sumsOfSquares[layout.setIndex * probeCount + i]
                ? residualSumsOfSquares[i]
                : Float.NaN;
      }
    }
  }
}
