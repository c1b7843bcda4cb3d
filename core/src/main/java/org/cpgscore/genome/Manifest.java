package org.cpgscore.genome;

import java.util.List;
import org.cpgscore.ids.ProbeIds;

/** The base IDs and genomic positions of an array's probes. */
public record Manifest(List<String> probeIds, ProbePositions positions) {

  /** Returns the positions of {@code requestedIds}, in that order. Unknown IDs have no position. */
  public ProbePositions lookUpPositions(List<String> requestedIds) {
    return positions.selectProbes(ProbeIds.matchIds(requestedIds, probeIds));
  }
}
