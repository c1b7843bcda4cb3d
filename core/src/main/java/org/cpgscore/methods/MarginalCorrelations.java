package org.cpgscore.methods;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.stats.Statistics;

/**
 * One estimate of each probe's correlation with the trait.
 *
 * @param labelSuffix appended to the labels of the candidates that are fitted to {@code r}
 */
public record MarginalCorrelations(double[] r, String labelSuffix) {

  private static final double MAX_CORRELATION = 0.95;

  /**
   * Returns the estimate from z and, if the effects are methylation differences on the target's
   * scale, a second from effect / SD. The second is more accurate in two common cases: in a
   * meta-analysis, heterogeneity deflates the z of the strongest probes; and in an adjusted EWAS, z
   * is relative to a probe's residual variance.
   */
  public static List<MarginalCorrelations> computeEstimates(MethodInputs inputs) {
    AlignedEwas ewas = inputs.getEwas();
    MarginalCorrelations fromZ = new MarginalCorrelations(ewas.r(), "");
    if (!ewas.hasMethylationDifferences()) {
      return List.of(fromZ);
    }
    double[] targetSd = inputs.study().target().sd();
    double[] r = new double[targetSd.length];
    Arrays.setAll(r, j -> ewas.stats().effect()[j] / targetSd[j]);
    double multiplier = computeMedianMagnitude(fromZ.r) / computeMedianMagnitude(r);
    Arrays.setAll(
        r,
        j ->
            Double.isFinite(multiplier * r[j])
                ? Math.clamp(multiplier * r[j], -MAX_CORRELATION, MAX_CORRELATION)
                : fromZ.r[j]);
    return List.of(fromZ, new MarginalCorrelations(r, ", from effects"));
  }

  private static double computeMedianMagnitude(double[] values) {
    return Statistics.median(
        Arrays.stream(values).filter(Double::isFinite).map(Math::abs).toArray());
  }
}
