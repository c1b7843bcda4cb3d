package org.cpgscore.align;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * A target cohort joined to one or more EWAS. The target owns the probe index: its probes are those
 * that vary and that at least one EWAS covers, sorted by ID so that no result depends on the row
 * order of a file. The reference and the positions use the same index.
 *
 * @param ewasList the EWAS of the trait of interest first
 * @param reference a second cohort in which correlations between probes are estimated
 */
public record AlignedStudy(
    Cohort target,
    List<AlignedEwas> ewasList,
    Optional<Cohort> reference,
    Optional<ProbePositions> positions) {

  /**
   * Joins the inputs by probe ID, excluding probes that are constant in either cohort.
   *
   * @param manifest if empty, positions are taken from the first EWAS
   */
  public static AlignedStudy align(
      List<EwasInput> ewasInputs,
      Cohort cohort,
      Optional<Cohort> reference,
      Optional<Manifest> manifest,
      RunLog log) {
    List<String> cohortProbes = cohort.matrix().probeIds();
    List<int[]> ewasRows =
        ewasInputs.stream().map(input -> matchProbes(cohort, input.stats())).toList();
    reference.ifPresent(other -> ewasInputs.forEach(input -> matchProbes(other, input.stats())));
    int[] referenceRows =
        reference
            .map(other -> ProbeIds.matchIds(cohortProbes, other.matrix().probeIds()))
            .orElseGet(() -> Indices.range(cohortProbes.size()));
    int[] sharedRows =
        Indices.filter(
            cohortProbes.size(), row -> referenceRows[row] >= 0 && isCoveredByAny(ewasRows, row));
    Cohort correlationCohort = reference.orElse(cohort);
    int[] variableRows =
        Arrays.stream(sharedRows)
            .filter(
                row -> cohort.hasVariance(row) && correlationCohort.hasVariance(referenceRows[row]))
            .toArray();
    int[] targetRows =
        Indices.gather(
            variableRows, ProbeIds.sortIndices(Indices.gather(cohortProbes, variableRows)));
    logProbeCounts(sharedRows.length, targetRows.length, cohort, log);

    Cohort target = cohort.selectProbes(targetRows);
    logMissingValues(target, log);
    List<int[]> rowsByEwas =
        ewasRows.stream().map(rows -> Indices.gather(rows, targetRows)).toList();
    List<AlignedEwas> ewasList =
        IntStream.range(0, ewasInputs.size())
            .mapToObj(
                i -> AlignedEwas.alignToTarget(ewasInputs.get(i), rowsByEwas.get(i), target, log))
            .toList();
    Optional<ProbePositions> positions =
        manifest
            .map(source -> ProbeLocator.locateProbes(source, target.matrix().probeIds(), log))
            .or(() ->
                ewasInputs
                    .getFirst()
                    .stats()
                    .positions()
                    .map(listed -> listed.selectProbes(rowsByEwas.getFirst()))
                    .filter(listed -> listed.countPositionedProbes() > 0));
    return new AlignedStudy(
        target,
        ewasList,
        reference.map(other -> other.selectProbes(Indices.gather(referenceRows, targetRows))),
        positions);
  }

  /** Returns the EWAS of the trait of interest. */
  public AlignedEwas getPrimaryEwas() {
    return ewasList.getFirst();
  }

  /** Returns the study of one EWAS alone, whose probe index is that of the EWAS's arrays. */
  public AlignedStudy restrictToEwas(int ewasIndex) {
    AlignedEwas ewas = ewasList.get(ewasIndex);
    int[] probeIndices = ewas.probeIndices();
    if (probeIndices.length == getProbeCount()) {
      return new AlignedStudy(target, List.of(ewas), reference, positions);
    }
    return new AlignedStudy(
        target.selectProbes(probeIndices),
        List.of(ewas.withConsecutiveIndices()),
        reference.map(cohort -> cohort.selectProbes(probeIndices)),
        positions.map(all -> all.selectProbes(probeIndices)));
  }

  public int getProbeCount() {
    return target.getProbeCount();
  }

  public List<String> getProbeIds() {
    return target.matrix().probeIds();
  }

  /** Returns the cohort in which correlations between probes are estimated. */
  public Cohort getCorrelationCohort() {
    return reference.orElse(target);
  }

  /** Returns, for each probe of {@code cohort}, its row in {@code stats}, or −1. */
  private static int[] matchProbes(Cohort cohort, SummaryStatistics stats) {
    int[] rows = ProbeIds.matchIds(cohort.matrix().probeIds(), stats.probeIds());
    if (Arrays.stream(rows).allMatch(row -> row < 0)) {
      throw InputException.of(
          "%s and %s have no probe in common. The first has %s; the second has %s. Check that both"
              + " use the same kind of probe ID.",
          stats.source(),
          cohort.matrix().name(),
          Messages.formatExamples(stats.probeIds()),
          Messages.formatExamples(cohort.matrix().probeIds()));
    }
    return rows;
  }

  private static boolean isCoveredByAny(List<int[]> ewasRows, int cohortRow) {
    for (int[] rows : ewasRows) {
      if (rows[cohortRow] >= 0) {
        return true;
      }
    }
    return false;
  }

  private static void logProbeCounts(int sharedCount, int usedCount, Cohort cohort, RunLog log) {
    log.recordCount("Probes in both the EWAS and the methylation data", sharedCount);
    log.recordCount("Probes excluded as constant", sharedCount - usedCount);
    log.recordCount("Probes used", usedCount);
    if (usedCount == 0) {
      throw InputException.of(
          "None of the %s common to the inputs varies among the %s of %s. Building a score requires"
              + " probes that vary between samples.",
          Messages.formatCount(sharedCount, "probe"),
          Messages.formatCount(cohort.getSampleCount(), "sample"),
          cohort.matrix().name());
    }
    if (usedCount < sharedCount) {
      log.addNote("Excluded %s.", Messages.formatCount(sharedCount - usedCount, "constant probe"));
    }
  }

  private static void logMissingValues(Cohort cohort, RunLog log) {
    long missingCount = Arrays.stream(cohort.missingCounts()).asLongStream().sum();
    log.recordCount("Missing values imputed with the probe mean", missingCount);
    if (missingCount > 0) {
      log.addNote(
          "Imputed %s with probe means.", Messages.formatCount(missingCount, "missing value"));
    }
  }
}
