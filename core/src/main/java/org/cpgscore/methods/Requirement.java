package org.cpgscore.methods;

import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/** An optional input that a method may require. */
public enum Requirement {
  /** The genomic position of the probes. */
  POSITIONS,
  /** Co-methylated regions. */
  REGIONS,
  /** Blocks within which correlations are modelled. */
  BLOCKS;

  /** Returns a clause that names the input and the parameters that supply it. */
  public String describeRemedy() {
    return switch (this) {
      case POSITIONS -> Messages.format("it requires probe positions (%s)", Parameter.MANIFEST);
      case REGIONS ->
          Messages.format(
              "it requires co-methylated regions (%s, or %s with %s)",
              Parameter.REGIONS, Parameter.GENOME, Parameter.MANIFEST);
      case BLOCKS ->
          Messages.format(
              "it requires probe positions (%s) or a list of blocks (%s)",
              Parameter.MANIFEST, Parameter.BLOCKS);
    };
  }
}
