package org.cpgscore.regions;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.cpgscore.correlation.ProbeCorrelator;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.genome.GenomeCpgs;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/**
 * Finds co-methylated regions (Gatev et al. 2020, Bioinformatics 36:2675): runs of adjacent probes
 * that are close together, connected by a dense chain of genomic CpGs, and positively correlated.
 */
public final class CoMeBack {
  /** A correlation must exceed the cut-off by this margin, so that rounding cannot link a tie. */
  private static final double CUTOFF_MARGIN = 1e-9;

  private static final double WINDOW_MIN_R = 1e-10;
  private static final double MIN_FRACTION_ON_CPGS = 0.5;
  private static final int PROBES_PER_CHUNK = 1024;

  /**
   * The criteria for linking adjacent probes.
   *
   * @param minR the cut-off for the signed correlation; if empty, it decreases with the sample size
   * @param minRDense the cut-off for adjacent CpGs; the effective cut-off is interpolated linearly
   *     from this to {@code minR} as the CpG gap increases
   * @param maxDistance the maximum distance between the probes, in base pairs
   * @param maxCpgGap the maximum gap between consecutive genomic CpGs, in base pairs
   */
  public record Options(
      OptionalDouble minR,
      OptionalDouble minRDense,
      int maxDistance,
      int maxCpgGap,
      ProbeCorrelator.Kind correlation) {
    public static final Options DEFAULT =
        new Options(
            OptionalDouble.of(0.3),
            OptionalDouble.empty(),
            2000,
            400,
            ProbeCorrelator.Kind.PEARSON);

    private double computeCutoff(int cpgGap, int sampleCount) {
      double sparseCutoff = minR.orElseGet(() -> computeAutomaticCutoff(sampleCount));
      double denseCutoff = minRDense.orElse(sparseCutoff);
      return denseCutoff + (sparseCutoff - denseCutoff) * (cpgGap - 1) / Math.max(1, maxCpgGap - 1);
    }
  }

  /**
   * The probes of one chromosome that are eligible for linking, sorted by position.
   *
   * @param cpgGaps the largest CpG gap between each probe and its predecessor
   */
  private record ProbeChain(int[] probes, int[] cpgGaps) {}

  private final MethylationMatrix matrix;
  private final ProbePositions positions;
  private final Optional<int[][]> groups;
  private final ExecutionContext context;

  /**
   * Creates a region finder for the probes of {@code matrix}.
   *
   * @param groups each ancestry group's sample indices, if group means are to be subtracted first
   */
  public CoMeBack(
      MethylationMatrix matrix,
      ProbePositions positions,
      Optional<int[][]> groups,
      ExecutionContext context) {
    this.matrix = matrix;
    this.positions = positions;
    this.groups = groups;
    this.context = context;
  }

  private static double computeAutomaticCutoff(int sampleCount) {
    return sampleCount < 25
        ? 0.5
        : 0.05 + 0.45 * Math.pow(10, -Math.pow(sampleCount - 25, 0.46) / 21);
  }

  /**
   * Returns the co-methylated regions. A probe that is not on a CpG of {@code genome} is a
   * singleton.
   */
  public Regions findRegions(GenomeCpgs genome, Options options) {
    int[][] probesByChromosome = positions.groupByChromosome();
    List<Optional<IntBuffer>> cpgsByChromosome =
        positions.chromosomeNames().stream()
            .map(name -> Optional.ofNullable(genome.cpgs().get(name)))
            .toList();
    List<ProbeChain> chains =
        context
            .executor()
            .map(
                probesByChromosome.length,
                i ->
                    buildChain(
                        probesByChromosome[i],
                        cpgsByChromosome.get(i).orElse(IntBuffer.allocate(0)),
                        options));
    int coveredCount = 0;
    for (int i = 0; i < probesByChromosome.length; i++) {
      coveredCount += cpgsByChromosome.get(i).isPresent() ? probesByChromosome[i].length : 0;
    }
    checkGenomeCoverage(
        genome, coveredCount, chains.stream().mapToInt(chain -> chain.probes.length).sum());
    return linkProbes(chains, options);
  }

  /**
   * Returns the windows of Sandås et al. 2025: any positive correlation links adjacent probes
   * within {@code width} base pairs.
   */
  public Regions findWindows(int width) {
    List<ProbeChain> chains =
        Arrays.stream(positions.groupByChromosome())
            .map(probes -> new ProbeChain(probes, new int[probes.length]))
            .toList();
    return linkProbes(
        chains,
        new Options(
            OptionalDouble.of(WINDOW_MIN_R),
            OptionalDouble.empty(),
            width,
            width,
            ProbeCorrelator.Kind.PEARSON));
  }

  /** Returns the chain of those {@code probes} whose position is in {@code cpgs}. */
  private ProbeChain buildChain(int[] probes, IntBuffer cpgs, Options options) {
    int[] chainProbes = new int[probes.length];
    int[] cpgGaps = new int[probes.length];
    int length = 0;
    int previousIndex = 0;
    for (int probe : probes) {
      int position = positions.coordinates()[probe];
      int cpgIndex = findLowerBound(cpgs, previousIndex, position);
      if (cpgIndex < cpgs.limit() && cpgs.get(cpgIndex) == position) {
        boolean withinDistance =
            length > 0 && position - cpgs.get(previousIndex) <= options.maxDistance;
        for (int i = previousIndex; withinDistance && i < cpgIndex; i++) {
          cpgGaps[length] = Math.max(cpgGaps[length], cpgs.get(i + 1) - cpgs.get(i));
        }
        chainProbes[length++] = probe;
        previousIndex = cpgIndex;
      }
    }
    return new ProbeChain(Arrays.copyOf(chainProbes, length), Arrays.copyOf(cpgGaps, length));
  }

  /**
   * Returns the first index from {@code low} at which {@code cpgs} is at least {@code position}.
   */
  private static int findLowerBound(IntBuffer cpgs, int low, int position) {
    int high = cpgs.limit();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cpgs.get(middle) < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Rejects a {@code genome} of a different build, and logs the probes that it does not cover.
   *
   * @param coveredCount the number of probes on chromosomes of {@code genome}
   * @param onCpgCount the number of probes on CpGs of {@code genome}
   */
  private void checkGenomeCoverage(GenomeCpgs genome, int coveredCount, int onCpgCount) {
    if (coveredCount == 0) {
      throw InputException.of(
          "%s contains none of the probes' chromosomes; its sequences are %s. Set %s to the"
              + " reference genome of %s.",
          genome.source(),
          Messages.formatExamples(genome.cpgs().keySet()),
          Parameter.GENOME,
          positions.source());
    }
    if (onCpgCount < MIN_FRACTION_ON_CPGS * coveredCount) {
      throw InputException.of(
          "Only %,d of %s in %s map to a CpG of %s. Use files of the same genome build, with the"
              + " 1-based position of each probe's cytosine.",
          onCpgCount,
          Messages.formatCount(coveredCount, "probe"),
          positions.source(),
          genome.source());
    }
    RunLog log = context.log();
    int positionedCount = positions.countPositionedProbes();
    log.recordCount("Probes not on a CpG of the genome", positionedCount - onCpgCount);
    if (coveredCount < positionedCount) {
      log.addWarning(
          "%s does not contain the chromosomes of %s; each is treated as a singleton region.",
          genome.source(), Messages.formatCount(positionedCount - coveredCount, "probe"));
    }
  }

  private Regions linkProbes(List<ProbeChain> chains, Options options) {
    int[] probes = chains.stream().flatMapToInt(chain -> Arrays.stream(chain.probes)).toArray();
    int[] cpgGaps = chains.stream().flatMapToInt(chain -> Arrays.stream(chain.cpgGaps)).toArray();
    double[] cutoffs = new double[probes.length];
    Arrays.setAll(
        cutoffs,
        i ->
            i > 0
                    && areWithinDistance(probes[i - 1], probes[i], options.maxDistance)
                    && cpgGaps[i] <= options.maxCpgGap
                ? options.computeCutoff(Math.max(1, cpgGaps[i]), matrix.getSampleCount())
                : Double.NaN);
    ProbeCorrelator correlator = new ProbeCorrelator(matrix, options.correlation, groups);
    boolean[] linked = new boolean[probes.length];
    try (RunLog.Step step = context.log().startStep("Finding regions", probes.length)) {
      context
          .executor()
          .runPass(
              IndexRange.partition(probes.length, PROBES_PER_CHUNK),
              () -> range -> computeLinks(correlator, probes, cutoffs, range),
              (IndexRange range, boolean[] chunkLinks) -> {
                System.arraycopy(chunkLinks, 0, linked, range.from(), range.getLength());
                step.advance(range.getLength());
              });
    }
    Regions regions = Regions.createSingletons(matrix.getProbeCount());
    for (int i = 0, region = -1; i < probes.length; i++) {
      regions.labels()[probes[i]] = linked[i] ? region : ++region;
    }
    return regions;
  }

  private boolean areWithinDistance(int previousProbe, int probe, int maxDistance) {
    return positions.chromosomeIndices()[previousProbe] == positions.chromosomeIndices()[probe]
        && positions.coordinates()[probe] - positions.coordinates()[previousProbe] <= maxDistance;
  }

  /**
   * Returns whether each probe in {@code range} is linked to its predecessor. A NaN in {@code
   * cutoffs} prevents a link.
   */
  private static boolean[] computeLinks(
      ProbeCorrelator correlator, int[] probes, double[] cutoffs, IndexRange range) {
    ProbeCorrelator.ProbeBuffer[] buffers = {correlator.createBuffer(), correlator.createBuffer()};
    boolean[] linked = new boolean[range.getLength()];
    int lastLoadedIndex = -1;
    for (int i = range.from(); i < range.to(); i++) {
      int prefetchIndex = i + MethylationMatrix.PREFETCH_DISTANCE;
      if (prefetchIndex < range.to() && !Double.isNaN(cutoffs[prefetchIndex])) {
        correlator.prefetchRow(probes[prefetchIndex - 1]);
        correlator.prefetchRow(probes[prefetchIndex]);
      }
      if (Double.isNaN(cutoffs[i])) {
        continue;
      }
      if (lastLoadedIndex != i - 1) {
        correlator.loadRow(probes[i - 1], buffers[(i - 1) % 2]);
      }
      correlator.loadRow(probes[i], buffers[i % 2]);
      lastLoadedIndex = i;
      linked[i - range.from()] =
          correlator.computeCorrelation(buffers[0], buffers[1], cutoffs[i])
              > cutoffs[i] + CUTOFF_MARGIN;
    }
    return linked;
  }
}
