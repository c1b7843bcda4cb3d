package org.cpgscore.align;

import java.util.List;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/** Looks up the genomic positions of probes in a manifest. */
public final class ProbeLocator {

  private ProbeLocator() {}

  /**
   * Returns the positions of {@code probeIds}, and logs how many have none.
   *
   * @throws InputException if {@code manifest} has no position for any of them
   */
  public static ProbePositions locateProbes(Manifest manifest, List<String> probeIds, RunLog log) {
    ProbePositions positions = manifest.lookUpPositions(probeIds);
    int unpositionedCount = probeIds.size() - positions.countPositionedProbes();
    if (unpositionedCount == probeIds.size()) {
      throw InputException.of(
          "%s has no position for any of the probes. It lists %s; the methylation data have %s. Set"
              + " %s to the manifest of this array.",
          positions.source(),
          Messages.formatExamples(manifest.probeIds()),
          Messages.formatExamples(probeIds),
          Parameter.MANIFEST);
    }
    log.recordCount("Probes without a position", unpositionedCount);
    if (unpositionedCount > 0) {
      log.addNote(
          "%s has no position for %s; each is treated as a single-probe region.",
          positions.source(), Messages.formatCount(unpositionedCount, "probe"));
    }
    return positions;
  }
}
