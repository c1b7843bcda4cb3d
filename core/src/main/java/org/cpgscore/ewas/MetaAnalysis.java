package org.cpgscore.ewas;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.numbers.gamma.RegularizedGamma;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;

/**
 * The per-probe meta-analysis of several studies. Each array has one element per probe.
 *
 * @param stats the combined statistics; a probe's sample size is the sum over the studies that
 *     report it
 * @param studyCounts the number of studies that report the probe
 * @param q Cochran's heterogeneity statistic
 * @param tau2 the between-study variance of the true effects (DerSimonian and Laird 1986)
 */
public record MetaAnalysis(SummaryStatistics stats, int[] studyCounts, double[] q, double[] tau2) {
  /** The weighting of the studies. */
  public enum Model {
    /** Inverse-variance weights. */
    FIXED,
    /** Weights that are the inverse of the sum of the within-study and between-study variances. */
    RANDOM,
    /**
     * Z-scores weighted by √N (Stouffer's method), which requires neither effect sizes nor a common
     * unit.
     */
    Z
  }

  /** Combines the probes that are reported by at least {@code minStudyCount} of {@code studies}. */
  public static MetaAnalysis combineStudies(
      List<SummaryStatistics> studies, Model model, int minStudyCount) {
    List<String> allProbeIds =
        studies.stream().flatMap(s -> s.probeIds().stream()).distinct().toList();
    List<StudyEstimates> estimates =
        studies.stream().map(s -> StudyEstimates.alignStudy(s, allProbeIds, model)).toList();
    int[] counts = new int[allProbeIds.size()];
    Arrays.setAll(
        counts, i -> (int) estimates.stream().filter(study -> study.hasEstimate(i)).count());
    int[] retainedIndices = Indices.filter(counts.length, i -> counts[i] >= minStudyCount);
    List<String> probeIds = Indices.gather(allProbeIds, retainedIndices);
    int probeCount = retainedIndices.length;
    SummaryStatistics stats =
        new SummaryStatistics(
            "the meta-analysis",
            probeIds,
            new double[probeCount],
            new double[probeCount],
            new double[probeCount],
            new double[probeCount],
            new double[probeCount],
            selectPositions(studies, probeIds),
            Map.of());
    MetaAnalysis result =
        new MetaAnalysis(
            stats,
            Indices.gather(counts, retainedIndices),
            new double[probeCount],
            new double[probeCount]);
    for (int i = 0; i < probeCount; i++) {
      int probeIndex = retainedIndices[i];
      result.combineProbe(
          i, probeIndex, estimates.stream().filter(s -> s.hasEstimate(probeIndex)).toList(), model);
    }
    return result;
  }

  /**
   * Returns the positions from the study that locates the most of {@code probeIds}. Positions are
   * not merged, because the studies may use different genome builds.
   */
  private static Optional<ProbePositions> selectPositions(
      List<SummaryStatistics> studies, List<String> probeIds) {
    return studies.stream()
        .flatMap(s ->
            s
                .positions()
                .map(positions -> new Manifest(s.probeIds(), positions).lookUpPositions(probeIds))
                .stream())
        .max(Comparator.comparingInt(ProbePositions::countPositionedProbes));
  }

  /**
   * One study's estimates, aligned to the union of all probes; {@code effect} is NaN for a probe
   * that the study does not report.
   */
  private record StudyEstimates(double[] effect, double[] variance, double[] n) {
    static StudyEstimates alignStudy(
        SummaryStatistics study, List<String> allProbeIds, Model model) {
      int[] rows = ProbeIds.matchIds(allProbeIds, study.probeIds());
      StudyEstimates aligned =
          new StudyEstimates(
              new double[rows.length], new double[rows.length], new double[rows.length]);
      for (int i = 0; i < rows.length; i++) {
        int row = rows[i];
        if (row < 0) {
          aligned.effect[i] = Double.NaN;
          continue;
        }
        aligned.n[i] = study.n()[row];
        if (model == Model.Z) {
          // Stouffer's sum is the fixed-effects mean of z / √N, whose variance is 1 / N.
          aligned.effect[i] =
              Math.signum(study.z()[row])
                  * NormalTails.computeZ(study.logP()[row])
                  / Math.sqrt(aligned.n[i]);
          aligned.variance[i] = 1 / aligned.n[i];
        } else {
          aligned.effect[i] = study.effect()[row];
          aligned.variance[i] = study.se()[row] * study.se()[row];
        }
      }
      return aligned;
    }

    boolean hasEstimate(int probeIndex) {
      return Double.isFinite(effect[probeIndex] + variance[probeIndex]) && variance[probeIndex] > 0;
    }
  }

  /** An inverse-variance weighted mean and the sum of its weights. */
  private record WeightedMean(double value, double totalWeight) {
    static WeightedMean computeMean(
        List<StudyEstimates> studies, int probeIndex, double betweenVariance) {
      double sum = 0;
      double totalWeight = 0;
      for (StudyEstimates study : studies) {
        double weight = 1 / (study.variance[probeIndex] + betweenVariance);
        sum += weight * study.effect[probeIndex];
        totalWeight += weight;
      }
      return new WeightedMean(sum / totalWeight, totalWeight);
    }
  }

  private void combineProbe(int i, int probeIndex, List<StudyEstimates> studies, Model model) {
    WeightedMean fixed = WeightedMean.computeMean(studies, probeIndex, 0);
    double sumOfSquaredWeights = 0;
    for (StudyEstimates study : studies) {
      double weight = 1 / study.variance[probeIndex];
      q[i] += weight * Math.pow(study.effect[probeIndex] - fixed.value, 2);
      sumOfSquaredWeights += weight * weight;
      stats.n()[i] += study.n[probeIndex];
    }
    int degreesOfFreedom = studies.size() - 1;
    double betweenVariance =
        degreesOfFreedom > 0 && q[i] > degreesOfFreedom
            ? (q[i] - degreesOfFreedom)
                / (fixed.totalWeight - sumOfSquaredWeights / fixed.totalWeight)
            : 0;
    WeightedMean mean =
        model == Model.RANDOM
            ? WeightedMean.computeMean(studies, probeIndex, betweenVariance)
            : fixed;
    boolean hasEffectSize = model != Model.Z;
    q[i] = degreesOfFreedom > 0 ? q[i] : Double.NaN;
    tau2[i] = hasEffectSize && degreesOfFreedom > 0 ? betweenVariance : Double.NaN;
    stats.effect()[i] = hasEffectSize ? mean.value : Double.NaN;
    stats.se()[i] = hasEffectSize ? 1 / Math.sqrt(mean.totalWeight) : Double.NaN;
    stats.z()[i] = mean.value * Math.sqrt(mean.totalWeight);
    stats.logP()[i] = NormalTails.computeLogP(stats.z()[i]);
  }

  /**
   * Returns I², the percentage of the between-study variation at {@code probeIndex} that exceeds
   * sampling error; NaN for a single study.
   */
  public double computeI2(int probeIndex) {
    return q[probeIndex] == 0
        ? 0
        : 100 * Math.max(0, 1 - (studyCounts[probeIndex] - 1) / q[probeIndex]);
  }

  /** Returns the p-value of Cochran's Q at {@code probeIndex}; NaN for a single study. */
  public double computeHeterogeneityP(int probeIndex) {
    return RegularizedGamma.Q.value((studyCounts[probeIndex] - 1) / 2.0, q[probeIndex] / 2);
  }
}
