package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.genome.Manifest;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.linalg.OrthonormalBasis;
import org.cpgscore.qc.CohortFingerprint;
import org.cpgscore.qc.RepeatDetector;
import org.cpgscore.qc.Repeats;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.regression.DesignMatrix;
import org.cpgscore.report.qc.QcTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.CovariateModel;
import org.cpgscore.workflow.input.CovariateModelLoader;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.ModelOptions;

/**
 * The {@code ewas} command: computes a cohort's summary statistics.
 *
 * @param asMValues whether to fit M-values, regardless of the matrix's scale
 * @param manifest the probe positions for the Manhattan plot
 */
public record EwasJob(
    MatrixOptions methylation,
    ModelOptions model,
    EwasKernel.Estimator estimator,
    boolean asMValues,
    Optional<InputSource> manifest)
    implements SummaryStatisticsJob {
  public EwasJob {
    if (model.phenotypes().trait().isEmpty()) {
      throw InputException.of("An EWAS requires %s and %s.", Parameter.PHENO, Parameter.TRAIT);
    }
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.of(methylation.files(), model.listInputs(), manifest.stream().toList())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Path> listCompanionPaths(Path outputFile) {
    return Stream.concat(
            SummaryStatisticsJob.super.listCompanionPaths(outputFile).stream(),
            Stream.of(QcTableWriter.resolveSiblingPath(outputFile)))
        .toList();
  }

  @Override
  public void writeResult(EwasResult result, Path stagingFile, ExecutionContext context) {
    SummaryStatisticsJob.super.writeResult(result, stagingFile, context);
    EwasResult.Screening screening = result.screening().orElseThrow();
    double[] indicators = new double[screening.sampleQc().retainedIndices().length];
    Arrays.stream(screening.modelIndices()).forEach(sample -> indicators[sample] = 1);
    QcTableWriter.writeTable(
        screening.sampleQc(),
        List.of(new NumericVariable("in_model", indicators)),
        QcTableWriter.resolveSiblingPath(stagingFile));
  }

  @Override
  public EwasResult computeResult(ExecutionContext context) {
    Supplier<Optional<Manifest>> pendingManifest =
        context.executor().runInBackground(() -> manifest.map(ManifestReader::readManifest));
    Cohort allSamples =
        CohortLoader.loadStudyCohort(methylation, model.phenotypes(), _ -> true, context);
    SampleQc screening = SampleQc.screenCohort(allSamples, context);
    screening.logFailedArrays(allSamples.matrix().name(), context.log());
    Cohort cohort = screening.selectRetained(allSamples, context.executor());
    Repeats repeats = RepeatDetector.findRepeats(cohort, context);
    CovariateModel covariateModel =
        loadIndependentSamples(cohort.matrix().sampleIds(), repeats, context.log());
    NumericVariable trait = covariateModel.trait().orElseThrow();
    // Validates the phenotype columns before the costly principal components are computed.
    DesignMatrix design = DesignMatrix.createWithTestedTerm(trait, covariateModel.covariates());
    MethylationMatrix untransformed = covariateModel.selectSamples(cohort.matrix());
    Scale scale = asMValues ? Scale.M : cohort.scale();
    MethylationMatrix matrix = MatrixScales.convertScale(untransformed, cohort.scale(), scale);
    List<NumericVariable> covariates = new ArrayList<>(covariateModel.covariates());
    if (covariates.addAll(
        CovariateModelLoader.computeComponentTerms(
            matrix, model.componentCount(), "PC", context))) {
      design = DesignMatrix.createWithTestedTerm(trait, covariates);
    }
    SummaryStatistics statistics = EwasAnalysis.runAnalysis(matrix, design, estimator, context);
    checkUntestedProbes(matrix, statistics, context.log());
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put(EwasResult.TRAIT_KEY, trait.name());
    covariateModel.caseLevel().ifPresent(level -> metadata.put(EwasResult.CASE_KEY, level));
    metadata.put(EwasResult.SCALE_KEY, scale.id());
    metadata.put("model", estimator == EwasKernel.Estimator.HUBER ? "robust" : "least squares");
    metadata.put("adjusted", describeAdjustments());
    return EwasResult.create(
            statistics,
            List.of(),
            metadata,
            CohortFingerprint.computeFingerprint(untransformed).stream().toList(),
            pendingManifest.get())
        .withScreening(
            new EwasResult.Screening(
                screening.withRepeats(repeats), covariateModel.sampleIndices()));
  }

  /** Returns the model of the complete cases, without the repeats that would inflate its tests. */
  private CovariateModel loadIndependentSamples(
      List<String> sampleIds, Repeats repeats, RunLog log) {
    CovariateModel complete = CovariateModelLoader.loadModel(model, sampleIds, List.of(), log);
    int[] sampleIndices = complete.sampleIndices();
    double[] values = complete.trait().orElseThrow().values();
    OrthonormalBasis basis =
        OrthonormalBasis.orthonormaliseColumns(
            Stream.concat(
                    Stream.of(OrthonormalBasis.createInterceptColumn(values.length)),
                    complete.covariates().stream().map(NumericVariable::values))
                .toList());
    double[] trait = new double[sampleIds.size()];
    Arrays.fill(trait, Double.NaN);
    Indices.scatter(values, sampleIndices, trait);
    double[] residualTrait = new double[trait.length];
    Indices.scatter(basis.computeResidual(values), sampleIndices, residualTrait);
    int[] redundant = repeats.findRedundantSamples(trait, residualTrait);
    if (redundant.length == 0) {
      return complete;
    }
    log.addWarning(
        "Excluded %s of the same individual as another sample, or of a twin, because the tests"
            + " assume independent samples; see qc.tsv.",
        Messages.formatCount(redundant.length, "sample"));
    int[] kept =
        Arrays.stream(sampleIndices).filter(i -> Arrays.binarySearch(redundant, i) < 0).toArray();
    CovariateModel reduced =
        CovariateModelLoader.loadModel(
            model, Indices.gather(sampleIds, kept), List.of(), RunLog.createSilent());
    return new CovariateModel(
        complete.phenotypes(),
        Indices.gather(kept, reduced.sampleIndices()),
        reduced.trait(),
        reduced.caseLevel(),
        reduced.covariates());
  }

  /**
   * Lists columns rather than terms, because level names (of a family, say) can identify
   * participants.
   */
  private String describeAdjustments() {
    List<String> adjustments = new ArrayList<>(model.listCovariateColumns(List.of()));
    model.cells().ifPresent(_ -> adjustments.add("cell fractions"));
    if (model.componentCount() > 0) {
      adjustments.add(Messages.formatCount(model.componentCount(), "component"));
    }
    return adjustments.isEmpty() ? "none" : String.join(" + ", adjustments);
  }

  private static void checkUntestedProbes(
      MethylationMatrix matrix, SummaryStatistics statistics, RunLog log) {
    if (statistics.getProbeCount() == 0) {
      throw InputException.of(
          "No probe of %s can be tested: each is constant or has too few observed values.",
          matrix.name());
    }
    if (statistics.getProbeCount() < matrix.getProbeCount()) {
      log.addNote(
          "Excluded %s: constant, or with too few observed values to estimate the effect of the"
              + " trait.",
          Messages.formatCount(matrix.getProbeCount() - statistics.getProbeCount(), "probe"));
    }
  }
}
