package org.cpgscore.workflow.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.cpgscore.align.ProbeLocator;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.Requirement;
import org.cpgscore.methods.registry.MethodRegistry;
import org.cpgscore.methods.registry.MethodRunner;
import org.cpgscore.report.simulation.StudyReport;
import org.cpgscore.report.tables.StudyTables;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.study.Population;
import org.cpgscore.simulation.study.ReplicateRunner;
import org.cpgscore.simulation.study.Scenario;
import org.cpgscore.simulation.study.StudyPlan;
import org.cpgscore.simulation.study.StudyResults;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.CheckpointFile;
import org.cpgscore.workflow.ResumableJob;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.CovariateModel;
import org.cpgscore.workflow.input.CovariateModelLoader;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.MethodInputsFactory;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.ModelOptions;
import org.cpgscore.workflow.input.RegionFinder;
import org.cpgscore.workflow.input.RegionOptions;

/**
 * Runs the simulation design of Chen et al. 2023 on any methylation matrix.
 *
 * @param model the covariates of each EWAS; its group column stratifies the samples and is not a
 *     covariate
 */
public record SimulateStudyJob(
    MatrixOptions methylation,
    ModelOptions model,
    RegionOptions regions,
    MethodOptions methods,
    ScenarioOptions design,
    ReplicateOptions replicateOptions)
    implements ResumableJob<SimulateStudyJob.Result> {

  /**
   * Limits the result size, because the values of all replicates are kept in memory and written.
   */
  private static final long MAX_RESULT_VALUE_COUNT = 50_000_000;

  /** An EWAS with fewer residual degrees of freedom is uninformative. */
  private static final int MIN_RESIDUAL_DEGREES_OF_FREEDOM = 5;

  /**
   * The analysis settings and the number of replicates.
   *
   * @param includeStack whether the stacked score is evaluated in addition to each method's
   * @param alpha the significance level of every test
   */
  public record ReplicateOptions(
      EwasKernel.Estimator estimator, boolean includeStack, double alpha, int replicateCount) {}

  public SimulateStudyJob {
    Optional<String> group = model.phenotypes().group();
    if (group.isEmpty() && (design.requiresGroups() || design.split().group().isPresent())) {
      throw InputException.of(
          "%s, %s and %s require %s and %s.",
          Parameter.PAPER,
          Parameter.ANCESTRY_VARIANCE,
          Parameter.TRAIN_GROUP,
          Parameter.PHENO,
          Parameter.GROUP);
    }
    if (!model.phenotypes().files().isEmpty()
        && model.phenotypes().subsets().isEmpty()
        && model.listCovariateColumns(List.of()).isEmpty()) {
      throw InputException.of(
          "%s requires %s or %s, because the trait is simulated and no other column is read.",
          Parameter.PHENO, Parameter.GROUP, Parameter.COVARIATES);
    }
    if (design.requiresRegions() && !hasRegions(regions)) {
      throw InputException.of(
          "Simulating causal probes in regions requires %s, or both %s and %s.",
          Parameter.REGIONS, Parameter.GENOME, Parameter.MANIFEST);
    }
    if (regions.genome().isPresent() && regions.manifest().isEmpty()) {
      throw InputException.of(
          "Finding regions with %s requires %s.", Parameter.GENOME, Parameter.MANIFEST);
    }
    List<MethodName> methodNames = resolveMethods(methods, regions);
    methods.requireSettingsApplicable(methodNames);
    if (replicateOptions.includeStack && methodNames.size() < 2) {
      throw InputException.of(
          "%s requires at least two methods in %s, not %d.",
          Parameter.STACK, Parameter.METHODS, methodNames.size());
    }
  }

  private static boolean hasRegions(RegionOptions regions) {
    return regions.regions().isPresent() || regions.genome().isPresent();
  }

  /** Returns the named methods, or else the thresholding methods that the inputs allow. */
  private static List<MethodName> resolveMethods(MethodOptions methods, RegionOptions regions) {
    Set<Requirement> satisfiable =
        new MethodInputsFactory(methods, regions).listSatisfiableRequirements();
    if (methods.named().isEmpty()) {
      return Arrays.stream(MethodName.values())
          .filter(MethodName::isThresholding)
          .filter(name ->
              MethodRegistry.getDescriptor(name).findUnmetRequirement(satisfiable).isEmpty())
          .toList();
    }
    methods.getRequestedMethods().forEach(name -> MethodRunner.requireSatisfied(name, satisfiable));
    return methods.getRequestedMethods();
  }

  /**
   * The replicates' results.
   *
   * @param adjustments a description of what each EWAS adjusted for
   */
  public record Result(StudyResults results, String matrixName, String adjustments) {}

  @Override
  public List<InputSource> listInputs() {
    return Stream.of(methylation.files(), model.listInputs(), regions.listInputs())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public RunDescriptor getRunDescriptor() {
    return new RunDescriptor("simulate study", methods.seed());
  }

  @Override
  public Result computeResult(
      Path stagingDirectory, CheckpointFile checkpoint, ExecutionContext context) {
    RunLog log = context.log();
    logSkippedFeatures(log);

    Cohort fullCohort =
        CohortLoader.loadStudyCohort(methylation, model.phenotypes(), _ -> true, context);
    CovariateModel covariateModel = loadCovariates(fullCohort.matrix().sampleIds(), log);
    int[] idOrder =
        Indices.argsort(
            Indices.gather(fullCohort.matrix().sampleIds(), covariateModel.sampleIndices()));
    int[] sampleIndices = Indices.gather(covariateModel.sampleIndices(), idOrder);
    CategoricalVariable groups =
        model
            .phenotypes()
            .group()
            .map(name ->
                covariateModel
                    .phenotypes()
                    .getCategoricalVariable(name)
                    .selectSamples(sampleIndices))
            .orElseGet(() ->
                new CategoricalVariable(
                    "", List.of(SampleSubset.ALL), new int[sampleIndices.length]));
    List<NumericVariable> covariates =
        covariateModel.covariates().stream()
            .map(term -> new NumericVariable(term.name(), Indices.gather(term.values(), idOrder)))
            .toList();
    StudyPlan plan = createPlan(groups, covariates.size(), log);
    log.recordCount("Samples", sampleIndices.length);
    ReplicateRunner runner =
        new ReplicateRunner(
            createPopulation(
                CohortLoader.dropConstantProbes(fullCohort, sampleIndices, context),
                groups,
                covariates,
                context),
            plan,
            context);

    StudyResults results =
        new StudyResults(
            plan,
            checkpoint.computeRemaining(
                "Replicates", runner.getBatchCount(), runner::runBatch, log));
    return new Result(results, fullCohort.matrix().name(), describeAdjustments(covariates.size()));
  }

  @Override
  public void writeResult(Result result, Path stagingDirectory, ExecutionContext context) {
    StudyTables.writeTables(result.results, stagingDirectory);
    StudyReport.createPage(result.results, result.matrixName, result.adjustments)
        .writeTo(stagingDirectory);
  }

  @Override
  public Map<String, Object> createRunMetadata(Result result) {
    return Map.of(
        "scenarios", result.results.getPlan().scenarios().stream().map(Scenario::getName).toList());
  }

  private void logSkippedFeatures(RunLog log) {
    Set<Requirement> satisfiable =
        new MethodInputsFactory(methods, regions).listSatisfiableRequirements();
    for (MethodName name : MethodName.values()) {
      if (name.isThresholding() && methods.named().isEmpty()) {
        MethodRegistry.getDescriptor(name)
            .findUnmetRequirement(satisfiable)
            .ifPresent(unmet -> log.addNote("Skipped %s: %s.", name.id(), unmet.describeRemedy()));
      }
    }
    if (!hasRegions(regions)) {
      log.addNote("No regions are defined, so causal probes are sampled uniformly.");
    }
  }

  private String describeAdjustments(int termCount) {
    String components = Messages.formatCount(model.componentCount(), "principal component");
    return termCount == 0
        ? components
        : components
            + " and "
            + Messages.formatCount(termCount, "term")
            + " for covariates or cell types";
  }

  /** Returns the model without the group column, which is constant in a single-group EWAS. */
  private ModelOptions createWithinGroupModel() {
    return new ModelOptions(
        model.phenotypes().retainCovariates(),
        model.categorical(),
        model.cells(),
        model.componentCount());
  }

  /** Returns the covariates of the samples with no missing group or covariate value. */
  private CovariateModel loadCovariates(List<String> sampleIds, RunLog log) {
    return CovariateModelLoader.loadModel(
        createWithinGroupModel(), sampleIds, model.phenotypes().group().stream().toList(), log);
  }

  private StudyPlan createPlan(CategoricalVariable groups, int covariateCount, RunLog log) {
    StudyPlan plan =
        new StudyPlan(
            design.createScenarios(groups, hasRegions(regions)),
            design.createTraitOptions(groups),
            design.createSplitter(groups, log),
            new StudyPlan.Analysis(
                replicateOptions.estimator,
                resolveMethods(methods, regions),
                methods.settings(),
                methods.seed(),
                replicateOptions.includeStack,
                methods.selection().rule(),
                methods.selection().permutationCount(),
                replicateOptions.alpha),
            replicateOptions.replicateCount);
    int termCount = covariateCount + model.componentCount();
    int minTrainingSize = design.getTrainingSizes(groups).getFirst();
    if (minTrainingSize < termCount + 2 + MIN_RESIDUAL_DEGREES_OF_FREEDOM) {
      throw InputException.of(
          "An EWAS of %,d samples is too small to adjust for %s. Increase %s or decrease %s.",
          minTrainingSize, Messages.formatCount(termCount, "term"), Parameter.TRAIN, Parameter.PCS);
    }
    if (plan.countValuesPerReplicate() * replicateOptions.replicateCount > MAX_RESULT_VALUE_COUNT) {
      throw InputException.of(
          "%s must be at most %,d for these scenarios, methods and groups, not %,d.",
          Parameter.REPLICATES,
          MAX_RESULT_VALUE_COUNT / plan.countValuesPerReplicate(),
          replicateOptions.replicateCount);
    }
    return plan;
  }

  private Population createPopulation(
      Cohort cohort,
      CategoricalVariable groups,
      List<NumericVariable> covariates,
      ExecutionContext context) {
    MethylationMatrix matrix = cohort.matrix();
    Optional<ProbePositions> positions =
        regions
            .manifest()
            .map(file ->
                ProbeLocator.locateProbes(
                    ManifestReader.readManifest(file), matrix.probeIds(), context.log()));
    RegionFinder finder =
        new RegionFinder(
            matrix,
            positions,
            model.phenotypes().group().map(_ -> groups.getSampleIndicesByLevel()),
            regions,
            methods.seed(),
            context);
    MethodInputsFactory factory = new MethodInputsFactory(methods, regions);
    // The regions also determine the causal probes, so they are found whatever the methods.
    Optional<MethodInputs.ProbeGrouping> regionGrouping = factory.findRegions(finder);
    regionGrouping.ifPresent(
        grouping -> MethodInputsFactory.logRegionCount(grouping, context.log()));
    Optional<MethodInputs.ProbeGrouping> blocks =
        !methods.named().isEmpty() && factory.isRequired(Requirement.BLOCKS)
            ? factory.findBlocks(finder)
            : Optional.empty();
    List<NumericVariable> terms = new ArrayList<>(covariates);
    terms.addAll(
        CovariateModelLoader.computeComponentTerms(matrix, model.componentCount(), "PC", context));
    return new Population(cohort, groups, terms, positions, regionGrouping, blocks);
  }
}
