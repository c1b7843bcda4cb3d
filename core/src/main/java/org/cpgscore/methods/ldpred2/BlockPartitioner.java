package org.cpgscore.methods.ldpred2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.correlation.ProbeCorrelator;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Converts regions to blocks whose correlations fit in memory, and groups blocks in bands. */
final class BlockPartitioner {
  /** The fraction of the memory budget that the correlations may occupy. */
  private static final double MEMORY_FRACTION = 0.15;

  /** A block of this size occupies 1.6 GB, and a sweep over it runs on a single thread. */
  private static final int MAX_BLOCK_SIZE = 20_000;

  /** The time to sample one probe's effect, in units of one multiplication by a correlation. */
  private static final int PROBE_COST = 80;

  /** A band is closed when its cost, in the units of {@link #PROBE_COST}, reaches this value. */
  private static final long TARGET_BAND_COST = 1 << 20;

  private BlockPartitioner() {}

  /**
   * Returns the probe indices of each block, in genomic order. A region that exceeds the memory
   * budget is split.
   *
   * @param dropSingletons whether regions of one probe are omitted
   */
  static List<int[]> createBlocks(
      Regions regions, AlignedStudy study, boolean dropSingletons, ExecutionContext context) {
    List<int[]> blocks =
        Arrays.stream(regions.getProbeIndicesByRegion())
            .filter(block -> block.length > 1 || !dropSingletons)
            .toList();
    int maxSize =
        computeMaxBlockSize(
            blocks, MEMORY_FRACTION * context.memory().getTotalBytes() / Float.BYTES);
    RunLog log = context.log();
    long oversizedCount = blocks.stream().filter(block -> block.length > maxSize).count();
    if (oversizedCount > 0) {
      List<int[]> splitBlocks = new ArrayList<>();
      blocks.forEach(block -> splitBlock(block, maxSize, study, splitBlocks));
      blocks = splitBlocks;
      log.addWarning(
          "LDpred2: %s exceeded the limit of %,d probes per block and had to be split at the"
              + " weakest correlations between adjacent probes. Use smaller %s, or increase %s to"
              + " raise the limit (to at most %,d).",
          Messages.formatCount(oversizedCount, "block"),
          maxSize,
          Parameter.BLOCKS,
          Parameter.MEMORY,
          MAX_BLOCK_SIZE);
    }
    int sampleCount = study.getCorrelationCohort().getSampleCount();
    long singularCount = blocks.stream().filter(block -> block.length >= sampleCount).count();
    if (singularCount > 0) {
      log.addNote(
          "LDpred2: the correlation matrix is singular and noisy in %s with at least as many probes"
              + " as the %,d samples. Use a larger %s cohort or smaller %s.",
          Messages.formatCount(singularCount, "block"),
          sampleCount,
          Parameter.REFERENCE,
          Parameter.BLOCKS);
    }
    return blocks;
  }

  /**
   * Returns the within-block correlations in {@code cohort}. Bands are in descending order of cost,
   * which balances the load of the threads.
   */
  static List<CorrelationBand> computeBands(
      List<int[]> blocks, Cohort cohort, ExecutionContext context) {
    List<List<int[]>> groups = new ArrayList<>();
    long groupCost = TARGET_BAND_COST;
    for (int[] block : blocks) {
      if (groupCost >= TARGET_BAND_COST) {
        groups.add(new ArrayList<>());
        groupCost = 0;
      }
      groups.getLast().add(block);
      groupCost += estimateCost(block);
    }
    groups.sort(
        Comparator.comparingLong(
            group -> -group.stream().mapToLong(BlockPartitioner::estimateCost).sum()));
    List<CorrelationBand> bands = new ArrayList<>();
    try (RunLog.Step step = context.log().startStep("Correlations in blocks", groups.size())) {
      context
          .executor()
          .runPass(
              groups,
              () -> group -> CorrelationBand.computeCorrelations(group, cohort),
              (List<int[]> _, CorrelationBand band) -> {
                bands.add(band);
                step.advance(1);
              });
    }
    return bands;
  }

  private static long estimateCost(int[] block) {
    return (long) block.length * (block.length + PROBE_COST);
  }

  /** Returns a block size at which about {@code maxEntryCount} correlations or fewer are stored. */
  private static int computeMaxBlockSize(List<int[]> blocks, double maxEntryCount) {
    int maxSize = MAX_BLOCK_SIZE;
    while (maxSize > 2 * CorrelationBand.TILE_HEIGHT
        && countEntries(blocks, maxSize) > maxEntryCount) {
      maxSize = maxSize * 9 / 10;
    }
    return maxSize;
  }

  private static long countEntries(List<int[]> blocks, int maxSize) {
    return blocks.stream()
        .mapToLong(block -> (long) block.length * Math.min(block.length, maxSize))
        .sum();
  }

  /** Appends {@code block} to {@code output} as blocks of at most {@code maxSize} probes. */
  private static void splitBlock(int[] block, int maxSize, AlignedStudy study, List<int[]> output) {
    if (block.length <= maxSize) {
      output.add(block);
      return;
    }
    int[] sorted =
        study.positions().map(positions -> sortByPosition(block, positions)).orElse(block);
    ProbeCorrelator correlator =
        new ProbeCorrelator(
            study.getCorrelationCohort().matrix(), ProbeCorrelator.Kind.PEARSON, Optional.empty());
    ProbeCorrelator.ProbeBuffer[] buffers = {correlator.createBuffer(), correlator.createBuffer()};
    double[] adjacentCorrelations = new double[sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      correlator.loadRow(sorted[i], buffers[i % 2]);
      adjacentCorrelations[i] =
          i == 0 ? 1 : Math.abs(correlator.computeCorrelation(buffers[0], buffers[1], 1));
    }
    splitRange(sorted, adjacentCorrelations, 0, sorted.length, maxSize, output);
  }

  /**
   * Splits {@code [from, to)} recursively at the smallest adjacent correlation in its middle half,
   * so that each side has at least a quarter of the probes.
   *
   * @param adjacentCorrelations the absolute correlation of each probe with the preceding one
   */
  private static void splitRange(
      int[] probeIndices,
      double[] adjacentCorrelations,
      int from,
      int to,
      int maxSize,
      List<int[]> output) {
    if (to - from <= maxSize) {
      output.add(Arrays.copyOfRange(probeIndices, from, to));
      return;
    }
    int margin = (to - from) / 4;
    int splitIndex = from + margin;
    for (int i = splitIndex; i <= to - margin; i++) {
      splitIndex = adjacentCorrelations[i] < adjacentCorrelations[splitIndex] ? i : splitIndex;
    }
    splitRange(probeIndices, adjacentCorrelations, from, splitIndex, maxSize, output);
    splitRange(probeIndices, adjacentCorrelations, splitIndex, to, maxSize, output);
  }

  private static int[] sortByPosition(int[] block, ProbePositions positions) {
    double[] keys =
        Arrays.stream(block)
            .mapToDouble(
                p -> positions.chromosomeIndices()[p] * 0x1p32 + positions.coordinates()[p])
            .toArray();
    return Indices.gather(block, Indices.argsort(keys));
  }
}
