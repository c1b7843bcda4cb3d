package org.cpgscore.workflow.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ldpred2.LdpredOptions;
import org.cpgscore.methods.registry.MethodRunner;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.methods.thresholding.ThresholdOptions;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.qc.OverlapCheck;
import org.cpgscore.report.simulation.BlockReport;
import org.cpgscore.report.tables.BlockTables;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.selection.FittedScore;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;
import org.cpgscore.simulation.study.BlockComparison;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.workflow.CheckpointFile;
import org.cpgscore.workflow.ResumableJob;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionFinder;
import org.cpgscore.workflow.input.RegionOptions;
import org.cpgscore.workflow.score.ComparisonOptions;
import org.cpgscore.workflow.score.LoadedStudy;
import org.cpgscore.workflow.score.RunJob;

/**
 * Compares LDpred2 block definitions with pruning and thresholding (P+T), as in Sandås et al. 2025.
 */
public record SimulateBlocksJob(
    StudySource source, RegionOptions regions, BlockModels models, LdpredOptions ldpred, long seed)
    implements ResumableJob<BlockComparison> {

  /** The study on which the models are compared. */
  public sealed interface StudySource {
    /** A study read from user-specified files. */
    record UserFiles(RunJob.Ewas ewas, RunJob.Methylation methylation, PhenotypeOptions phenotypes)
        implements StudySource {}

    /**
     * A synthetic study, which is written to a subdirectory of the output directory.
     *
     * @param probeCount with real probes, selects the first {@code probeCount} in genomic order
     */
    record Generated(CaseControlStudyWriter study, OptionalInt probeCount) implements StudySource {}
  }

  public SimulateBlocksJob {
    if (source instanceof StudySource.UserFiles userFiles
        && userFiles.phenotypes.trait().isEmpty()) {
      throw InputException.of(
          "Comparing models on the data in %s requires %s and %s.",
          Parameter.METHYLATION, Parameter.PHENO, Parameter.TRAIT);
    }
    if (source instanceof StudySource.Generated
        && regions.manifest().isEmpty()
        && regions.regions().isEmpty()
        && (regions.genome().isPresent() || regions.blocks().isPresent())) {
      throw InputException.of(
          "%s and %s require the positions of real probes. Specify %s.",
          Parameter.GENOME, Parameter.BLOCKS, Parameter.MANIFEST);
    }
  }

  @Override
  public List<InputSource> listInputs() {
    List<InputSource> sources = new ArrayList<>(regions.listInputs());
    if (source instanceof StudySource.UserFiles userFiles) {
      sources.add(userFiles.ewas.file());
      sources.addAll(userFiles.methylation.target());
      sources.addAll(userFiles.methylation.reference());
      sources.addAll(userFiles.phenotypes.files());
    }
    return sources;
  }

  @Override
  public RunDescriptor getRunDescriptor() {
    return new RunDescriptor("simulate blocks", seed);
  }

  @Override
  public BlockComparison computeResult(
      Path stagingDirectory, CheckpointFile checkpoint, ExecutionContext context) {
    RunJob job =
        switch (source) {
          case StudySource.UserFiles userFiles -> createBaselineJob(userFiles, regions);
          case StudySource.Generated generated ->
              generateStudy(generated, stagingDirectory, context);
        };
    return compareModels(job, checkpoint, context);
  }

  @Override
  public void writeResult(BlockComparison result, Path stagingDirectory, ExecutionContext context) {
    BlockTables.writeTables(result, stagingDirectory);
    BlockReport.createPage(result, source instanceof StudySource.Generated, context.log())
        .writeTo(stagingDirectory);
  }

  /**
   * Returns the P+T job. It prunes within CoMeBack regions, as in the paper, or by correlation if
   * no regions are available.
   */
  private RunJob createBaselineJob(StudySource.UserFiles userFiles, RegionOptions regionOptions) {
    boolean hasRegions = regionOptions.genome().isPresent() || regionOptions.regions().isPresent();
    MethodOptions methods =
        new MethodOptions(
            Set.of(hasRegions ? MethodName.PT_COMEBACK : MethodName.PT),
            MethodSettings.DEFAULT,
            Optional.empty(),
            new ScoreSelector.Options(SelectionRule.BEST, 0),
            Set.of(),
            seed);
    return new RunJob(
        userFiles.ewas,
        userFiles.methylation,
        userFiles.phenotypes,
        regionOptions,
        methods,
        ComparisonOptions.NONE);
  }

  private RunJob generateStudy(
      StudySource.Generated generated, Path directory, ExecutionContext context) {
    ProbeLayout layout =
        new SimulateCohortJob.ProbeOptions(
                generated.probeCount, regions.manifest(), regions.regions())
            .createLayout(seed);
    SyntheticStudyWriter studyWriter =
        new SyntheticStudyWriter(
            OutputTarget.createSubdirectory(directory, DemoJob.INPUT_DIRECTORY_NAME));
    Path matrixPath = studyWriter.directory().resolve("betas.cpgm");
    generated.study.writeStudy(layout, seed, studyWriter, matrixPath, context);
    if (regions.genome().isEmpty()) {
      studyWriter.writeGenome(layout, SimulateCohortJob.CPG_SPACING, seed);
    }
    Optional<InputSource> blocks = regions.blocks();
    if (regions.manifest().isEmpty() && regions.regions().isEmpty()) {
      Path domainsPath = studyWriter.directory().resolve("domains.tsv");
      CaseControlStudyWriter.writeDomains(layout.manifest(), seed, domainsPath);
      blocks = Optional.of(InputSource.of(domainsPath));
    }
    return createBaselineJob(
        new StudySource.UserFiles(
            RunJob.Ewas.of(InputSource.of(studyWriter.getSumstatsPath())),
            RunJob.Methylation.of(InputSource.of(matrixPath)),
            PhenotypeOptions.of(
                List.of(InputSource.of(studyWriter.getPhenotypesPath())),
                Optional.of(CaseControlStudyWriter.TRAIT_COLUMN))),
        new RegionOptions(
            Optional.of(InputSource.of(studyWriter.getManifestPath())),
            regions.genome().or(() -> Optional.of(InputSource.of(studyWriter.getGenomePath()))),
            regions.regions(),
            blocks,
            regions.comeback(),
            regions.window()));
  }

  private BlockComparison compareModels(
      RunJob job, CheckpointFile checkpoint, ExecutionContext context) {
    RunLog log = context.log();
    models.validateInputs(job.regions(), log);
    LoadedStudy loadedStudy = LoadedStudy.loadStudy(job, context);
    MethodInputs inputs = loadedStudy.inputs();
    AlignedStudy study = inputs.study();
    Outcome outcome = loadedStudy.outcome().orElseThrow();
    List<Predictor> predictors =
        new ArrayList<>(fitThresholdingPredictors(job, loadedStudy, context));
    if (source instanceof StudySource.UserFiles) {
      OverlapCheck.checkOverlap(study, outcome, context).logWarning(log);
    }

    MethylationMatrix matrix = study.getCorrelationCohort().matrix();
    Optional<int[][]> groups =
        study.reference().isPresent()
            ? Optional.empty()
            : PhenotypeLoader.loadPhenotypes(
                    job.phenotypes(), matrix.sampleIds(), RunLog.createSilent())
                .groups();
    List<BlockModels.Model> blockModels =
        models.findModels(
            new RegionFinder(matrix, study.positions(), groups, job.regions(), seed, context),
            ldpred.dropSingletons());
    List<double[]> scores =
        checkpoint.computeRemaining(
            "LDpred2 models",
            blockModels.size(),
            modelIndex -> computeScores(blockModels.get(modelIndex), inputs, context),
            log);
    for (int modelIndex = 0; modelIndex < blockModels.size(); modelIndex++) {
      predictors.add(
          Predictor.ofValues(
              blockModels.get(modelIndex).name(), scores.get(modelIndex), Predictor.Origin.BUILT));
    }
    Evaluation evaluation =
        Evaluation.evaluateScores(predictors, outcome, inputs.families(), context);
    return new BlockComparison(
        outcome,
        BlockComparison.createRows(evaluation),
        blockModels.stream().map(BlockModels.Model::computeSizes).toList());
  }

  /**
   * Returns two P+T predictors: the out-of-fold score, and the paper's in-sample score, whose
   * threshold is tuned on all target samples.
   */
  private static List<Predictor> fitThresholdingPredictors(
      RunJob job, LoadedStudy loadedStudy, ExecutionContext context) {
    MethodName method = job.methods().getRequestedMethods().getFirst();

    MethodResult result =
        new MethodRunner(job.methods().settings())
            .runRequiredMethods(List.of(method), loadedStudy.inputs(), context)
            .completed()
            .getFirst();
    FittedScore score =
        new ScoreSelector(
                loadedStudy.inputs(), loadedStudy.outcome(), job.methods().selection(), context)
            .fitMethodScore(result);
    return List.of(
        Predictor.of(score),
        Predictor.ofValues(
            method.id() + "-in-sample", score.inSampleValues(), Predictor.Origin.BUILT));
  }

  /**
   * Returns the LDpred2 score of each sample. If LDpred2 fails on {@code model}, all scores are
   * NaN, so that the comparison reports the failure.
   */
  private double[] computeScores(
      BlockModels.Model model, MethodInputs inputs, ExecutionContext context) {
    MethodRunner runner =
        new MethodRunner(
            new MethodSettings(
                ThresholdOptions.DEFAULT, ldpred.withDropSingletons(model.dropSingletons())));
    MethodInputs modelInputs =
        new MethodInputs(
            inputs.study(),
            inputs.families(),
            Optional.empty(),
            Optional.of(new MethodInputs.ProbeGrouping(model.blocks(), model.name())),
            seed);
    ExecutionContext silentContext = context.withSilentLog();
    try {
      return runner
          .runMethod(MethodName.LDPRED2_AUTO, modelInputs, 0, silentContext)
          .untunedCandidate()
          .scores();
    } catch (MethodNotApplicableException e) {
      silentContext.log().addWarning("LDpred2 produced no weights because %s.", e.getReason());
      return IntStream.range(0, inputs.families().sampleCount())
          .mapToDouble(_ -> Double.NaN)
          .toArray();
    } finally {
      silentContext.log().getEntries().stream()
          .filter(RunLog.Entry::warning)
          .forEach(entry -> context.log().addWarning("%s: %s", model.name(), entry.text()));
    }
  }
}
