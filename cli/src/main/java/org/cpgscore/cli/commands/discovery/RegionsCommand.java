package org.cpgscore.cli.commands.discovery;

import java.util.Arrays;
import java.util.List;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.PhenotypeMixin;
import org.cpgscore.cli.mixins.RegionMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Statistics;
import org.cpgscore.workflow.discovery.RegionsJob;
import org.cpgscore.workflow.input.RegionFinder.Strategy;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore regions}. */
@Command(
    name = "regions",
    description = "Groups probes into co-methylated regions, windows, intervals or random blocks.",
    footer = {
      "  cpgscore regions --by comeback --methylation betas.csv --manifest manifest.csv \\",
      "      --genome hg19.2bit --out regions.tsv"
    })
public final class RegionsCommand extends BaseCommand {
  @Option(
      names = "--by",
      order = 1,
      paramLabel = "STRATEGY",
      description =
          "comeback (default), window, bed (from --blocks), random, or list (from --regions).")
  private Strategy strategy = Strategy.COMEBACK;

  @Mixin private MatrixMixin matrix;
  @Mixin private PhenotypeMixin phenotypes;
  @Mixin private RegionMixin regions;

  @Mixin
  private final OutputMixin out = OutputMixin.forFile("Output table of probes and their regions.");

  @Override
  protected List<String> execute(ExecutionContext context) {
    RegionMixin.COMEBACK_SETTINGS.forEach(setting -> requireStrategy(setting, Strategy.COMEBACK));
    requireStrategy("--window", Strategy.WINDOW);
    Regions result =
        runJob(
                new RegionsJob(
                    strategy,
                    matrix.getSources(),
                    regions.toOptions(),
                    phenotypes.toOptions(),
                    seed),
                out.getPath(),
                context)
            .regions();
    double[] sizes = Arrays.stream(result.getMultiProbeSizes()).asDoubleStream().toArray();
    String sizeSummary =
        sizes.length == 0
            ? ""
            : Messages.format(
                " (size quartiles %.0f, %.0f and %.0f; largest %.0f)",
                Statistics.quantile(sizes, 0.25),
                Statistics.median(sizes),
                Statistics.quantile(sizes, 0.75),
                Statistics.quantile(sizes, 1));
    return List.of(
        Messages.format(
            "%,.0f of %s are in %s of two or more probes%s.",
            Arrays.stream(sizes).sum(),
            Messages.formatCount(result.getProbeCount(), "positioned probe"),
            Messages.formatCount(sizes.length, "region"),
            sizeSummary),
        "The regions are in " + out.getPath() + ".");
  }

  private void requireStrategy(String setting, Strategy requiredStrategy) {
    if (isSpecified(setting) && strategy != requiredStrategy) {
      throw InputException.of(
          "%s applies only to %s, not to %s.",
          OptionConverters.formatOptionName(setting),
          Parameter.BY.withValue(requiredStrategy.getId()),
          Parameter.BY.withValue(strategy.getId()));
    }
  }
}
