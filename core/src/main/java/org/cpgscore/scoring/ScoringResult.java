package org.cpgscore.scoring;

import org.cpgscore.data.Weights;

/**
 * The scores of one weight set, and the extent to which the matrix covers its probes.
 *
 * @param scores one per sample; NaN for a sample whose coverage is below the minimum
 * @param absentProbeCount the number of weighted probes that the matrix does not contain
 * @param presentWeightFraction the fraction of the {@link CoverageMeasure} on probes in the matrix
 * @param missingCounts for each sample, the number of those probes that are NA
 * @param coverage for each sample, the fraction of the {@link CoverageMeasure} that has observed
 *     values
 */
public record ScoringResult(
    Weights weights,
    double[] scores,
    int absentProbeCount,
    double presentWeightFraction,
    int[] missingCounts,
    double[] coverage) {}
