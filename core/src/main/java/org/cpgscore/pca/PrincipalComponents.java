package org.cpgscore.pca;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.linalg.EigenDecomposition;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;

/**
 * The leading principal components of a cohort's samples, in descending order of variance.
 * Components beyond the rank of the data are omitted, so there may be fewer than requested.
 *
 * @param variances the variance of each component
 * @param vectors for each component, a unit vector over samples whose entry of largest magnitude is
 *     positive
 * @param totalVariance the sum of the variances of all probes in the whole cohort
 */
public record PrincipalComponents(double[] variances, double[][] vectors, double totalVariance) {
  /** Up to this sample count, decomposing the Gram matrix of the samples is fastest, and exact. */
  private static final int MAX_EXACT_SAMPLE_COUNT = 2500;

  /**
   * In single precision, a smaller fraction of the first component's variance is indistinguishable
   * from 0.
   */
  private static final double MIN_RELATIVE_VARIANCE = 1e-6;

  /**
   * The settings of the analysis.
   *
   * @param count the number of components requested
   * @param standardised whether probes are scaled to SD 1 after centring
   * @param maxPasses the maximum number of passes over the matrix by the iterative solver, which is
   *     used for large cohorts
   */
  public record Options(int count, boolean standardised, int maxPasses) {
    private static final int DEFAULT_MAX_PASSES = 40;

    /** Returns options with enough passes to converge to full precision. */
    public static Options of(int count, boolean standardised) {
      return new Options(count, standardised, DEFAULT_MAX_PASSES);
    }
  }

  /** Returns the components of all samples of {@code cohort}. */
  public static PrincipalComponents computeComponents(
      Cohort cohort, Options options, ExecutionContext context) {
    return computeComponents(
            cohort, List.of(Indices.range(cohort.getSampleCount())), options, context)
        .getFirst();
  }

  /**
   * Returns the components of each of {@code subsets} of samples, centred on the means of that
   * subset. All subsets use the same passes over the matrix. Each vector has an entry for every
   * sample of {@code cohort}, which is 0 outside the subset.
   */
  public static List<PrincipalComponents> computeComponents(
      Cohort cohort, List<int[]> subsets, Options options, ExecutionContext context) {
    SampleGramOperator operator = new SampleGramOperator(cohort, options.standardised, context);
    List<EigenDecomposition> decompositions;
    if (usesExactSolver(cohort.getSampleCount())) {
      double[][] gram = operator.computeGram();
      decompositions =
          context
              .executor()
              .map(subsets.size(), s -> decomposeGram(gram, subsets.get(s), options.count));
    } else {
      decompositions = BlockKrylovSolver.computeEigenpairs(operator, subsets, options);
    }
    double totalVariance =
        Arrays.stream(cohort.sd())
            .map(sd -> options.standardised ? Math.signum(sd) : sd * sd)
            .sum();
    return Arrays.stream(Indices.range(subsets.size()))
        .mapToObj(
            s -> createComponents(decompositions.get(s), subsets.get(s).length, totalVariance))
        .toList();
  }

  /**
   * Returns whether {@code sampleCount} samples are decomposed exactly in one pass, regardless of
   * {@link Options#maxPasses}.
   */
  public static boolean usesExactSolver(int sampleCount) {
    return sampleCount <= MAX_EXACT_SAMPLE_COUNT;
  }

  public int getComponentCount() {
    return variances.length;
  }

  /**
   * Returns each sample's score on {@code component}, as R's {@code prcomp} does. Valid only for
   * components of the whole cohort.
   */
  public double[] computeScores(int component) {
    double[] scores = vectors[component].clone();
    VectorKernels.scale(scores, Math.sqrt(variances[component] * (scores.length - 1)));
    return scores;
  }

  private static EigenDecomposition decomposeGram(double[][] gram, int[] sampleIndices, int count) {
    int n = sampleIndices.length;
    double[][] block =
        Arrays.stream(sampleIndices)
            .mapToObj(p -> Indices.gather(gram[p], sampleIndices))
            .toArray(double[][]::new);
    double[] rowMeans =
        Arrays.stream(block).mapToDouble(row -> Arrays.stream(row).sum() / n).toArray();
    double grandMean = Arrays.stream(rowMeans).sum() / n;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        block[i][j] += grandMean - rowMeans[i] - rowMeans[j];
      }
    }
    EigenDecomposition eigen = EigenDecomposition.computeLeading(block, Math.clamp(count, 1, n));
    for (int k = 0; k < eigen.vectors().length; k++) {
      double[] cohortVector = new double[gram.length];
      Indices.scatter(eigen.vectors()[k], sampleIndices, cohortVector);
      eigen.vectors()[k] = cohortVector;
    }
    return eigen;
  }

  private static PrincipalComponents createComponents(
      EigenDecomposition eigen, int sampleCount, double totalVariance) {
    double[] values = eigen.values();
    int count =
        Indices.filter(
                values.length, k -> values[k] > Math.max(0, MIN_RELATIVE_VARIANCE * values[0]))
            .length;
    double[][] vectors = Arrays.copyOf(eigen.vectors(), count);
    for (double[] vector : vectors) {
      double largest = Arrays.stream(vector).reduce(0, (a, b) -> Math.abs(b) > Math.abs(a) ? b : a);
      VectorKernels.scale(vector, Math.signum(largest));
    }
    return new PrincipalComponents(
        Arrays.stream(values, 0, count).map(v -> v / (sampleCount - 1)).toArray(),
        vectors,
        totalVariance);
  }
}
