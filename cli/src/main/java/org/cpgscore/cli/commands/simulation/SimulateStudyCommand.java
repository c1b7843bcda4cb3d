package org.cpgscore.cli.commands.simulation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.MethodMixin;
import org.cpgscore.cli.mixins.ModelMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.RegionMixin;
import org.cpgscore.cli.mixins.ScenarioMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.cli.support.OptionCustomizer;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.simulation.StudyReport;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.ModelOptions;
import org.cpgscore.workflow.simulation.SimulateStudyJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code cpgscore simulate study}. */
@Command(
    name = "study",
    description = {
      "Simulates traits on a matrix and estimates each method's R2, power and type 1 error.",
      "Each combination of listed values is a scenario. Rerun an interrupted study to resume it."
    },
    modelTransformer = SimulateStudyCommand.OptionTransformer.class,
    footer = {
      "  cpgscore simulate study --methylation betas.csv --pheno pheno.csv --group ancestry \\",
      "      --manifest 450k --regions regions.tsv --variance 0.1,0.3 --train 200,400 --out study"
    })
final class SimulateStudyCommand extends BaseCommand {
  private static final int DEFAULT_COMPONENT_COUNT = 10;

  /**
   * With the default permutation count, a test rejects if the observed statistic has at most this
   * rank among the permuted ones.
   */
  private static final int DEFAULT_REJECTION_RANK = 5;

  @Mixin private MatrixMixin matrix;
  @Mixin private ScenarioMixin scenarios;
  @Mixin private ModelMixin model;
  @Mixin private RegionMixin regions;
  @Mixin private MethodMixin methods;
  @Mixin private final OutputMixin output = OutputMixin.forDirectory("the results");

  @Option(
      names = "--replicates",
      order = 26,
      paramLabel = "N",
      description = "Number of replicates per scenario (default 1000).")
  private int replicateCount = 1000;

  @Option(
      names = "--alpha",
      order = 27,
      paramLabel = "P",
      description = "Significance level of every test (default 0.05).")
  private double alpha = 0.05;

  @Option(
      names = "--robust",
      order = 28,
      description =
          "Use Huber regression in each EWAS, as in Chen et al. 2023; much slower than least"
              + " squares.")
  private boolean robust;

  @Option(
      names = "--stack",
      order = 61,
      description = "Also evaluate the stacked score of the methods.")
  private boolean includeStack;

  static final class OptionTransformer implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      return new OptionCustomizer(command)
          .removeOptions(List.of("--trait", "--case", "--control", "--family", "--no-stack"))
          .setDescription(
              "--pcs", "Adjust for the first K principal components (default 10; with --cells, 0).")
          .setDescription(
              "--methods", "Methods to compare, as in 'run' (default: t, pt and pt-comeback).")
          .setDescription(
              "--permutations",
              "Number of permutations, each of which repeats the tuning (default 5 / alpha - 1).")
          .command();
    }
  }

  @Override
  protected List<String> execute(ExecutionContext context) {
    OptionConverters.requireInRange("--alpha", alpha, 1e-4, 0.5);
    regions.requireGenome(this::isSpecified);
    SimulateStudyJob job =
        new SimulateStudyJob(
            matrix.toOptions(),
            createModelOptions(),
            regions.toOptions(),
            createMethodOptions(),
            scenarios.toOptions(),
            new SimulateStudyJob.ReplicateOptions(
                robust ? EwasKernel.Estimator.HUBER : EwasKernel.Estimator.LEAST_SQUARES,
                includeStack,
                alpha,
                OptionConverters.requireAtLeast("--replicates", replicateCount, 1)));
    List<String> summary =
        new ArrayList<>(
            StudyReport.formatSummary(runJob(job, output.getPath(), context).results()));
    summary.add(
        Messages.format(
            "The results are in %s and %s.",
            output.getPath().resolve("study.tsv"), output.getPath().resolve(HtmlPage.FILE_NAME)));
    return summary;
  }

  private ModelOptions createModelOptions() {
    ModelOptions parsedOptions = model.toOptions();
    int componentCount =
        isSpecified("--pcs") || isSpecified("--cells")
            ? parsedOptions.componentCount()
            : DEFAULT_COMPONENT_COUNT;
    return new ModelOptions(
        parsedOptions.phenotypes(),
        parsedOptions.categorical(),
        parsedOptions.cells(),
        componentCount);
  }

  private MethodOptions createMethodOptions() {
    MethodOptions parsedOptions = methods.toOptions(seed, this::isSpecified);
    // With fewer than 1 / alpha - 1 permutations, the minimum p-value exceeds alpha.
    int permutationCount =
        isSpecified("--permutations")
            ? OptionConverters.requireAtLeast(
                "--permutations",
                parsedOptions.selection().permutationCount(),
                (int) Math.ceil(1 / alpha) - 1)
            : (int) Math.ceil(DEFAULT_REJECTION_RANK / alpha) - 1;
    Set<Parameter> settings = new HashSet<>(parsedOptions.specifiedSettings());
    // Regions also determine the causal probes, so their settings apply with any method.
    settings.removeIf(setting -> RegionMixin.COMEBACK_SETTINGS.contains("--" + setting.getId()));
    return new MethodOptions(
        parsedOptions.named(),
        parsedOptions.settings(),
        parsedOptions.blocksBy(),
        new ScoreSelector.Options(parsedOptions.selection().rule(), permutationCount),
        settings,
        seed);
  }
}
