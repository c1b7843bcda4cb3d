package org.cpgscore.workflow.input;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.cpgscore.align.ProbeLocator;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.genome.Chromosomes;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.dataset.ProbeListReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/** Reads a methylation matrix as a {@link Cohort}, and filters its probes. */
public final class CohortLoader {
  private CohortLoader() {}

  /**
   * Reads and validates the requested probes of the samples that an analysis of {@code phenotypes}
   * uses.
   */
  public static Cohort loadStudyCohort(
      MatrixOptions options,
      PhenotypeOptions phenotypes,
      Predicate<String> isRequested,
      ExecutionContext context) {
    MethylationMatrix allSamples = MatrixReader.readMatrix(options.files(), isRequested, context);
    TraitLeakage.requireUnprotectedTrait(allSamples, phenotypes);
    MethylationMatrix matrix = PhenotypeLoader.selectSubset(allSamples, phenotypes, context.log());
    Scale scale = options.scale().orElseGet(() -> MatrixScales.detectScale(matrix));
    if (options.scale().isEmpty() && scale != Scale.BETA) {
      context.log().addNote("%s contains %s.", matrix.name(), scale.plural());
    }
    return Cohort.computeMoments(matrix, scale, context.executor());
  }

  /** Reads and validates every probe. */
  public static Cohort loadCohort(MatrixOptions options, ExecutionContext context) {
    return loadCohort(options, _ -> true, context);
  }

  /** Reads and validates at least the probes whose IDs satisfy {@code isRequested}. */
  public static Cohort loadCohort(
      MatrixOptions options, Predicate<String> isRequested, ExecutionContext context) {
    return loadStudyCohort(options, PhenotypeOptions.NONE, isRequested, context);
  }

  /**
   * Returns the samples at {@code sampleIndices}, in that order, and the probes that vary among
   * them, sorted by ID. Logs the numbers of constant and retained probes.
   */
  public static Cohort dropConstantProbes(
      Cohort cohort, int[] sampleIndices, ExecutionContext context) {
    Cohort subset =
        Arrays.equals(sampleIndices, Indices.range(cohort.getSampleCount()))
            ? cohort
            : Cohort.computeMoments(
                cohort.matrix().selectSamples(sampleIndices), cohort.scale(), context.executor());
    int[] probeIndices =
        Arrays.stream(ProbeIds.sortIndices(cohort.matrix().probeIds()))
            .filter(subset::hasVariance)
            .toArray();
    if (probeIndices.length == 0) {
      throw InputException.of(
          "No probe of %s varies among the %s included in the analysis.",
          cohort.matrix().name(), Messages.formatCount(sampleIndices.length, "sample"));
    }
    context
        .log()
        .recordCount("Probes excluded as constant", cohort.getProbeCount() - probeIndices.length);
    context.log().recordCount("Probes used", probeIndices.length);
    return subset.selectProbes(probeIndices);
  }

  /**
   * Returns {@code cohort} without the probes of {@code filter}, and logs each criterion's count.
   */
  public static Cohort applyProbeFilter(Cohort cohort, ProbeFilter filter, RunLog log) {
    List<String> probeIds = cohort.matrix().probeIds();
    BitSet dropped = new BitSet();
    for (InputSource probeList : filter.probeLists()) {
      Arrays.stream(findListedProbes(probeList, probeIds, log)).forEach(dropped::set);
    }
    filter
        .sexChromosomeManifest()
        .ifPresent(manifest ->
            Arrays.stream(findSexChromosomeProbes(manifest, probeIds, log)).forEach(dropped::set));
    if (dropped.cardinality() == probeIds.size()) {
      throw InputException.of(
          "Every probe of %s would be dropped. The files of %s must list only the probes to drop.",
          cohort.matrix().name(), Parameter.DROP);
    }
    return cohort.selectProbes(Indices.filter(probeIds.size(), i -> !dropped.get(i)));
  }

  private static int[] findListedProbes(InputSource probeList, List<String> probeIds, RunLog log) {
    Set<String> listedIds = ProbeListReader.readProbeIds(probeList);
    int[] probeIndices = Indices.filter(probeIds.size(), i -> listedIds.contains(probeIds.get(i)));
    if (probeIndices.length == 0 && listedIds.stream().noneMatch(ProbeIds::isProbeId)) {
      throw InputException.of(
          "%s lists no probe IDs. It contains %s; the matrix contains %s.",
          probeList.getName(),
          Messages.formatExamples(listedIds),
          Messages.formatExamples(probeIds));
    }
    log.addNote(
        "Dropping %s listed in %s.",
        Messages.formatCount(probeIndices.length, "probe"), probeList.getName());
    return probeIndices;
  }

  private static int[] findSexChromosomeProbes(
      InputSource manifest, List<String> probeIds, RunLog log) {
    ProbePositions positions =
        ProbeLocator.locateProbes(
            ManifestReader.readManifest(manifest), probeIds, RunLog.createSilent());
    int[] probeIndices =
        Indices.filter(
            probeIds.size(), i -> Chromosomes.isSexChromosome(positions.getChromosomeName(i)));
    log.addNote(
        "Dropping %s on the sex chromosomes.", Messages.formatCount(probeIndices.length, "probe"));
    int unpositionedCount = probeIds.size() - positions.countPositionedProbes();
    if (unpositionedCount > 0) {
      log.addWarning(
          "%s has no position for %s; %s does not drop them.",
          positions.source(), Messages.formatCount(unpositionedCount, "probe"), Parameter.DROP_SEX);
    }
    return probeIndices;
  }
}
