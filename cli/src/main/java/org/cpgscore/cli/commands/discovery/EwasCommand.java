package org.cpgscore.cli.commands.discovery;

import java.util.List;
import org.cpgscore.cli.mixins.EwasOutputMixin;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.ModelMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.workflow.discovery.EwasJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore ewas}. */
@Command(
    name = "ewas",
    description = "Regresses each probe on a trait and covariates, with moderated t statistics.",
    footer = {
      "  cpgscore ewas --methylation betas.csv --pheno pheno.csv --trait age --covariates sex \\",
      "      --cells cells.tsv --pcs 10 --out ewas.tsv"
    })
public final class EwasCommand extends BaseCommand {
  @Mixin private MatrixMixin matrix;
  @Mixin private ModelMixin model;
  @Mixin private EwasOutputMixin output;

  @Option(
      names = "--robust",
      order = 40,
      description = "Use Huber regression, which downweights outliers, instead of least squares.")
  private boolean robust;

  @Option(
      names = "--m-values",
      order = 41,
      description = "Convert beta values to M-values before fitting.")
  private boolean asMValues;

  @Override
  protected List<String> execute(ExecutionContext context) {
    EwasJob job =
        new EwasJob(
            matrix.toOptions(),
            model.toOptions(),
            robust ? EwasKernel.Estimator.HUBER : EwasKernel.Estimator.LEAST_SQUARES,
            asMValues,
            output.getManifest());
    return output.formatSummary(runJob(job, output.getOutputPath(), context));
  }
}
