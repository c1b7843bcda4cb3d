package org.cpgscore.data;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.stats.Indices;

/**
 * The per-probe results of an EWAS. Every probe has a z statistic and a p-value; the other arrays
 * contain NaN where a value is neither in the file nor derivable from it.
 *
 * @param probeIds distinct base IDs
 * @param logP the natural logarithm of the two-sided p-value, always finite
 * @param positions the probe positions, if the file contains them
 * @param metadata the file's {@code #key=value} lines
 */
public record SummaryStatistics(
    String source,
    List<String> probeIds,
    double[] effect,
    double[] se,
    double[] z,
    double[] logP,
    double[] n,
    Optional<ProbePositions> positions,
    Map<String, String> metadata) {

  public int getProbeCount() {
    return probeIds.size();
  }

  /** Returns the statistics at {@code probeIndices}, in that order. */
  public SummaryStatistics selectProbes(int[] probeIndices) {
    return new SummaryStatistics(
        source,
        Indices.gather(probeIds, probeIndices),
        Indices.gather(effect, probeIndices),
        Indices.gather(se, probeIndices),
        Indices.gather(z, probeIndices),
        Indices.gather(logP, probeIndices),
        Indices.gather(n, probeIndices),
        positions.map(allPositions -> allPositions.selectProbes(probeIndices)),
        metadata);
  }

  /** Returns the statistics of the trait with the opposite coding. */
  public SummaryStatistics negateEffects() {
    return new SummaryStatistics(
        source,
        probeIds,
        Arrays.stream(effect).map(value -> -value).toArray(),
        se,
        Arrays.stream(z).map(value -> -value).toArray(),
        logP,
        n,
        positions,
        metadata);
  }

  /** Returns a copy with {@code n} replaced by {@code sampleSizes}. */
  public SummaryStatistics withSampleSizes(double[] sampleSizes) {
    return new SummaryStatistics(
        source, probeIds, effect, se, z, logP, sampleSizes, positions, metadata);
  }
}
