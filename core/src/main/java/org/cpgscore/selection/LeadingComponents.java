package org.cpgscore.selection;

import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;

/**
 * The leading principal components of the target, and the correlation with the trait that the EWAS
 * implies for each. Batch, cell composition and ancestry act through these components.
 *
 * @param scores for each component, in descending order of variance, a value per target sample
 * @param impliedCorrelations Λ'r / Λ'Λ for each component's loadings Λ and the EWAS's correlations
 *     r
 * @param ewasSampleSize determines the sampling error of {@code impliedCorrelations}
 */
public record LeadingComponents(
    List<double[]> scores, double[] impliedCorrelations, double ewasSampleSize) {

  private static final int MAX_COMPONENT_COUNT = 20;
  private static final int MIN_SAMPLES_PER_COMPONENT = 15;
  private static final int MIN_PROBES_PER_COMPONENT = 4;

  /** Components are genome-wide, so an evenly spaced subset of the probes identifies them. */
  private static final int MAX_PROBE_COUNT = 10_000;

  private static final int MAX_PASS_COUNT = 3;

  /** Computes the components on the probes of the primary EWAS. The trait is not used. */
  static LeadingComponents computeForStudy(AlignedStudy study, ExecutionContext context) {
    AlignedEwas ewas = study.getPrimaryEwas();
    int[] ewasRows = selectEvenlySpaced(ewas.probeIndices().length);
    Cohort cohort = study.target().selectProbes(Indices.gather(ewas.probeIndices(), ewasRows));
    List<double[]> vectors = computeVectors(cohort, context);
    double[] r = Indices.gather(ewas.r(), ewasRows);
    double[] implied = new double[vectors.size()];
    if (!vectors.isEmpty()) {
      FloatMatrix products = FloatMatrix.zeros(vectors.size(), ewasRows.length);
      CohortProjection.projectOntoProbes(
          vectors.toArray(double[][]::new), cohort, products, context.executor());
      for (int k = 0; k < implied.length; k++) {
        double[] loadings = products.copyRow(k);
        VectorKernels.scale(loadings, 1 / Math.sqrt(cohort.getSampleCount() - 1));
        implied[k] = VectorKernels.dot(loadings, r) / VectorKernels.dot(loadings, loadings);
      }
    }
    return new LeadingComponents(vectors, implied, ewas.getMedianSampleSize());
  }

  /** Returns the leading components of {@code cohort}, each with a value per sample. */
  public static List<double[]> computeScores(Cohort cohort, ExecutionContext context) {
    return computeVectors(cohort.selectProbes(selectEvenlySpaced(cohort.getProbeCount())), context);
  }

  private static List<double[]> computeVectors(Cohort cohort, ExecutionContext context) {
    int count =
        Math.min(
            MAX_COMPONENT_COUNT,
            Math.min(
                cohort.getSampleCount() / MIN_SAMPLES_PER_COMPONENT,
                cohort.getProbeCount() / MIN_PROBES_PER_COMPONENT));
    if (count == 0) {
      return List.of();
    }
    PrincipalComponents.Options options =
        new PrincipalComponents.Options(count, true, MAX_PASS_COUNT);
    return List.of(
        PrincipalComponents.computeComponents(cohort, options, context.withSilentLog()).vectors());
  }

  private static int[] selectEvenlySpaced(int probeCount) {
    int subsetSize = Math.min(probeCount, MAX_PROBE_COUNT);
    return IntStream.range(0, subsetSize)
        .map(i -> (int) ((long) i * probeCount / subsetSize))
        .toArray();
  }
}
