package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.preprocess.ComBat;
import org.cpgscore.preprocess.Residualizer;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.FileJob;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.CovariateModel;
import org.cpgscore.workflow.input.CovariateModelLoader;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.ModelOptions;
import org.cpgscore.workflow.input.ProbeFilter;
import org.cpgscore.workflow.input.TraitLeakage;

/**
 * The {@code adjust} command: drops probes, corrects batch effects and residualises, in that order.
 *
 * @param model its covariates are regressed out; the effect of its trait, if any, is preserved
 */
public record AdjustJob(
    MatrixOptions methylation, ProbeFilter filter, ModelOptions model, Options options)
    implements FileJob<AdjustJob.Result> {
  /**
   * The adjustments in addition to the model's covariates.
   *
   * @param batch the batch column for ComBat
   * @param protectedColumns columns that are included in every fit, but whose effects are preserved
   * @param residualComponentCount the number of principal components of the residuals to regress
   *     out
   * @param keepMeans whether each probe's mean is added back to its residuals
   */
  public record Options(
      Optional<String> batch,
      List<String> protectedColumns,
      int residualComponentCount,
      boolean keepMeans) {
    private List<String> listRequiredColumns() {
      return Stream.concat(batch.stream(), protectedColumns.stream()).toList();
    }
  }

  /**
   * The adjusted matrix.
   *
   * @param batchCount the number of batches that ComBat corrected; 0 without ComBat
   * @param removedTerms the names of the terms that were regressed out
   */
  public record Result(MethylationMatrix matrix, int batchCount, List<String> removedTerms) {}

  public AdjustJob {
    boolean residualises =
        !model.listCovariateColumns(options.listRequiredColumns()).isEmpty()
            || model.cells().isPresent()
            || model.componentCount() + options.residualComponentCount > 0;
    boolean protectsEffects =
        !options.protectedColumns.isEmpty() || model.phenotypes().trait().isPresent();
    if (!residualises && options.batch.isEmpty() && (filter.isEmpty() || protectsEffects)) {
      throw InputException.of(
          "There is nothing to adjust for. Specify %s, %s, %s, %s or %s; or only %s or %s.",
          Parameter.BATCH,
          Parameter.COVARIATES,
          Parameter.CELLS,
          Parameter.PCS,
          Parameter.RESIDUAL_PCS,
          Parameter.DROP,
          Parameter.DROP_SEX);
    }
    if (!residualises && options.keepMeans) {
      throw InputException.of(
          "%s applies only to residuals, which require %s, %s, %s or %s.",
          Parameter.KEEP_MEANS,
          Parameter.COVARIATES,
          Parameter.CELLS,
          Parameter.PCS,
          Parameter.RESIDUAL_PCS);
    }
    if (model.phenotypes().files().isEmpty() && (protectsEffects || options.batch.isPresent())) {
      throw InputException.of(
          "%s and %s name columns of %s, which is missing.",
          Parameter.BATCH, Parameter.KEEP, Parameter.PHENO);
    }
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.of(methylation.files(), model.listInputs(), filter.listInputs())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public void requireSupportedExtension(Path outputFile) {
    MatrixWriter.requireSupportedExtension(outputFile);
  }

  @Override
  public Result computeResult(ExecutionContext context) {
    RunLog log = context.log();
    Cohort cohort =
        CohortLoader.applyProbeFilter(
            CohortLoader.loadStudyCohort(
                methylation, model.phenotypes().retainCovariates(), _ -> true, context),
            filter,
            log);
    CovariateModel covariateModel =
        CovariateModelLoader.loadModel(
            model, cohort.matrix().sampleIds(), options.listRequiredColumns(), log);
    List<NumericVariable> protectedTerms = createProtectedTerms(covariateModel);
    List<NumericVariable> removedTerms = new ArrayList<>(covariateModel.covariates());
    Optional<CategoricalVariable> batch =
        options.batch.map(column ->
            covariateModel
                .phenotypes()
                .getCategoricalVariable(column)
                .selectSamples(covariateModel.sampleIndices()));
    MethylationMatrix matrix = covariateModel.selectSamples(cohort.matrix());
    if (batch.isPresent()) {
      matrix =
          correctBatches(matrix, batch.get(), concatTerms(removedTerms, protectedTerms), context);
    }
    removedTerms.addAll(
        CovariateModelLoader.computeComponentTerms(matrix, model.componentCount(), "PC", context));
    if (options.residualComponentCount > 0) {
      MethylationMatrix residuals =
          Residualizer.residualise(
              matrix, concatTerms(removedTerms, protectedTerms), List.of(), false);
      removedTerms.addAll(
          CovariateModelLoader.computeComponentTerms(
              residuals, options.residualComponentCount, "residual PC", context));
    }
    MethylationMatrix adjusted =
        removedTerms.isEmpty()
            ? matrix
            : Residualizer.residualise(matrix, removedTerms, protectedTerms, options.keepMeans);
    List<ProtectedColumn> marks =
        createMarks(
            covariateModel,
            concatTerms(
                removedTerms, batch.map(CategoricalVariable::createIndicators).orElse(List.of())),
            log);
    return new Result(
        adjusted
            .withProtectedColumns(cohort.matrix().protectedColumns())
            .withProtectedColumns(marks),
        batch.map(variable -> variable.levels().size()).orElse(0),
        removedTerms.stream().map(NumericVariable::name).toList());
  }

  @Override
  public void writeResult(Result result, Path stagingFile, ExecutionContext context) {
    MatrixWriter.writeMatrix(result.matrix, stagingFile, context);
  }

  private List<NumericVariable> createProtectedTerms(CovariateModel covariateModel) {
    List<NumericVariable> terms = new ArrayList<>();
    for (String column : options.protectedColumns) {
      terms.addAll(
          CovariateModelLoader.createTerms(
              model, covariateModel.phenotypes(), column, covariateModel.sampleIndices()));
    }
    covariateModel.trait().ifPresent(terms::add);
    return terms;
  }

  /**
   * Returns the marks of the protected columns that influenced the adjustment. Residual components
   * are orthogonal to those columns, but removing them shrinks only the unexplained variance.
   */
  private List<ProtectedColumn> createMarks(
      CovariateModel covariateModel, List<NumericVariable> removedTerms, RunLog log) {
    Map<String, List<NumericVariable>> termsByColumn = new LinkedHashMap<>();
    int[] sampleIndices = covariateModel.sampleIndices();
    for (String column : options.protectedColumns) {
      termsByColumn.put(
          column,
          CovariateModelLoader.createTerms(
              model, covariateModel.phenotypes(), column, sampleIndices));
    }
    covariateModel
        .trait()
        .ifPresent(
            trait -> termsByColumn.put(model.phenotypes().trait().orElseThrow(), List.of(trait)));
    List<ProtectedColumn> marks = new ArrayList<>();
    termsByColumn.forEach((column, terms) -> {
      if (options.residualComponentCount > 0 || !TraitLeakage.isBalanced(terms, removedTerms)) {
        marks.addAll(TraitLeakage.createMarks(covariateModel.phenotypes(), column, sampleIndices));
        log.addNote(
            "The adjustment uses column %s, so that column cannot be the trait of an analysis of"
                + " the adjusted values.",
            Messages.quote(column));
      }
    });
    return marks;
  }

  private static List<NumericVariable> concatTerms(
      List<NumericVariable> first, List<NumericVariable> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static MethylationMatrix correctBatches(
      MethylationMatrix matrix,
      CategoricalVariable batch,
      List<NumericVariable> terms,
      ExecutionContext context) {
    RunLog log = context.log();
    try (RunLog.Step _ = log.startStep("Fitting ComBat", 0)) {
      ComBat.Result result = ComBat.correctBatches(matrix, batch, terms, context.executor());
      if (result.unchangedProbeCount() > 0) {
        log.addNote(
            "ComBat left %s unchanged: constant within a batch, or with too few observed values.",
            Messages.formatCount(result.unchangedProbeCount(), "probe"));
      }
      int[][] samplesByBatch = batch.getSampleIndicesByLevel();
      int[] singletonBatches =
          Indices.filter(samplesByBatch.length, i -> samplesByBatch[i].length == 1);
      if (singletonBatches.length > 0) {
        log.addNote(
            "A batch of one sample is corrected in mean but not in variance: %s.",
            Messages.formatExamples(Indices.gather(batch.levels(), singletonBatches)));
      }
      return result.matrix();
    }
  }
}
