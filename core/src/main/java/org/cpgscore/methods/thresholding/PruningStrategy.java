package org.cpgscore.methods.thresholding;

import org.cpgscore.methods.MethodDescription;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.runtime.ParallelExecutor;

/**
 * Removes probes that are redundant with a more significant probe. Since only a more significant
 * probe can remove another, one pruning serves every threshold.
 */
public interface PruningStrategy {

  /** Returns the descriptor of the thresholding method that prunes in this way. */
  MethodDescriptor getDescriptor();

  /**
   * Returns, for each rank, whether the probe is removed.
   *
   * @param rankedProbes probe indices, the most significant first
   */
  boolean[] findPrunedRanks(int[] rankedProbes, MethodInputs inputs, ParallelExecutor executor);

  /** Returns {@code description} followed by a sentence on this pruning. */
  MethodDescription appendDescription(MethodDescription description, MethodInputs inputs);
}
