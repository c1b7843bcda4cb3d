package org.cpgscore.simulation.synthetic;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.genome.RegionList;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;

/**
 * The positions and co-methylated regions of the probes of a synthetic array.
 *
 * @param regionLabels the zero-based index of each probe's region
 */
public record ProbeLayout(Manifest manifest, int[] regionLabels) {
  private static final int CHROMOSOME_COUNT = 22;
  private static final int MIN_PROBES_PER_CHROMOSOME = 200;

  /** The fraction of regions with more than one probe, approximately as on the 450K array. */
  private static final double MULTI_PROBE_REGION_FRACTION = 0.18;

  /** Returns the layout of the probes of {@code manifest}, grouped by {@code regions}. */
  public static ProbeLayout of(Manifest manifest, RegionList regions) {
    return new ProbeLayout(manifest, Regions.of(regions, manifest.probeIds()).renumberLabels());
  }

  /**
   * Generates probes with the spacing of the 450K array and IDs that start at {@code cg90000000}.
   */
  public static ProbeLayout generate(int probeCount, long seed) {
    SplittableRandom random = RandomStreams.createStream(seed, "layout", 0);
    int probesPerChromosome =
        Math.max(MIN_PROBES_PER_CHROMOSOME, Math.ceilDiv(probeCount, CHROMOSOME_COUNT));
    List<String> ids = new ArrayList<>();
    List<String> chromosomes = new ArrayList<>();
    int[] coordinates = new int[probeCount];
    int[] regionLabels = new int[probeCount];
    for (int probe = 0, remaining = 0, label = -1; probe < probeCount; probe++, remaining--) {
      boolean startsChromosome = probe % probesPerChromosome == 0;
      int gap = 2 + (int) (120 * random.nextExponential());
      if (startsChromosome || remaining == 0) {
        label++;
        boolean hasMultipleProbes = random.nextDouble() < MULTI_PROBE_REGION_FRACTION;
        remaining = hasMultipleProbes ? 2 + (int) (1.5 * random.nextExponential()) : 1;
        gap += (int) ((random.nextBoolean() ? 600 : 16_000) * random.nextExponential());
      }
      ids.add("cg" + (90_000_000 + probe));
      chromosomes.add(Integer.toString(1 + probe / probesPerChromosome));
      coordinates[probe] = (startsChromosome ? 10_000 : coordinates[probe - 1]) + gap;
      regionLabels[probe] = label;
    }
    ProbePositions positions =
        ProbePositions.of("synthetic manifest", GenomeBuild.UNKNOWN, chromosomes, coordinates);
    return new ProbeLayout(new Manifest(ids, positions), regionLabels);
  }

  public int getProbeCount() {
    return regionLabels.length;
  }

  /** Returns the probe indices of each region. */
  public int[][] getProbeIndicesByRegion() {
    return Indices.groupByLabel(regionLabels);
  }
}
