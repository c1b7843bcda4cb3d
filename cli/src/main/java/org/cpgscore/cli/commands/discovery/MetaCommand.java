package org.cpgscore.cli.commands.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.cpgscore.cli.mixins.ColumnMixin;
import org.cpgscore.cli.mixins.EwasOutputMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.ewas.MetaAnalysis;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.workflow.discovery.EwasResult;
import org.cpgscore.workflow.discovery.MetaJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore meta}. */
@Command(
    name = "meta",
    description = "Meta-analyses several EWASs, with fixed or random effects.",
    footer = "  cpgscore meta --sumstats cohort1.tsv,cohort2.csv --model random --out meta.tsv")
public final class MetaCommand extends BaseCommand {
  @Option(
      names = "--sumstats",
      order = 1,
      required = true,
      arity = "1..*",
      split = ",",
      paramLabel = "FILE",
      description =
          "Summary statistics of two or more EWASs of one trait, in non-overlapping samples.")
  private List<InputSource> files;

  @Mixin private EwasOutputMixin output;
  @Mixin private ColumnMixin columns;

  @Option(
      names = "--n",
      order = 21,
      split = ",",
      paramLabel = "N",
      description = "Sample size of each EWAS, if the files do not state it.")
  private List<Double> sampleSizes = new ArrayList<>();

  @Option(
      names = "--model",
      order = 22,
      paramLabel = "MODEL",
      description =
          "fixed (default), random (DerSimonian and Laird), or z: z-scores weighted by sample size,"
              + " the default if a file has no effect sizes.")
  private MetaAnalysis.@Nullable Model model;

  @Option(
      names = "--min-studies",
      order = 23,
      paramLabel = "K",
      description =
          "Keep the probes that are in at least K files (default: 1, and in every file"
              + " that lists top hits only).")
  private @Nullable Integer minStudyCount;

  @Option(
      names = "--signs",
      order = 24,
      split = ",",
      paramLabel = "SIGN",
      description =
          "1 or -1 for each file; -1 reverses a study that coded the trait the other way.")
  private List<Integer> signs = new ArrayList<>();

  @Override
  protected List<String> execute(ExecutionContext context) {
    sampleSizes.forEach(n -> OptionConverters.requireInRange("--n", n, 4, 1e8));
    MetaJob job =
        new MetaJob(
            files,
            columns.toColumnSelection(),
            sampleSizes,
            signs,
            Optional.ofNullable(model),
            minStudyCount == null
                ? OptionalInt.empty()
                : OptionalInt.of(
                    OptionConverters.requireInRange(
                        "--min-studies", minStudyCount.intValue(), 1, files.size())),
            output.getManifest());
    EwasResult result = runJob(job, output.getOutputPath(), context);
    List<String> summary = new ArrayList<>(output.formatSummary(result));
    summary.add(1, MetaJob.describeHeterogeneity(result));
    return summary;
  }
}
