package org.cpgscore.workflow.discovery;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.MetaAnalysis;
import org.cpgscore.ewas.StudyPair;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.sumstats.SummaryStatisticsReader;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.qc.CohortFingerprint;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * The {@code meta} command: meta-analyses several EWASs.
 *
 * @param sampleSizes one per file, replacing the sizes in the files; or empty
 * @param signs 1 or −1 per file, which multiply its effects; or empty, to check the coding
 * @param model if empty, fixed effects if every file has effect sizes, and otherwise z-scores
 * @param minStudyCount the minimum number of studies that must contain a probe; if empty, a probe
 *     must be in every file that lists top hits only
 */
public record MetaJob(
    List<InputSource> files,
    ColumnSelection columnSelection,
    List<Double> sampleSizes,
    List<Integer> signs,
    Optional<MetaAnalysis.Model> model,
    OptionalInt minStudyCount,
    Optional<InputSource> manifest)
    implements SummaryStatisticsJob {
  private static final String HETEROGENEITY_P_COLUMN = "het_p";
  private static final String I2_COLUMN = "i2";

  public MetaJob {
    if (files.size() < 2) {
      throw InputException.of(
          "A meta-analysis requires two or more files, as in %s.",
          Parameter.SUMSTATS.withValue("a.tsv,b.tsv"));
    }
    if (!signs.isEmpty()
        && (signs.size() != files.size()
            || signs.stream().anyMatch(sign -> sign != 1 && sign != -1))) {
      throw InputException.of(
          "%s requires 1 or -1 for each of the %d files; found %s.",
          Parameter.SIGNS, files.size(), signs);
    }
    if (!sampleSizes.isEmpty() && sampleSizes.size() != files.size()) {
      throw InputException.of(
          "%s requires a sample size for each of the %d files; found %d.",
          Parameter.N, files.size(), sampleSizes.size());
    }
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.concat(files.stream(), manifest.stream()).toList();
  }

  @Override
  public EwasResult computeResult(ExecutionContext context) {
    RunLog log = context.log();
    List<SummaryStatistics> studies;
    try (RunLog.Step _ = log.startStep("Reading summary statistics", 0)) {
      studies = context.executor().map(files.size(), i -> readStudy(i, log));
    }
    MetaAnalysis.Model selectedModel = model.orElseGet(() -> selectDefaultModel(studies, log));
    validateStudies(studies, selectedModel, context);
    MetaAnalysis meta =
        MetaAnalysis.combineStudies(
            restrictToListedProbes(studies, log), selectedModel, minStudyCount.orElse(1));
    if (Arrays.stream(meta.studyCounts()).noneMatch(count -> count > 1)) {
      throw InputException.of(
          "No probe is in %d or more of the files. %s contains %s; %s contains %s.",
          Math.max(2, minStudyCount.orElse(1)),
          studies.getFirst().source(),
          Messages.formatExamples(studies.getFirst().probeIds()),
          studies.getLast().source(),
          Messages.formatExamples(studies.getLast().probeIds()));
    }
    return EwasResult.create(
        meta.stats(),
        createHeterogeneityColumns(meta),
        createMetadata(studies, selectedModel),
        studies.stream()
            .flatMap(study -> CohortFingerprint.parseFingerprints(study).stream())
            .toList(),
        manifest.map(ManifestReader::readManifest));
  }

  /** Reads a study, imputing missing sample sizes with its median unless a size was specified. */
  private SummaryStatistics readStudy(int fileIndex, RunLog log) {
    SummaryStatistics study =
        SummaryStatisticsReader.readStatistics(files.get(fileIndex), columnSelection, log);
    if (!signs.isEmpty() && signs.get(fileIndex) < 0) {
      study = study.negateEffects();
    }
    double defaultSize =
        sampleSizes.isEmpty()
            ? Statistics.median(Arrays.stream(study.n()).filter(n -> n > 0).toArray())
            : sampleSizes.get(fileIndex);
    return study.withSampleSizes(
        Arrays.stream(study.n())
            .map(n -> sampleSizes.isEmpty() && n > 0 ? n : defaultSize)
            .toArray());
  }

  private static boolean hasEffects(SummaryStatistics study) {
    return Arrays.stream(study.se()).anyMatch(se -> se > 0);
  }

  private static MetaAnalysis.Model selectDefaultModel(
      List<SummaryStatistics> studies, RunLog log) {
    for (SummaryStatistics study : studies) {
      if (!hasEffects(study)) {
        log.addNote(
            "%s has no effect sizes, so z-scores are combined, weighted by sample size.",
            study.source());
        return MetaAnalysis.Model.Z;
      }
    }
    return MetaAnalysis.Model.FIXED;
  }

  /**
   * Keeps the probes that every list of top hits contains. A probe is absent from such a list
   * because its result was weak, so pooling the other studies would overstate its effect.
   */
  private List<SummaryStatistics> restrictToListedProbes(
      List<SummaryStatistics> studies, RunLog log) {
    List<SummaryStatistics> topHitLists =
        studies.stream().filter(AlignedEwas::isTopHitsList).toList();
    if (topHitLists.isEmpty()) {
      return studies;
    }
    String names =
        topHitLists.stream().map(SummaryStatistics::source).collect(Collectors.joining(", "));
    if (minStudyCount.isPresent()) {
      if (minStudyCount.getAsInt() < studies.size()) {
        log.addWarning(
            "Only top hits are listed in %s, so the combined effects of the probes that are absent"
                + " there are biased away from zero.",
            names);
      }
      return studies;
    }
    Set<String> listedIds = new HashSet<>(topHitLists.getFirst().probeIds());
    topHitLists.forEach(study -> listedIds.retainAll(new HashSet<>(study.probeIds())));
    if (listedIds.isEmpty()) {
      throw InputException.of(
          "Only top hits are listed in %s, and no probe is in all of these files, so every combined"
              + " effect would be biased away from zero. Use complete results, or accept the bias"
              + " with %s.",
          names, Parameter.MIN_STUDIES.withValue(1));
    }
    log.addNote(
        "Only top hits are listed in %s, so only the %s in every such list are combined. The"
            + " others would be biased away from zero; %s keeps them.",
        names, Messages.formatCount(listedIds.size(), "probe"), Parameter.MIN_STUDIES.withValue(1));
    return studies.stream()
        .map(study ->
            study.selectProbes(
                Indices.filter(
                    study.getProbeCount(), i -> listedIds.contains(study.probeIds().get(i)))))
        .toList();
  }

  private void validateStudies(
      List<SummaryStatistics> studies, MetaAnalysis.Model selectedModel, ExecutionContext context) {
    studies.forEach(study -> validateStudy(study, selectedModel, context.log()));
    List<StudyPair.Study> described =
        context
            .executor()
            .map(
                studies.size(),
                i ->
                    StudyPair.Study.describeStudy(
                        studies.get(i), AlignedEwas.isTopHitsList(studies.get(i))));
    for (int i = 1; i < studies.size(); i++) {
      StudyPair.Study second = described.get(i);
      List<Optional<String>> conflicts =
          context.executor().map(i, j -> findConflict(described.get(j), second, selectedModel));
      for (int j = 0; j < i; j++) {
        if (conflicts.get(j).isPresent()) {
          throw new InputException(conflicts.get(j).get());
        }
        logTraitMismatch(studies.get(j), second.stats(), context.log());
      }
    }
  }

  private static void validateStudy(
      SummaryStatistics study, MetaAnalysis.Model selectedModel, RunLog log) {
    if (selectedModel != MetaAnalysis.Model.Z && !hasEffects(study)) {
      throw InputException.of(
          "%s has no effect sizes, which inverse-variance weighting requires. Combine z-scores with"
              + " %s.",
          study.source(), Parameter.MODEL.withValue("z"));
    }
    if (Double.isNaN(study.n()[0])) {
      if (selectedModel == MetaAnalysis.Model.Z) {
        throw InputException.of(
            "%s has no sample size. Specify one for each file with %s.",
            study.source(), Parameter.N);
      }
      log.addNote(
          "%s has no sample size, so n is NA for its probes. Specify one for each file with %s.",
          study.source(), Parameter.N);
    }
  }

  /** Returns the reason why two studies cannot be pooled, if there is one. */
  private Optional<String> findConflict(
      StudyPair.Study firstStudy, StudyPair.Study secondStudy, MetaAnalysis.Model selectedModel) {
    SummaryStatistics first = firstStudy.stats();
    SummaryStatistics second = secondStudy.stats();
    StudyPair pair = new StudyPair(firstStudy, secondStudy);
    boolean isCopy =
        first.probeIds().equals(second.probeIds()) && Arrays.equals(first.z(), second.z());
    if (isCopy
        || pair.isDuplicate()
        || !Collections.disjoint(
            CohortFingerprint.parseFingerprints(first),
            CohortFingerprint.parseFingerprints(second))) {
      return Optional.of(
          Messages.format(
              "%s and %s contain results from the same samples, which would be counted twice."
                  + " Remove one of them from %s.",
              first.source(), second.source(), Parameter.SUMSTATS));
    }
    if (signs.isEmpty() && pair.hasOppositeSigns()) {
      return Optional.of(
          Messages.format(
              "The top hits have opposite signs in %s and %s, so the trait appears to be coded in"
                  + " opposite directions and the effects would cancel. Set %s to 1 for each file"
                  + " to keep and -1 for each to reverse.",
              first.source(), second.source(), Parameter.SIGNS));
    }
    return selectedModel == MetaAnalysis.Model.Z
        ? Optional.empty()
        : findUnitConflict(first, second, pair);
  }

  /** Returns whether both studies have the metadata {@code key}, with different values. */
  private static boolean hasConflictingMetadata(
      SummaryStatistics first, SummaryStatistics second, String key) {
    String value = first.metadata().get(key);
    return value != null && !value.equalsIgnoreCase(second.metadata().getOrDefault(key, value));
  }

  private static void logTraitMismatch(
      SummaryStatistics first, SummaryStatistics second, RunLog log) {
    for (String key : List.of(EwasResult.TRAIT_KEY, EwasResult.CASE_KEY)) {
      if (hasConflictingMetadata(first, second, key)) {
        log.addWarning(
            "The %s is %s in %s and %s in %s. They are assumed to be equivalent.",
            key,
            Messages.quote(first.metadata().getOrDefault(key, "")),
            first.source(),
            Messages.quote(second.metadata().getOrDefault(key, "")),
            second.source());
      }
    }
  }

  private static Optional<String> findUnitConflict(
      SummaryStatistics first, SummaryStatistics second, StudyPair pair) {
    if (hasConflictingMetadata(first, second, EwasResult.SCALE_KEY)) {
      return Optional.of(
          Messages.format(
              "%s has effects on the scale %s and %s on the scale %s. Combine their z-scores with"
                  + " %s.",
              first.source(),
              first.metadata().get(EwasResult.SCALE_KEY),
              second.source(),
              second.metadata().get(EwasResult.SCALE_KEY),
              Parameter.MODEL.withValue("z")));
    }
    if (!pair.hasDifferentUnits()) {
      return Optional.empty();
    }
    return Optional.of(
        Messages.format(
            "The effects in %s and %s appear to have different units: %stheir standard errors"
                + " differ %.0f-fold. Convert them to one unit, or combine their z-scores with"
                + " %s%s.",
            first.source(),
            second.source(),
            pair.hasSampleSizes() ? "at equal sample size, " : "",
            pair.computeSeFoldDifference(),
            Parameter.MODEL.withValue("z"),
            pair.hasSampleSizes()
                ? ""
                : ". If the sample sizes explain the difference, set " + Parameter.N));
  }

  /** Summarises the heterogeneity in a {@code result} of this job, overall and at its hits. */
  public static String describeHeterogeneity(EwasResult result) {
    IntToDoubleFunction heterogeneityP = findColumn(result, HETEROGENEITY_P_COLUMN);
    SummaryStatistics statistics = result.statistics();
    double[] pValues =
        IntStream.range(0, statistics.getProbeCount()).mapToDouble(heterogeneityP).toArray();
    int[] pooledIndices = Indices.filter(pValues.length, i -> !Double.isNaN(pValues[i]));
    double logThreshold = Math.log(0.05 / statistics.getProbeCount());
    double[] hitI2 =
        Arrays.stream(pooledIndices)
            .filter(i -> statistics.logP()[i] < logThreshold)
            .mapToDouble(findColumn(result, I2_COLUMN))
            .toArray();
    String overall =
        Messages.format(
            "Heterogeneity: Cochran's Q has p < 0.05 at %.1f%% of the %s in two or more studies"
                + " (5%% by chance).",
            100.0 * Arrays.stream(pValues).filter(p -> p < 0.05).count() / pooledIndices.length,
            Messages.formatCount(pooledIndices.length, "probe"));
    return hitI2.length == 0
        ? overall
        : Messages.format(
            "%s The median I² of the %s among them is %.0f%%.",
            overall,
            Messages.formatCount(hitI2.length, "significant probe"),
            Statistics.median(hitI2));
  }

  private static IntToDoubleFunction findColumn(EwasResult result, String name) {
    return result.extraColumns().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow()
        .values();
  }

  private static List<SummaryStatisticsWriter.ExtraColumn> createHeterogeneityColumns(
      MetaAnalysis meta) {
    return List.of(
        new SummaryStatisticsWriter.ExtraColumn("studies", i -> meta.studyCounts()[i]),
        new SummaryStatisticsWriter.ExtraColumn("q", i -> meta.q()[i]),
        new SummaryStatisticsWriter.ExtraColumn(
            HETEROGENEITY_P_COLUMN, meta::computeHeterogeneityP),
        new SummaryStatisticsWriter.ExtraColumn(I2_COLUMN, meta::computeI2),
        new SummaryStatisticsWriter.ExtraColumn("tau2", i -> meta.tau2()[i]));
  }

  /** Returns the metadata on which all {@code studies} agree, and the name of the model. */
  private Map<String, String> createMetadata(
      List<SummaryStatistics> studies, MetaAnalysis.Model selectedModel) {
    Map<String, String> metadata = new LinkedHashMap<>();
    for (String key : List.of(EwasResult.TRAIT_KEY, EwasResult.CASE_KEY, EwasResult.SCALE_KEY)) {
      String value = studies.getFirst().metadata().get(key);
      if (value != null
          && studies.stream().allMatch(study -> value.equals(study.metadata().get(key)))) {
        metadata.put(key, value);
      }
    }
    if (signs.contains(-1)) {
      metadata.remove(EwasResult.CASE_KEY);
    }
    metadata.put("model", selectedModel.name().toLowerCase(Locale.ROOT));
    return metadata;
  }
}
