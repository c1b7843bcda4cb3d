package org.cpgscore.cli.commands.score;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.MethodMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.PhenotypeMixin;
import org.cpgscore.cli.mixins.RegionMixin;
import org.cpgscore.cli.mixins.SexChromosomeMixin;
import org.cpgscore.cli.mixins.SummaryStatisticsMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.cli.support.RunSummary;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.score.ComparisonOptions;
import org.cpgscore.workflow.score.RunJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore run}. */
@Command(
    name = "run",
    description =
        "Builds weights and scores from EWAS summary statistics and a methylation matrix.",
    footer = {
      "  cpgscore run --sumstats ewas.csv --methylation betas.csv --manifest manifest.csv \\",
      "      --pheno pheno.csv --trait smoking --group ancestry --out results"
    })
public final class RunCommand extends BaseCommand {
  @Mixin private SummaryStatisticsMixin ewas;
  @Mixin private MatrixMixin matrix;
  @Mixin private PhenotypeMixin phenotypes;
  @Mixin private RegionMixin regions;
  @Mixin private MethodMixin methods;
  @Mixin private SexChromosomeMixin sexChromosomes;
  @Mixin private final OutputMixin out = OutputMixin.forDirectory("the results", "results");

  @Option(
      names = "--reference",
      order = 39,
      split = ",",
      paramLabel = "FILE",
      description =
          "Methylation matrix of a reference cohort in which to estimate probe correlations.")
  private List<InputSource> reference = new ArrayList<>();

  @Option(
      names = "--compare",
      order = 37,
      split = ",",
      paramLabel = "FILE",
      description = "Published weight files to evaluate alongside the new scores.")
  private List<InputSource> comparisonFiles = new ArrayList<>();

  @Option(
      names = "--min-coverage",
      order = 38,
      paramLabel = "FRACTION",
      description =
          "Minimum fraction of the variance (or absolute weight) of a --compare score that must"
              + " have observed"
              + " values (default 0.8).")
  private double minCoverage = ComparisonOptions.NONE.minCoverage();

  @Override
  protected List<String> execute(ExecutionContext context) {
    RunJob job =
        new RunJob(
            ewas.toOptions(),
            new RunJob.Methylation(
                matrix.getSources(), reference, matrix.getScale(), sexChromosomes.isKept()),
            phenotypes.toOptions(),
            regions.toOptions(),
            methods.toOptions(seed, this::isSpecified),
            new ComparisonOptions(
                comparisonFiles,
                OptionConverters.requireInRange("--min-coverage", minCoverage, 0, 1)));
    if (isSpecified("--min-coverage") && comparisonFiles.isEmpty()) {
      throw InputException.of(
          "%s applies only to %s, which is missing.", Parameter.MIN_COVERAGE, Parameter.COMPARE);
    }
    regions.requireGenome(this::isSpecified);
    return RunSummary.formatRun(runJob(job, out.getPath(), context), out.getPath());
  }
}
