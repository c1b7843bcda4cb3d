package org.cpgscore.workflow.score;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.align.EwasInput;
import org.cpgscore.align.SexChromosomeFilter;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.data.Weights;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.genome.Manifest;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.sumstats.SummaryStatisticsReader;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.Requirement;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.RepeatDetector;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.LoadedPhenotypes;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.MethodInputsFactory;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionFinder;
import org.cpgscore.workflow.input.RegionOptions;

/**
 * The input files of a run, read and aligned.
 *
 * @param ewas every probe of the summary statistics, including those absent from the target
 * @param comparators the scores of the published weights
 * @param sampleQc the quality control of the target; the other components omit its failed arrays
 */
public record LoadedStudy(
    SummaryStatistics ewas,
    MethodInputs inputs,
    Optional<Outcome> outcome,
    List<Predictor> comparators,
    SampleQc sampleQc) {

  private static final int MAX_LISTED_COLUMNS = 40;

  public static LoadedStudy loadStudy(RunJob job, ExecutionContext context) {
    RunLog log = context.log();
    RegionOptions regionOptions = job.regions();
    Supplier<Optional<Manifest>> manifest =
        context
            .executor()
            .runInBackground(() -> regionOptions.manifest().map(ManifestReader::readManifest));
    List<Weights> comparatorWeights = ComparisonLoader.loadWeights(job.comparison(), log);
    SummaryStatistics ewas;
    try (RunLog.Step _ = log.startStep("Reading " + job.ewas().file().getName(), 0)) {
      ewas = SummaryStatisticsReader.readStatistics(job.ewas().file(), job.ewas().columns(), log);
    }
    MethodInputsFactory factory = new MethodInputsFactory(job.methods(), regionOptions);
    boolean requiresAllProbes =
        factory.isRequired(Requirement.REGIONS) && regionOptions.genome().isPresent();
    Predicate<String> isRequested =
        requiresAllProbes ? _ -> true : ProbeIds.createMembershipTest(ewas.probeIds());
    Optional<Scale> scale = job.methylation().scale();
    Cohort allSamples =
        CohortLoader.loadStudyCohort(
            new MatrixOptions(job.methylation().target(), scale),
            job.phenotypes(),
            isRequested.or(WeightsLoader.createProbePredicate(comparatorWeights)),
            context);
    log.recordCount("Samples in " + allSamples.matrix().name(), allSamples.getSampleCount());
    SampleQc screening = SampleQc.screenCohort(allSamples, context);
    screening.logFailedArrays(allSamples.matrix().name(), log);
    Cohort target = screening.selectRetained(allSamples, context.executor());
    List<Predictor> comparators =
        ComparisonLoader.computeScores(
            job.comparison(), comparatorWeights, target.matrix(), scale, context);
    FingerprintCheck.requireDisjointSamples(
        ewas, target.matrix(), job.methylation().target(), context);

    LoadedPhenotypes phenotypes =
        PhenotypeLoader.loadPhenotypes(job.phenotypes(), target.matrix().sampleIds(), log);
    requirePhenotypesUsed(job.phenotypes(), phenotypes);
    Optional<Cohort> reference =
        Optional.of(job.methylation().reference())
            .filter(files -> !files.isEmpty())
            .map(files -> loadReference(files, isRequested, context));
    SummaryStatistics usedStatistics =
        job.methylation().keepSexChromosomes()
            ? ewas
            : SexChromosomeFilter.dropSexChromosomeProbes(ewas, manifest.get(), log);
    AlignedStudy study =
        AlignedStudy.align(
            List.of(new EwasInput(usedStatistics, job.ewas().options())),
            target,
            reference,
            manifest.get(),
            log);

    RegionFinder finder =
        new RegionFinder(
            study.getCorrelationCohort().matrix(),
            study.positions(),
            reference.isEmpty() ? phenotypes.groups() : Optional.empty(),
            regionOptions,
            job.methods().seed(),
            context);
    MethylationMatrix allProbes = reference.orElse(target).matrix();
    Supplier<RegionFinder> genomeWideFinder =
        () -> {
          Manifest positions =
              manifest
                  .get()
                  .orElseGet(() -> new Manifest(ewas.probeIds(), ewas.positions().orElseThrow()));
          return finder.withProbes(allProbes, positions.lookUpPositions(allProbes.probeIds()));
        };
    SampleQc sampleQc = screening.withRepeats(RepeatDetector.findRepeats(target, context));
    MethodInputs inputs =
        factory.createInputs(
            study, sampleQc.mergeFamilies(phenotypes.families(), log), finder, genomeWideFinder);
    return new LoadedStudy(ewas, inputs, phenotypes.outcome(), comparators, sampleQc);
  }

  private static Cohort loadReference(
      List<InputSource> files, Predicate<String> isRequested, ExecutionContext context) {
    Cohort cohort =
        CohortLoader.loadCohort(new MatrixOptions(files, Optional.empty()), isRequested, context);
    SampleQc screening = SampleQc.screenCohort(cohort, context);
    if (screening.countExcludedSamples() > 0) {
      context
          .log()
          .addNote(
              "Excluded %s of the reference cohort %s.",
              Messages.formatCount(screening.countExcludedSamples(), "failed array"),
              cohort.matrix().name());
    }
    return screening.selectRetained(cohort, context.executor());
  }

  private static void requirePhenotypesUsed(PhenotypeOptions options, LoadedPhenotypes loaded) {
    boolean isUsed =
        options.trait().isPresent() || options.group().isPresent() || options.family().isPresent();
    if (!options.files().isEmpty() && !isUsed) {
      throw InputException.of(
          "%s requires %s. The columns are %s.",
          Parameter.PHENO,
          Parameter.TRAIT,
          Messages.formatList(loaded.phenotypes().getColumnNames(), MAX_LISTED_COLUMNS));
    }
  }
}
