package org.cpgscore.scoring;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.linalg.VectorKernels;

/** Per-sample totals over a range of the probes of one weight set. */
final class PartialSums implements Serializable {
  private static final long serialVersionUID = 1L;

  final double[] weightedSums;

  /** For each sample, the part of the {@link CoverageMeasure} that is on its NA cells. */
  final double[] missingContributions;

  final int[] missingCounts;

  /** Indices of the weights whose probe is NA in every sample and has no imputation value. */
  final List<Integer> omittedIndices = new ArrayList<>();

  /** The number of NA cells that were imputed with the cohort's mean. */
  long cohortImputedCount;

  PartialSums(int sampleCount) {
    weightedSums = new double[sampleCount];
    missingContributions = new double[sampleCount];
    missingCounts = new int[sampleCount];
  }

  void addAll(PartialSums other) {
    VectorKernels.addScaled(1, other.weightedSums, weightedSums);
    VectorKernels.addScaled(1, other.missingContributions, missingContributions);
    Arrays.setAll(missingCounts, sample -> missingCounts[sample] + other.missingCounts[sample]);
    omittedIndices.addAll(other.omittedIndices);
    cohortImputedCount += other.cohortImputedCount;
  }
}
