package org.cpgscore.methods;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Families;
import org.cpgscore.regions.Regions;

/**
 * Everything that a method may read. The target's outcome is deliberately excluded.
 *
 * @param families the related samples of the target
 * @param regions co-methylated regions of the study's probes
 * @param blocks groups of the study's probes within which correlations are modelled
 */
public record MethodInputs(
    AlignedStudy study,
    Families families,
    Optional<ProbeGrouping> regions,
    Optional<ProbeGrouping> blocks,
    long seed) {

  /**
   * Groups of probes and their origin.
   *
   * @param description a noun phrase for a methods paragraph, such as {@code random blocks}
   */
  public record ProbeGrouping(Regions regions, String description) {

    public ProbeGrouping selectProbes(int[] probeIndices) {
      return new ProbeGrouping(regions.selectProbes(probeIndices), description);
    }
  }

  /** Returns the EWAS from which a method derives its weights. */
  public AlignedEwas getEwas() {
    return study.getPrimaryEwas();
  }

  /** Returns the requirements that these inputs satisfy. */
  public Set<Requirement> listSatisfiedRequirements() {
    Set<Requirement> satisfied = EnumSet.noneOf(Requirement.class);
    study.positions().ifPresent(_ -> satisfied.add(Requirement.POSITIONS));
    regions.ifPresent(_ -> satisfied.add(Requirement.REGIONS));
    blocks.ifPresent(_ -> satisfied.add(Requirement.BLOCKS));

    return satisfied;
  }

  /** Returns the inputs of one EWAS alone, on the probes that it covers. */
  public MethodInputs restrictToEwas(int ewasIndex) {
    int[] probeIndices = study.ewasList().get(ewasIndex).probeIndices();
    return new MethodInputs(
        study.restrictToEwas(ewasIndex),
        families,
        regions.map(all -> all.selectProbes(probeIndices)),
        blocks.map(all -> all.selectProbes(probeIndices)),
        seed);
  }
}
