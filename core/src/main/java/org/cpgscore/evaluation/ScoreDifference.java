package org.cpgscore.evaluation;

/**
 * The paired difference in R² between two scores, in the samples of {@code subset} that have both.
 *
 * @param r2 the R² of the score named {@code first} minus that of the score named {@code second}
 * @param incrementalR2 the same difference in incremental R²; NaN without covariates or a group
 */
public record ScoreDifference(
    String firstName,
    String secondName,
    SampleSubset subset,
    Estimate r2,
    Estimate incrementalR2) {}
