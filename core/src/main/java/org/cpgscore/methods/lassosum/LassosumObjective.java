package org.cpgscore.methods.lassosum;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.elasticnet.CoordinateDescent;
import org.cpgscore.elasticnet.PenalizedObjective;
import org.cpgscore.elasticnet.RowBufferPool;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.stats.Indices;

/**
 * The lassosum objective (Mak et al. 2017) with genome-wide correlations: β'((1 − s) ZZ'/n + s I)β
 * − 2 r'β + 2λ Σ|β|, where Z contains the standardised probes, centred in the n selected samples.
 *
 * @param sampleIndices the samples of {@code cohort} from which the correlations are estimated
 * @param correlations r, each probe's marginal correlation with the trait
 * @param shrinkage s, the weight of the identity matrix
 */
record LassosumObjective(
    Cohort cohort, int[] sampleIndices, double[] correlations, double shrinkage)
    implements PenalizedObjective {
  /** An update that lowers the objective by less than this fraction of λ² is negligible. */
  private static final double TOLERANCE = 1e-4;

  @Override
  public double[] minimise(
      int[] probeIndices, double[] beta, double lambda, RowBufferPool bufferPool) {
    double[] weights = new double[sampleIndices.length];
    Arrays.fill(weights, (1 - shrinkage) / sampleIndices.length);

    double[] residuals =
        new CoordinateDescent(
                cohort,
                probeIndices,
                sampleIndices,
                weights,
                List.of(OrthonormalBasis.createInterceptColumn(sampleIndices.length)),
                bufferPool)
            .minimise(
                new double[sampleIndices.length],
                new CoordinateDescent.Penalty(
                    Indices.gather(correlations, probeIndices), lambda, shrinkage),
                beta,
                TOLERANCE * lambda * lambda);
    double[] weightedResiduals = new double[cohort.getSampleCount()];
    for (int i = 0; i < sampleIndices.length; i++) {
      weightedResiduals[sampleIndices[i]] = weights[i] * residuals[i];
    }
    return weightedResiduals;
  }

  /**
   * A probe whose gradient exceeds λ by less than this fraction would get a negligible weight,
   * which does not justify another pass over the matrix.
   */
  @Override
  public double getKktTolerance() {
    return 0.15;
  }

  @Override
  public double getLinearTerm(int probeIndex) {
    return correlations[probeIndex];
  }
}
