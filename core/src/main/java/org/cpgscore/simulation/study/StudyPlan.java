package org.cpgscore.simulation.study;

import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.selection.SelectionRule;

/** The design of a simulation study: its scenarios, sample splits and analysis. */
public record StudyPlan(
    List<Scenario> scenarios,
    TraitSimulator.Options traitOptions,
    SampleSplitter splitter,
    Analysis analysis,
    int replicateCount) {

  /**
   * The analysis of each replicate.
   *
   * @param includesStack whether the stack of the methods is also evaluated
   * @param rule the rule that fits the stack
   * @param permutationCount the number of permutations per permutation p-value
   * @param alpha the significance level of every test
   */
  public record Analysis(
      EwasKernel.Estimator estimator,
      List<MethodName> methods,
      MethodSettings settings,
      long seed,
      boolean includesStack,
      SelectionRule rule,
      int permutationCount,
      double alpha) {

    /** Returns the name of each evaluated score. */
    public List<String> getScoreNames() {
      Stream<String> names = methods.stream().map(MethodName::id);
      return (includesStack ? Stream.concat(names, Stream.of("stack")) : names).toList();
    }

    /** Returns whether all methods read only the probes that pass the largest p-value threshold. */
    boolean isThresholdingOnly() {
      return methods.stream().allMatch(MethodName::isThresholding);
    }

    /**
     * Returns whether trials are cheap enough to be batched in one pass over the matrix and run on
     * one thread each.
     */
    boolean isBatchable() {
      return isThresholdingOnly() && estimator == EwasKernel.Estimator.LEAST_SQUARES;
    }
  }

  /**
   * Returns the number of values per replicate: one per scenario, score, subset and {@link
   * ReplicateMetric}.
   */
  public long countValuesPerReplicate() {
    return (long) scenarios.size()
        * analysis.getScoreNames().size()
        * splitter.createSubsets().size()
        * ReplicateMetric.values().length;
  }
}
