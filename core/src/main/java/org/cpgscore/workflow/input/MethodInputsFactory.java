package org.cpgscore.workflow.input;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Families;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodInputs.ProbeGrouping;
import org.cpgscore.methods.Requirement;
import org.cpgscore.methods.registry.MethodRegistry;
import org.cpgscore.runtime.RunLog;

/** Prepares the regions and blocks that the requested methods require. */
public record MethodInputsFactory(MethodOptions methods, RegionOptions regions) {

  /** Returns whether a requested method has {@code requirement}. */
  public boolean isRequired(Requirement requirement) {
    return methods.getRequestedMethods().stream()
        .anyMatch(name -> MethodRegistry.getDescriptor(name).requirements().contains(requirement));
  }

  /**
   * Returns the requirements that the options can satisfy, before any file is read, for an EWAS
   * that has no positions of its own.
   */
  public Set<Requirement> listSatisfiableRequirements() {
    boolean hasPositions = regions.manifest().isPresent();
    Set<Requirement> satisfiable = EnumSet.noneOf(Requirement.class);
    regions.manifest().ifPresent(_ -> satisfiable.add(Requirement.POSITIONS));
    selectRegionStrategy(hasPositions).ifPresent(_ -> satisfiable.add(Requirement.REGIONS));
    selectBlockStrategy(hasPositions).ifPresent(_ -> satisfiable.add(Requirement.BLOCKS));
    return satisfiable;
  }

  /** Returns the co-methylated regions of the finder's probes; empty if no input defines any. */
  public Optional<ProbeGrouping> findRegions(RegionFinder finder) {
    return selectRegionStrategy(finder.positions().isPresent()).map(finder::findGrouping);
  }

  /** Returns the blocks of the finder's probes; empty if no input defines any. */
  public Optional<ProbeGrouping> findBlocks(RegionFinder finder) {
    return selectBlockStrategy(finder.positions().isPresent()).map(finder::findGrouping);
  }

  /**
   * Creates the inputs of the requested methods.
   *
   * @param finder groups the probes of {@code study}
   * @param genomeWideFinder groups all probes of the matrix. A CoMeBack region may run through
   *     probes that no EWAS lists, so it is found among those.
   */
  public MethodInputs createInputs(
      AlignedStudy study,
      Families families,
      RegionFinder finder,
      Supplier<RegionFinder> genomeWideFinder) {
    Optional<ProbeGrouping> studyRegions = Optional.empty();
    if (isRequired(Requirement.REGIONS)
        && regions.genome().isPresent()
        && study.positions().isPresent()) {
      RegionFinder allProbes = genomeWideFinder.get();
      int[] studyRows = ProbeIds.matchIds(study.getProbeIds(), allProbes.matrix().probeIds());
      studyRegions = findRegions(allProbes).map(all -> all.selectProbes(studyRows));
    } else if (isRequired(Requirement.REGIONS)) {
      studyRegions = findRegions(finder);
    }
    studyRegions.ifPresent(grouping -> logRegionCount(grouping, finder.context().log()));
    Optional<ProbeGrouping> blocks =
        isRequired(Requirement.BLOCKS) ? findBlocks(finder) : Optional.empty();
    return new MethodInputs(study, families, studyRegions, blocks, methods.seed());
  }

  public static void logRegionCount(ProbeGrouping grouping, RunLog log) {
    log.recordCount(
        "Regions of two or more probes", grouping.regions().getMultiProbeSizes().length);
  }

  private Optional<RegionFinder.Strategy> selectRegionStrategy(boolean hasPositions) {
    return regions.genome().isPresent() && hasPositions
        ? Optional.of(RegionFinder.Strategy.COMEBACK)
        : regions.regions().map(_ -> RegionFinder.Strategy.LIST);
  }

  private Optional<RegionFinder.Strategy> selectBlockStrategy(boolean hasPositions) {
    return methods
        .blocksBy()
        .or(() -> regions.blocks().map(_ -> RegionFinder.Strategy.BED))
        .or(() -> hasPositions ? Optional.of(RegionFinder.Strategy.WINDOW) : Optional.empty());
  }
}
