package org.cpgscore.regions;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.genome.RegionList;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/**
 * An assignment of a list of probes to regions.
 *
 * @param labels each probe's non-negative region label, or {@link #SINGLETON}
 */
public record Regions(int[] labels) {
  /** The label of an unassigned probe, which is treated as a one-probe region. */
  public static final int SINGLETON = -1;

  /** Returns an assignment in which all {@code probeCount} probes are singletons. */
  public static Regions createSingletons(int probeCount) {
    int[] labels = new int[probeCount];
    Arrays.fill(labels, SINGLETON);
    return new Regions(labels);
  }

  /**
   * Returns the regions of {@code regionList} for {@code probeIds}. Unlisted probes are singletons.
   */
  public static Regions of(RegionList regionList, List<String> probeIds) {
    int[] rows = ProbeIds.matchIds(probeIds, regionList.probeIds());
    if (Arrays.stream(rows).allMatch(row -> row < 0)
        && regionList.probeIds().stream().noneMatch(ProbeIds::isProbeId)) {
      throw InputException.of(
          "%s lists none of the probes: its IDs are %s, but the methylation data have %s. Use the"
              + " same probe IDs in both.",
          regionList.source(),
          Messages.formatExamples(regionList.probeIds()),
          Messages.formatExamples(probeIds));
    }
    return new Regions(regionList.regionLabels()).selectProbes(rows);
  }

  public int getProbeCount() {
    return labels.length;
  }

  /** Returns the regions of {@code probeIndices}; an index of −1 yields a singleton. */
  public Regions selectProbes(int[] probeIndices) {
    return new Regions(
        Arrays.stream(probeIndices).map(probe -> probe < 0 ? SINGLETON : labels[probe]).toArray());
  }

  /**
   * Returns each probe's region index. Regions, including singletons, are numbered consecutively
   * from 0 in order of first occurrence.
   */
  public int[] renumberLabels() {
    int[] indexByLabel = new int[Arrays.stream(labels).max().orElse(SINGLETON) + 1];
    Arrays.fill(indexByLabel, -1);
    int[] regionIndices = new int[labels.length];
    int nextIndex = 0;
    for (int probe = 0; probe < labels.length; probe++) {
      if (labels[probe] != SINGLETON && indexByLabel[labels[probe]] < 0) {
        indexByLabel[labels[probe]] = nextIndex++;
      }
      regionIndices[probe] = labels[probe] == SINGLETON ? nextIndex++ : indexByLabel[labels[probe]];
    }
    return regionIndices;
  }

  /** Returns the probe indices of each region, including singletons. */
  public int[][] getProbeIndicesByRegion() {
    return Indices.groupByLabel(renumberLabels());
  }

  /** Returns the size of each region that has at least two probes. */
  public int[] getMultiProbeSizes() {
    return Arrays.stream(Indices.groupByLabel(labels))
        .mapToInt(probes -> probes.length)
        .filter(size -> size > 1)
        .toArray();
  }

  /**
   * Merges these cohort regions with {@code reference}, following Chen et al. 2023. The result
   * contains the reference regions that overlap a cohort region, and the cohort regions that
   * overlap no reference region. Only regions with at least two probes are considered.
   */
  public Regions mergeWithReference(Regions reference) {
    int[][] cohortRegions = Indices.groupByLabel(labels);
    int[][] referenceRegions = Indices.groupByLabel(reference.labels);
    Regions merged = createSingletons(labels.length);
    for (int region = 0; region < cohortRegions.length; region++) {
      if (cohortRegions[region].length < 2) {
        continue;
      }
      int[] overlappingLabels =
          Arrays.stream(cohortRegions[region])
              .map(probe -> reference.labels[probe])
              .filter(label -> label != SINGLETON && referenceRegions[label].length > 1)
              .distinct()
              .toArray();
      if (overlappingLabels.length == 0) {
        merged.assignLabel(cohortRegions[region], referenceRegions.length + region);
      }
      for (int label : overlappingLabels) {
        merged.assignLabel(referenceRegions[label], label);
      }
    }
    return merged;
  }

  private void assignLabel(int[] probeIndices, int label) {
    Arrays.stream(probeIndices).forEach(probe -> labels[probe] = label);
  }
}
