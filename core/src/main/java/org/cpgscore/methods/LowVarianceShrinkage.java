package org.cpgscore.methods;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CrossFitter.FoldAveragedModel;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * Shrinks the weights of probes that are nearly constant in the target only by chance. A weight is
 * a standardised coefficient divided by the target's SD. In a small cohort that SD can be a tenth
 * of the population's, and the probe would then dominate the score in new samples. The EWAS's
 * standard error reveals the population's SD.
 */
final class LowVarianceShrinkage {

  /** A target SD within this factor of the one that the EWAS implies is not shrunk. */
  private static final double SD_TOLERANCE = 1.5;

  /**
   * Nor is one above this multiple of the median SD, because heterogeneity in a meta-analysis
   * inflates the standard errors of its strongest, most variable probes.
   */
  private static final double MAX_RELATIVE_SD = 1.25;

  private LowVarianceShrinkage() {}

  /** Returns a multiplier from 0 to 1 for the weight of each probe. */
  static double[] computeMultipliers(SummaryStatistics stats, double[] targetSd) {
    double[] unscaledSd = new double[targetSd.length];
    Arrays.setAll(unscaledSd, j -> stats.se()[j] * Math.sqrt(stats.n()[j]));
    double scale =
        Statistics.median(
            IntStream.range(0, targetSd.length)
                .mapToDouble(j -> targetSd[j] / unscaledSd[j])
                .filter(Double::isFinite)
                .toArray());
    double maxFloor = MAX_RELATIVE_SD * Statistics.median(targetSd);
    double[] multipliers = new double[targetSd.length];
    Arrays.setAll(
        multipliers,
        j -> {
          double floor = Math.min(scale * unscaledSd[j] / SD_TOLERANCE, maxFloor);
          return targetSd[j] < floor ? Math.pow(targetSd[j] / floor, 2) : 1;
        });
    return multipliers;
  }

  /** Shrinks the weights of {@code models} in place, and updates their scores to match. */
  static void shrinkModels(
      List<FoldAveragedModel> models, AlignedStudy study, ParallelExecutor executor) {
    AlignedEwas ewas = study.getPrimaryEwas();
    if (!ewas.hasMethylationDifferences()) {
      return;
    }
    double[] multipliers = computeMultipliers(ewas.stats(), study.target().sd());
    int[] shrunkProbes = Indices.filter(multipliers.length, j -> multipliers[j] < 1);
    if (shrunkProbes.length == 0 || models.isEmpty()) {
      return;
    }
    int[] shrunkIndexOfProbe = new int[multipliers.length];
    Arrays.fill(shrunkIndexOfProbe, -1);
    for (int i = 0; i < shrunkProbes.length; i++) {
      shrunkIndexOfProbe[shrunkProbes[i]] = i;
    }

    List<float[]> changes =
        executor.map(
            models.size(),
            k -> {
              FoldAveragedModel model = models.get(k);
              float[] change = new float[shrunkProbes.length];
              for (int j = 0; j < model.weights().length; j++) {
                int probe = model.probeIndices()[j];
                if (shrunkIndexOfProbe[probe] >= 0) {
                  float shrunk = (float) (model.weights()[j] * multipliers[probe]);
                  change[shrunkIndexOfProbe[probe]] = shrunk - model.weights()[j];
                  model.weights()[j] = shrunk;
                }
              }
              return change;
            });
    List<double[]> scoreChanges =
        CohortProjection.computeStandardisedScores(
            changes, study.target().selectProbes(shrunkProbes), executor);
    for (int k = 0; k < models.size(); k++) {
      VectorKernels.addScaled(1, scoreChanges.get(k), models.get(k).appliedScores());
      if (study.reference().isEmpty()) {
        VectorKernels.addScaled(1, scoreChanges.get(k), models.get(k).outOfFoldScores());
      }
    }
  }
}
