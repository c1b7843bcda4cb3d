package org.cpgscore.align;

import java.util.Optional;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * Excludes probes on X and Y. Their variance is mostly sex, so any weight on them makes a score
 * predict sex, even if the EWAS adjusted for it.
 */
public final class SexChromosomeFilter {

  private static final String SUBJECT = "Sex chromosomes";

  private SexChromosomeFilter() {}

  /**
   * Returns {@code stats} without the probes on X and Y.
   *
   * @param manifest if empty, chromosomes are taken from {@code stats}
   */
  public static SummaryStatistics dropSexChromosomeProbes(
      SummaryStatistics stats, Optional<Manifest> manifest, RunLog log) {
    Optional<ProbePositions> positions =
        manifest
            .map(source -> source.lookUpPositions(stats.probeIds()))
            .or(stats::positions)
            .filter(known -> known.countPositionedProbes() > 0);
    if (positions.isEmpty()) {
      log.recordInterpretation(
          SUBJECT,
          "no chromosomes are known, so any X and Y probes were retained; set %s to exclude them",
          Parameter.MANIFEST);
      return stats;
    }
    int[] retainedRows =
        Indices.filter(
            stats.getProbeCount(),
            row -> !Chromosomes.isSexChromosome(positions.get().getChromosomeName(row)));
    int excludedCount = stats.getProbeCount() - retainedRows.length;
    log.recordCount("EWAS probes excluded on X and Y", excludedCount);
    if (retainedRows.length == 0) {
      throw InputException.of(
          "Every probe of %s is on chromosome X or Y, which are excluded by default. Set %s to use"
              + " them.",
          stats.source(), Parameter.KEEP_SEX_CHROMOSOMES);
    }
    if (excludedCount == 0) {
      return stats;
    }
    log.recordInterpretation(
        SUBJECT,
        "excluded %s on X and Y (%s retains them)",
        Messages.formatCount(excludedCount, "EWAS probe"),
        Parameter.KEEP_SEX_CHROMOSOMES);
    return stats.selectProbes(retainedRows);
  }
}
