package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.data.Scale;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.DirectoryJob;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionOptions;

/**
 * The {@code run} command: builds weights and scores from an EWAS and a matrix, and evaluates them.
 */
public record RunJob(
    Ewas ewas,
    Methylation methylation,
    PhenotypeOptions phenotypes,
    RegionOptions regions,
    MethodOptions methods,
    ComparisonOptions comparison)
    implements DirectoryJob<RunResult> {

  /**
   * The summary statistics and how to read them.
   *
   * @param columns the columns and the analysis to read from {@code file}
   */
  public record Ewas(InputSource file, ColumnSelection columns, AlignedEwas.Options options) {
    public static Ewas of(InputSource file) {
      return new Ewas(file, ColumnSelection.DEFAULT, AlignedEwas.Options.DEFAULT);
    }
  }

  /**
   * The methylation matrices.
   *
   * @param reference a separate cohort in which to estimate probe correlations; empty for none
   * @param scale the scale of the target's values; empty to detect it
   * @param keepSexChromosomes whether probes on X and Y may have weights
   */
  public record Methylation(
      List<InputSource> target,
      List<InputSource> reference,
      Optional<Scale> scale,
      boolean keepSexChromosomes) {
    public static Methylation of(InputSource target) {
      return new Methylation(List.of(target), List.of(), Optional.empty(), false);
    }
  }

  public RunJob {
    if (phenotypes.trait().isEmpty() && !phenotypes.covariates().isEmpty()) {
      throw InputException.of("%s requires %s.", Parameter.COVARIATES, Parameter.TRAIT);
    }
    methods.requireSettingsApplicable(methods.getRequestedMethods());
  }

  @Override
  public Optional<RunDescriptor> getRunDescriptor() {
    return Optional.of(new RunDescriptor("run", methods.seed()));
  }

  @Override
  public RunResult computeResult(Path stagingDirectory, ExecutionContext context) {

    return RunAnalysis.analyseStudy(LoadedStudy.loadStudy(this, context), methods, context);
  }

  @Override
  public void writeResult(RunResult result, Path stagingDirectory, ExecutionContext context) {
    RunResultWriter.writeResults(result, stagingDirectory, context);
  }

  @Override
  public Map<String, Object> createRunMetadata(RunResult result) {
    return RunResultWriter.createRunMetadata(result);
  }

  @Override
  public List<InputSource> listInputs() {
    List<InputSource> sources = new ArrayList<>(List.of(ewas.file));
    sources.addAll(methylation.target);
    sources.addAll(methylation.reference);
    sources.addAll(phenotypes.files());
    sources.addAll(regions.listInputs());
    sources.addAll(comparison.files());
    return sources;
  }
}
