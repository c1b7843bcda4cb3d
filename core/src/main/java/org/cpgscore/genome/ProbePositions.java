package org.cpgscore.genome;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.stats.Indices;

/**
 * The genomic position of each probe in a list.
 *
 * @param source the name of the file that provided the positions, for messages
 * @param chromosomeNames the distinct chromosomes, in {@link Chromosomes#ORDER}
 * @param chromosomeIndices each probe's index in {@code chromosomeNames}, or −1 if it has no
 *     position
 * @param coordinates the 1-based position of each probe's cytosine
 */
public record ProbePositions(
    String source,
    GenomeBuild build,
    List<String> chromosomeNames,
    int[] chromosomeIndices,
    int[] coordinates) {

  /**
   * Creates positions from chromosome names.
   *
   * @param probeChromosomes each probe's chromosome, or {@link Chromosomes#NONE}
   */
  public static ProbePositions of(
      String source, GenomeBuild build, List<String> probeChromosomes, int[] coordinates) {
    List<String> chromosomeNames =
        probeChromosomes.stream()
            .distinct()
            .filter(name -> !name.equals(Chromosomes.NONE))
            .sorted(Chromosomes.ORDER)
            .toList();
    return new ProbePositions(
        source,
        build,
        chromosomeNames,
        ProbeIds.matchIds(probeChromosomes, chromosomeNames),
        coordinates);
  }

  public int getProbeCount() {
    return coordinates.length;
  }

  public boolean hasPosition(int probe) {
    return chromosomeIndices[probe] >= 0;
  }

  public int countPositionedProbes() {
    return Indices.filter(getProbeCount(), this::hasPosition).length;
  }

  /** Returns the chromosome of {@code probe}, or {@link Chromosomes#NONE}. */
  public String getChromosomeName(int probe) {
    return hasPosition(probe) ? chromosomeNames.get(chromosomeIndices[probe]) : Chromosomes.NONE;
  }

  /**
   * Returns the positions at {@code probeIndices}; an index of −1 yields a probe with no position.
   */
  public ProbePositions selectProbes(int[] probeIndices) {
    int[] selectedChromosomes = new int[probeIndices.length];
    int[] selectedCoordinates = new int[probeIndices.length];
    for (int i = 0; i < probeIndices.length; i++) {
      selectedChromosomes[i] = probeIndices[i] < 0 ? -1 : chromosomeIndices[probeIndices[i]];
      selectedCoordinates[i] = probeIndices[i] < 0 ? 0 : coordinates[probeIndices[i]];
    }
    return new ProbePositions(
        source, build, chromosomeNames, selectedChromosomes, selectedCoordinates);
  }

  /** Returns each chromosome's probe indices, sorted by coordinate. */
  public int[][] groupByChromosome() {
    int[][] probesByChromosome = Indices.groupByLabel(chromosomeIndices);
    for (int[] probes : probesByChromosome) {
      long[] sortKeys = new long[probes.length];
      Arrays.setAll(sortKeys, i -> (long) coordinates[probes[i]] << Integer.SIZE | probes[i]);
      Arrays.sort(sortKeys);
      Arrays.setAll(probes, i -> (int) sortKeys[i]);
    }
    return probesByChromosome;
  }

  /**
   * Returns the indices of the probes that have a position, sorted by chromosome and coordinate.
   */
  public int[] getGenomicOrder() {
    return Arrays.stream(groupByChromosome()).flatMapToInt(Arrays::stream).toArray();
  }
}
