package org.cpgscore.simulation.study;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.outcome.CompleteCases;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * Splits a population into training (EWAS) and test samples, independently for each replicate.
 *
 * @param trainingGroup the index of the group from which the EWAS samples are drawn
 * @param testSizes the number of test samples of each group; 0 for a group that is too small
 */
public record SampleSplitter(CategoricalVariable groups, int trainingGroup, int[] testSizes) {
  /** A group with fewer remaining samples than this is not tested. */
  public static final int MIN_TEST_SIZE = 10;

  /** The number of test samples per group in Chen et al. 2023. */
  public static final int PAPER_TEST_SIZE = 136;

  /** The minimum sample size of a simulated EWAS. */
  public static final int MIN_TRAINING_SIZE = 20;

  private static final int PAPER_TRAINING_SIZE = 762;

  /**
   * The samples of one replicate.
   *
   * @param poolPermutation a permutation of the indices into {@link #getTrainingPool}; an EWAS uses
   *     a prefix
   * @param testIndices ascending indices into the population, the same for every EWAS size
   */
  record Split(int[] poolPermutation, int[] testIndices) {
    int[] getTrainingIndices(int size) {
      return Arrays.stream(poolPermutation, 0, size).sorted().toArray();
    }
  }

  /**
   * Returns the EWAS size of Chen et al., reduced if necessary to reserve the smaller of {@link
   * #PAPER_TEST_SIZE} and a quarter of {@code groupSize} for testing.
   */
  public static int getDefaultTrainingSize(int groupSize) {
    return Math.min(PAPER_TRAINING_SIZE, groupSize - Math.min(PAPER_TEST_SIZE, groupSize / 4));
  }

  /**
   * Returns a splitter that tests at most {@code maxTestSize} samples per group, none of which is
   * in the largest EWAS.
   *
   * @throws InputException if {@code maxTrainingSize} is below {@link #MIN_TRAINING_SIZE} or leaves
   *     fewer than {@link #MIN_TEST_SIZE} samples of {@code trainingGroup}
   */
  public static SampleSplitter createSplitter(
      CategoricalVariable groups,
      int trainingGroup,
      int maxTrainingSize,
      int maxTestSize,
      RunLog log) {
    int[] remainingCounts =
        Arrays.stream(groups.getSampleIndicesByLevel())
            .mapToInt(members -> members.length)
            .toArray();
    if (maxTrainingSize < MIN_TRAINING_SIZE
        || remainingCounts[trainingGroup] - maxTrainingSize < MIN_TEST_SIZE) {
      throw InputException.of(
          "%s has %s: too few for an EWAS of %,d samples and %d test samples. Reduce %s (minimum"
              + " %d), change %s, or create a larger matrix with 'simulate cohort'.",
          remainingCounts.length == 1
              ? "The matrix"
              : "Group " + Messages.quote(groups.levels().get(trainingGroup)),
          Messages.formatCount(remainingCounts[trainingGroup], "sample"),
          Math.max(MIN_TRAINING_SIZE, maxTrainingSize),
          MIN_TEST_SIZE,
          Parameter.TRAIN,
          MIN_TRAINING_SIZE,
          Parameter.TRAIN_GROUP);
    }
    remainingCounts[trainingGroup] -= maxTrainingSize;
    int[] untestedGroups =
        Indices.filter(remainingCounts.length, group -> remainingCounts[group] < MIN_TEST_SIZE);
    if (untestedGroups.length > 0) {
      log.addNote(
          "Groups with fewer than %d samples are not tested: %s.",
          MIN_TEST_SIZE, Messages.formatExamples(Indices.gather(groups.levels(), untestedGroups)));
    }
    return new SampleSplitter(
        groups,
        trainingGroup,
        Arrays.stream(remainingCounts)
            .map(n -> n < MIN_TEST_SIZE ? 0 : Math.min(n, maxTestSize))
            .toArray());
  }

  /** Returns the population indices of the samples that are eligible for an EWAS. */
  int[] getTrainingPool() {
    return groups.getSampleIndicesByLevel()[trainingGroup];
  }

  Split drawSplit(SplittableRandom random) {
    int[][] members = groups.getSampleIndicesByLevel();
    int[][] permutations = new int[members.length][];
    IntStream.Builder testBuilder = IntStream.builder();
    for (int group = 0; group < members.length; group++) {
      int size = members[group].length;
      permutations[group] = Indices.createPermutation(size, random);
      for (int position = size - testSizes[group]; position < size; position++) {
        testBuilder.add(members[group][permutations[group][position]]);
      }
    }
    return new Split(permutations[trainingGroup], testBuilder.build().sorted().toArray());
  }

  /**
   * Returns the outcome with values {@code y} for {@code testIndices}, grouped if those samples
   * span several groups.
   */
  Outcome createOutcome(double[] y, int[] testIndices) {
    Optional<CategoricalVariable> group =
        Optional.of(groups.selectSamples(testIndices))
            .filter(variable -> variable.levels().size() > 1);
    return new ContinuousOutcome(
        "trait", y, new CompleteCases(Indices.range(y.length), List.of(), group));
  }

  /**
   * Returns the subsets in which the test samples are evaluated. Their names, kinds and sizes are
   * the same in every replicate.
   */
  public List<SampleSubset> createSubsets() {
    int[] testIndices = drawSplit(new SplittableRandom(0)).testIndices;
    return SampleSubset.createSubsets(createOutcome(new double[testIndices.length], testIndices));
  }
}
