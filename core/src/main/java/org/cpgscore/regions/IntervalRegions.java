package org.cpgscore.regions;

import java.util.Arrays;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.GenomicIntervals;
import org.cpgscore.genome.GenomicIntervals.Interval;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Groups probes by the intervals of a BED file. */
public final class IntervalRegions {
  private IntervalRegions() {}

  /**
   * Assigns each probe to the first of {@code intervals} that contains it; others are singletons.
   *
   * @throws InputException if the genome builds differ or no interval contains a probe
   */
  public static Regions assignProbes(
      GenomicIntervals intervals, ProbePositions positions, RunLog log) {
    requireSameBuild(intervals, positions, log);
    int[][] probesByChromosome = positions.groupByChromosome();
    int[][] coordinatesByChromosome =
        Arrays.stream(probesByChromosome)
            .map(probes -> Indices.gather(positions.coordinates(), probes))
            .toArray(int[][]::new);
    Regions regions = Regions.createSingletons(positions.getProbeCount());
    int assignedCount = 0;
    for (int region = 0; region < intervals.intervals().size(); region++) {
      Interval interval = intervals.intervals().get(region);
      int chromosome = positions.chromosomeNames().indexOf(interval.chromosome());
      if (chromosome < 0 || chromosome >= probesByChromosome.length) {
        continue;
      }
      int[] coordinates = coordinatesByChromosome[chromosome];
      int end = findUpperBound(coordinates, interval.end());
      for (int i = findUpperBound(coordinates, interval.start()); i < end; i++) {
        int probe = probesByChromosome[chromosome][i];
        if (regions.labels()[probe] == Regions.SINGLETON) {
          regions.labels()[probe] = region;
          assignedCount++;
        }
      }
    }
    if (assignedCount == 0) {
      throw InputException.of(
          "No probe lies in any of the %s of %s. Check its chromosome names and coordinates against"
              + " %s.",
          Messages.formatCount(intervals.intervals().size(), "interval"),
          intervals.source(),
          positions.source());
    }
    log.recordCount(
        "Probes outside the intervals of " + intervals.source(),
        positions.getProbeCount() - assignedCount);
    return regions;
  }

  /** Returns the first index at which {@code sortedCoordinates} exceeds {@code position}. */
  private static int findUpperBound(int[] sortedCoordinates, int position) {
    int index = Arrays.binarySearch(sortedCoordinates, position);
    while (index >= 0
        && index + 1 < sortedCoordinates.length
        && sortedCoordinates[index + 1] == position) {
      index++;
    }
    return Math.abs(index + 1);
  }

  private static void requireSameBuild(
      GenomicIntervals intervals, ProbePositions positions, RunLog log) {
    if (intervals.build().conflictsWith(positions.build())) {
      throw InputException.of(
          "%s uses genome build %s, but the probe positions in %s use %s. Use files of the same"
              + " build.",
          intervals.source(),
          intervals.build().getId(),
          positions.source(),
          positions.build().getId());
    }
    if (intervals.build() == GenomeBuild.UNKNOWN || positions.build() == GenomeBuild.UNKNOWN) {
      log.addWarning(
          "Cannot verify that %s and %s use the same genome build; assuming that they do. To"
              + " declare a build, include hg19 or hg38 in the file name.",
          intervals.source(), positions.source());
    }
  }
}
