package org.cpgscore.methods.thresholding;

import java.util.Set;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;

/** Retains every probe: method {@code t}. */
public final class NoPruning implements PruningStrategy {

  private static final MethodDescriptor DESCRIPTOR =
      new MethodDescriptor(
          MethodName.T, 3, Set.of(), Set.of(Parameter.THRESHOLDS, Parameter.WEIGHT));

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public boolean[] findPrunedRanks(
      int[] rankedProbes, MethodInputs inputs, ParallelExecutor executor) {
    return new boolean[rankedProbes.length];
  }

  @Override
  public MethodDescription appendDescription(MethodDescription description, MethodInputs inputs) {
    return description.withSentence("Method t pruned no probes.");
  }
}
