package org.cpgscore.methods.thresholding;

import java.util.BitSet;
import java.util.Set;
import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.Requirement;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.ParallelExecutor;
import org.cpgscore.runtime.Parameter;

/** Retains the most significant probe of each co-methylated region: method {@code pt-comeback}. */
public final class RegionPruning implements PruningStrategy {

  private static final Citation GATEV =
      new Citation(
          "Gatev E, et al. CoMeBack: DNA methylation array data analysis for co-methylated regions."
              + " Bioinformatics 2020;36:2675–2683.");

  private static final MethodDescriptor DESCRIPTOR =
      new MethodDescriptor(
          MethodName.PT_COMEBACK,
          1,
          Set.of(Requirement.REGIONS),
          Set.of(
              Parameter.THRESHOLDS,
              Parameter.WEIGHT,
              Parameter.MIN_R,
              Parameter.MIN_R_DENSE,
              Parameter.MAX_DISTANCE,
              Parameter.MAX_CPG_GAP,
              Parameter.CORRELATION));

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public boolean[] findPrunedRanks(
      int[] rankedProbes, MethodInputs inputs, ParallelExecutor executor) {
    int[] regionLabels = inputs.regions().orElseThrow().regions().labels();
    BitSet representedRegions = new BitSet();
    boolean[] isPruned = new boolean[rankedProbes.length];
    for (int rank = 0; rank < rankedProbes.length; rank++) {
      int region = regionLabels[rankedProbes[rank]];
      if (region != Regions.SINGLETON) {
        isPruned[rank] = representedRegions.get(region);
        representedRegions.set(region);
      }
    }
    return isPruned;
  }

  @Override
  public MethodDescription appendDescription(MethodDescription description, MethodInputs inputs) {
    return description.withSentence(
        "Method pt-comeback retained the most significant probe of each co-methylated region %s,"
            + " using %s.",
        GATEV, inputs.regions().orElseThrow().description());
  }
}
