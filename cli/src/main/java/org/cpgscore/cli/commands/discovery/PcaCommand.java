package org.cpgscore.cli.commands.discovery;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.mixins.PhenotypeMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.workflow.discovery.PcaJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore pca}. */
@Command(
    name = "pca",
    description = "Computes the samples' principal components and plots them against phenotypes.",
    footer = "  cpgscore pca --methylation betas.csv --pheno pheno.csv --pcs 10 --out pcs.tsv")
public final class PcaCommand extends BaseCommand {
  private static final int MAX_LISTED_COMPONENTS = 5;
  private static final double SIGNIFICANCE_LEVEL = 0.001;

  @Mixin private MatrixMixin matrix;
  @Mixin private PhenotypeMixin phenotypes;

  @Mixin
  private final OutputMixin out =
      OutputMixin.forFile(
          "Output table of component scores. Variances, associations and plots are written next to"
              + " it.");

  @Option(
      names = "--pcs",
      order = 16,
      paramLabel = "K",
      description = "Number of components (default 10).")
  private int componentCount = 10;

  @Option(
      names = "--standardise",
      order = 17,
      description = "Scale each probe to SD 1; otherwise probes are only centred, as in prcomp.")
  private boolean standardised;

  @Override
  protected List<String> execute(ExecutionContext context) {
    PcaJob.Result result =
        runJob(
            new PcaJob(
                matrix.toOptions(),
                phenotypes.toOptions(),
                OptionConverters.requireAtLeast("--pcs", componentCount, 1),
                standardised),
            out.getPath(),
            context);
    List<String> lines = new ArrayList<>();
    for (int k = 0; k < Math.min(MAX_LISTED_COMPONENTS, result.varianceFractions().length); k++) {
      lines.add(
          Messages.format(
              "PC%d explains %.1f%% of the variance%s.",
              k + 1, 100 * result.varianceFractions()[k], formatStrongestAssociation(result, k)));
    }
    lines.add(
        Messages.format(
            "The scores of %s are in %s; the variances and plots are next to it.",
            Messages.formatCount(result.varianceFractions().length, "component"), out.getPath()));
    return lines;
  }

  /**
   * Describes the phenotype with the largest R² among those significantly associated with a
   * component.
   */
  private static String formatStrongestAssociation(PcaJob.Result result, int componentIndex) {
    return result.associations().entrySet().stream()
        .filter(entry -> entry.getValue().get(componentIndex).p() < SIGNIFICANCE_LEVEL)
        .max(Comparator.comparingDouble(entry -> entry.getValue().get(componentIndex).r2()))
        .map(entry ->
            Messages.format(
                "; %s explains %.0f%% of it",
                Messages.quote(entry.getKey()), 100 * entry.getValue().get(componentIndex).r2()))
        .orElse("");
  }
}
