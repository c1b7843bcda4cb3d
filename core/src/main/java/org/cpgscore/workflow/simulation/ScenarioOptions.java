package org.cpgscore.workflow.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.study.SampleSplitter;
import org.cpgscore.simulation.study.Scenario;
import org.cpgscore.simulation.study.TraitSimulator;
import org.cpgscore.stats.Indices;

/**
 * The user-specified design of a simulation study. Empty values are derived from the population,
 * following Chen et al. 2023 as closely as it allows.
 *
 * @param usePaperScenarios whether to run the paper's ten scenarios instead of every combination of
 *     the lists
 * @param variances the fractions of trait variance that methylation explains
 * @param ancestryVariances the same for the ancestry-dependent trait; empty to omit that trait
 * @param fractionsInRegions the fractions of causal probes that are in co-methylated regions
 * @param ancestryEffects the effect by group name; 0 for a group that is not listed
 */
public record ScenarioOptions(
    boolean usePaperScenarios,
    List<Double> variances,
    List<Double> ancestryVariances,
    List<Double> fractionsInRegions,
    int causalProbeCount,
    double maxEffect,
    Map<String, Double> ancestryEffects,
    Split split) {

  /** The fraction of variance explained in the paper's main scenario. */
  public static final double DEFAULT_VARIANCE = 0.8;

  private static final double TRAINING_GROUP_EFFECT = 0.1;
  private static final double SMALLEST_GROUP_EFFECT = 0.2;
  private static final int MAX_SCENARIO_COUNT = 100;

  /**
   * The split of the samples into a training (EWAS) set and test sets.
   *
   * @param group the group that supplies the EWAS samples; by default the largest
   * @param trainingSizes the EWAS sample sizes to simulate
   * @param maxTestSize the maximum number of test samples per group
   */
  public record Split(Optional<String> group, List<Integer> trainingSizes, int maxTestSize) {}

  public ScenarioOptions {
    long scenarioCount =
        (long) Math.max(1, split.trainingSizes.size())
            * (usePaperScenarios
                ? createPaperScenarios(0).size()
                : (variances.size() + ancestryVariances.size())
                    * Math.max(1, fractionsInRegions.size()));
    if (scenarioCount > MAX_SCENARIO_COUNT) {
      throw InputException.of(
          "The study has %,d scenarios; the maximum is %d. Specify fewer values of %s, %s, %s or"
              + " %s.",
          scenarioCount,
          MAX_SCENARIO_COUNT,
          Parameter.VARIANCE,
          Parameter.ANCESTRY_VARIANCE,
          Parameter.IN_REGIONS,
          Parameter.TRAIN);
    }
    if (!ancestryEffects.isEmpty() && !usePaperScenarios && ancestryVariances.isEmpty()) {
      throw InputException.of(
          "%s requires %s or %s.",
          Parameter.ANCESTRY_EFFECTS, Parameter.ANCESTRY_VARIANCE, Parameter.PAPER);
    }
  }

  /** Returns whether any simulated trait depends on ancestry. */
  boolean requiresGroups() {
    return usePaperScenarios || !ancestryVariances.isEmpty();
  }

  /** Returns whether causal probes in regions were explicitly requested. */
  boolean requiresRegions() {
    return usePaperScenarios || fractionsInRegions.stream().anyMatch(fraction -> fraction > 0);
  }

  SampleSplitter createSplitter(CategoricalVariable groups, RunLog log) {
    if (requiresGroups() && groups.levels().size() < 2) {
      throw InputException.of(
          "An ancestry-dependent trait requires at least two groups, but column %s has one. Set %s"
              + " to another column.",
          Messages.quote(groups.name()), Parameter.GROUP);
    }
    int group = findTrainingGroup(groups);
    return SampleSplitter.createSplitter(
        groups, group, Collections.max(getTrainingSizes(groups)), split.maxTestSize, log);
  }

  private int findTrainingGroup(CategoricalVariable groups) {
    return split
        .group
        .map(name -> findGroupIndex(groups, Parameter.TRAIN_GROUP, name))
        .orElseGet(() -> sortGroupsBySize(groups, -1)[0]);
  }

  /** Returns the group indices by size: ascending if {@code sign} is 1, descending if it is -1. */
  private static int[] sortGroupsBySize(CategoricalVariable groups, int sign) {
    return Indices.argsort(
        Arrays.stream(groups.getSampleIndicesByLevel())
            .mapToDouble(sampleIndices -> sign * sampleIndices.length)
            .toArray());
  }

  private static int findGroupIndex(CategoricalVariable groups, Parameter parameter, String name) {
    List<String> levels = groups.levels();
    return IntStream.range(0, levels.size())
        .filter(level -> levels.get(level).equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(() ->
            InputException.of(
                "%s specifies %s, which is not a value of %s. Use one of: %s.",
                parameter,
                Messages.quote(name),
                Messages.quote(groups.name()),
                Messages.formatList(levels, 10)));
  }

  /** Returns the EWAS sample sizes in ascending order. */
  List<Integer> getTrainingSizes(CategoricalVariable groups) {
    return split.trainingSizes.isEmpty()
        ? List.of(
            SampleSplitter.getDefaultTrainingSize(
                groups.getSampleIndicesByLevel()[findTrainingGroup(groups)].length))
        : split.trainingSizes.stream().sorted().toList();
  }

  /**
   * Returns the trait settings. The default ancestry effects are the paper's: 0.1 for the training
   * group, 0.2 for the smallest other testable group, and 0 (baseline) for the rest.
   */
  TraitSimulator.Options createTraitOptions(CategoricalVariable groups) {
    double[] effects = new double[groups.levels().size()];
    if (ancestryEffects.isEmpty()) {
      int trainingGroupIndex = findTrainingGroup(groups);
      effects[trainingGroupIndex] = TRAINING_GROUP_EFFECT;
      int[][] sampleIndicesByGroup = groups.getSampleIndicesByLevel();
      Arrays.stream(sortGroupsBySize(groups, 1))
          .filter(group ->
              group != trainingGroupIndex
                  && sampleIndicesByGroup[group].length >= SampleSplitter.MIN_TEST_SIZE)
          .findFirst()
          .ifPresent(group -> effects[group] = SMALLEST_GROUP_EFFECT);
    }
    ancestryEffects.forEach((name, effect) ->
        effects[findGroupIndex(groups, Parameter.ANCESTRY_EFFECTS, name)] = effect);
    return new TraitSimulator.Options(
        causalProbeCount, maxEffect, Arrays.stream(effects).boxed().toList());
  }

  /**
   * Returns the scenarios. Those with the same training size are adjacent, because they use the
   * same training samples.
   */
  List<Scenario> createScenarios(CategoricalVariable groups, boolean hasRegions) {
    List<Double> fractions =
        fractionsInRegions.isEmpty()
            ? List.of(hasRegions ? Scenario.DEFAULT_FRACTION_IN_REGIONS : 0)
            : fractionsInRegions;
    List<Scenario> scenarios = new ArrayList<>();
    for (int trainingSize : getTrainingSizes(groups)) {
      if (usePaperScenarios) {
        scenarios.addAll(createPaperScenarios(trainingSize));
        continue;
      }
      for (double fraction : fractions) {
        variances.forEach(
            variance -> scenarios.add(new Scenario(false, variance, fraction, trainingSize)));
        ancestryVariances.forEach(
            variance -> scenarios.add(new Scenario(true, variance, fraction, trainingSize)));
      }
    }
    return scenarios;
  }

  /** Returns the paper's scenarios, which vary the main scenario one parameter at a time. */
  private static List<Scenario> createPaperScenarios(int trainingSize) {
    return Stream.of(
            Stream.of(0.1, 0.3, 0.5)
                .map(variance ->
                    new Scenario(
                        false, variance, Scenario.DEFAULT_FRACTION_IN_REGIONS, trainingSize)),
            Stream.of(0.3, 0.5, 0.7, 1.0)
                .map(fraction -> new Scenario(false, DEFAULT_VARIANCE, fraction, trainingSize)),
            Stream.of(0.2, 0.5, 0.8)
                .map(variance ->
                    new Scenario(
                        true, variance, Scenario.DEFAULT_FRACTION_IN_REGIONS, trainingSize)))
        .flatMap(Function.identity())
        .toList();
  }
}
