package org.cpgscore.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The samples in which a score is evaluated.
 *
 * @param name identifies the subset; unique within an evaluation
 * @param completeCaseIndices ascending indices of the outcome's complete cases
 */
public record SampleSubset(String name, Kind kind, int[] completeCaseIndices) {
  /** The name of the subset of all complete cases. */
  public static final String ALL = "all";

  /** The name of the subset of all complete cases, with scores standardised within each group. */
  public static final String STANDARDISED = "all_standardised";

  /** The three analyses of a multi-ancestry cohort in Chen et al. 2023. */
  public enum Kind {
    GROUP,
    POOLED,
    STANDARDISED
  }

  /**
   * Returns one subset per group of {@code outcome}, then the pooled subset and, if there are
   * groups, the standardised subset.
   */
  public static List<SampleSubset> createSubsets(Outcome outcome) {
    List<SampleSubset> subsets = new ArrayList<>();
    int[] allIndices = Indices.range(outcome.getSampleCount());
    outcome.getGroup().ifPresent(group -> subsets.addAll(createGroupSubsets(group)));
    subsets.add(new SampleSubset(ALL, Kind.POOLED, allIndices));
    if (outcome.getGroup().isPresent()) {
      subsets.add(new SampleSubset(STANDARDISED, Kind.STANDARDISED, allIndices));
    }
    return subsets;
  }

  private static List<SampleSubset> createGroupSubsets(CategoricalVariable group) {
    int[][] indicesByLevel = group.getSampleIndicesByLevel();
    List<SampleSubset> subsets = new ArrayList<>();
    for (int level = 0; level < indicesByLevel.length; level++) {
      String name = group.levels().get(level);
      boolean isReserved = name.equals(ALL) || name.equals(STANDARDISED);
      subsets.add(
          new SampleSubset(
              isReserved ? group.name() + "=" + name : name, Kind.GROUP, indicesByLevel[level]));
    }
    return subsets;
  }

  public int getSampleCount() {
    return completeCaseIndices.length;
  }

  /**
   * Returns this subset's elements of {@code cohortScores}, which has one per sample of the cohort.
   * In the standardised subset, the non-missing values are standardised within each group.
   */
  public double[] extractValues(double[] cohortScores, Outcome outcome) {
    double[] values =
        Indices.gather(
            cohortScores, Indices.gather(outcome.getSampleIndices(), completeCaseIndices));
    if (kind == Kind.STANDARDISED) {
      for (int[] members : outcome.getGroup().orElseThrow().getSampleIndicesByLevel()) {
        int[] scoredIndices =
            Arrays.stream(members).filter(i -> !Double.isNaN(values[i])).toArray();
        Indices.scatter(
            Statistics.standardise(Indices.gather(values, scoredIndices)), scoredIndices, values);
      }
    }
    return values;
  }

  /**
   * Returns the squared correlation of {@code cohortScores} with {@code outcome} in this subset: 0
   * if the correlation is negative, and NaN if it cannot be estimated.
   */
  public double computeR2(double[] cohortScores, Outcome outcome) {
    ScoreOutcomePairs pairs = ScoreOutcomePairs.selectPairs(cohortScores, this, outcome);
    return pairs.findExclusionReason().isPresent()
        ? Double.NaN
        : ScoreOutcomePairs.toR2(pairs.computeCorrelation());
  }
}
