package org.cpgscore.pca;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.linalg.EigenDecomposition;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Computes the leading eigenpairs of Z'Z for one subset of samples by block Krylov iteration (Musco
 * and Musco 2015), without forming that matrix.
 */
final class BlockKrylovSolver {
  /** The number of extra vectors per block, which accelerate convergence of the last eigenpairs. */
  private static final int OVERSAMPLING = 12;

  /** The residual norm relative to the eigenvalue; close to the limit of single precision. */
  private static final double TOLERANCE = 2e-5;

  private final int[] sampleIndices;
  private final int componentCount;
  private final OrthonormalBasis basis = OrthonormalBasis.orthonormaliseColumns(List.of());
  private final List<double[]> images = new ArrayList<>();
  private final List<double[]> projectedRows = new ArrayList<>();
  private EigenDecomposition eigen = new EigenDecomposition(new double[0], new double[0][]);
  private List<double[]> pendingVectors;

  private BlockKrylovSolver(int[] sampleIndices, int cohortSize, int componentCount) {
    this.sampleIndices = sampleIndices;
    this.componentCount = componentCount;
    SplittableRandom random = RandomStreams.createStream(0, "components", 0);
    double[][] startVectors = new double[componentCount + OVERSAMPLING][cohortSize];
    for (double[] vector : startVectors) {
      Arrays.setAll(vector, _ -> random.nextGaussian());
    }
    pendingVectors =
        basis.addColumns(Arrays.stream(startVectors).map(this::centreWithinSubset).toList());
  }

  /**
   * Returns the eigenpairs for each of {@code subsets}. Each pass over the matrix advances all
   * subsets that have not converged.
   */
  static List<EigenDecomposition> computeEigenpairs(
      SampleGramOperator operator, List<int[]> subsets, PrincipalComponents.Options options) {
    ParallelExecutor executor = operator.context().executor();
    int cohortSize = operator.cohort().getSampleCount();
    List<BlockKrylovSolver> solvers =
        executor.map(
            subsets.size(),
            s -> new BlockKrylovSolver(subsets.get(s), cohortSize, options.count()));
    for (int pass = 0; pass < options.maxPasses(); pass++) {
      double[][] vectors =
          solvers.stream()
              .flatMap(solver -> solver.pendingVectors.stream())
              .toArray(double[][]::new);
      if (vectors.length == 0) {
        break;
      }
      List<double[]> images = Arrays.asList(operator.multiplyVectors(vectors));
      int[] endOffsets =
          solvers.stream().mapToInt(solver -> solver.pendingVectors.size()).toArray();
      Arrays.parallelPrefix(endOffsets, Integer::sum);
      boolean isLastPass = pass + 1 == options.maxPasses();
      executor.forEach(
          solvers.size(),
          s ->
              solvers
                  .get(s)
                  .extendSubspace(
                      images.subList(s == 0 ? 0 : endOffsets[s - 1], endOffsets[s]), isLastPass));
    }
    return solvers.stream().map(solver -> solver.eigen).toList();
  }

  private void extendSubspace(List<double[]> products, boolean isLastPass) {
    if (products.isEmpty()) {
      return;
    }
    List<double[]> newImages = products.stream().map(this::centreWithinSubset).toList();
    images.addAll(newImages);
    newImages.forEach(image -> projectedRows.add(basis.computeCoordinates(image)));
    EigenDecomposition projectedEigen =
        EigenDecomposition.computeLeading(
            projectedRows.toArray(double[][]::new), Math.min(componentCount, images.size()));
    double[][] vectors = new double[projectedEigen.values().length][];
    boolean converged = true;
    for (int k = vectors.length - 1; k >= 0; k--) {
      vectors[k] = computeLinearCombination(basis.getVectors(), projectedEigen.vectors()[k]);
      if (converged) {
        double[] residual = computeLinearCombination(images, projectedEigen.vectors()[k]);
        VectorKernels.addScaled(-projectedEigen.values()[k], vectors[k], residual);
        double scale = Math.max(projectedEigen.values()[k], 0.02 * projectedEigen.values()[0]);
        converged = Math.sqrt(VectorKernels.dot(residual, residual)) <= TOLERANCE * scale;
      }
    }
    eigen = new EigenDecomposition(projectedEigen.values(), vectors);
    pendingVectors = converged || isLastPass ? List.of() : basis.addColumns(newImages);
  }

  private static double[] computeLinearCombination(List<double[]> vectors, double[] coefficients) {
    double[] sum = new double[vectors.getFirst().length];
    for (int i = 0; i < coefficients.length; i++) {
      VectorKernels.addScaled(coefficients[i], vectors.get(i), sum);
    }
    return sum;
  }

  /** Returns {@code vector} centred over {@code sampleIndices}, with 0 for all other samples. */
  private double[] centreWithinSubset(double[] vector) {
    double mean = Statistics.mean(Indices.gather(vector, sampleIndices));
    double[] centred = new double[vector.length];
    for (int sampleIndex : sampleIndices) {
      centred[sampleIndex] = vector[sampleIndex] - mean;
    }
    return centred;
  }
}
