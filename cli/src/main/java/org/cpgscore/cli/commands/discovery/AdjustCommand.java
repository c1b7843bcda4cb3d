package org.cpgscore.cli.commands.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.ModelMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.discovery.AdjustJob;
import org.cpgscore.workflow.input.ProbeFilter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore adjust}. */
@Command(
    name = "adjust",
    description = "Drops probes, corrects batch effects with ComBat, and regresses out covariates.",
    footer = {
      "  cpgscore adjust --methylation betas.csv --pheno pheno.csv --batch plate --keep age,sex \\",
      "      --drop cross-reactive.txt --out corrected.cpgm",
      "  cpgscore adjust --methylation betas.csv --pheno pheno.csv --covariates age,sex \\",
      "      --cells cells.tsv --residual-pcs 10 --out residuals.tsv"
    })
public final class AdjustCommand extends BaseCommand {
  private static final int MAX_LISTED_TERMS = 20;

  @Mixin private MatrixMixin matrix;
  @Mixin private ModelMixin model;

  @Mixin private final OutputMixin out = OutputMixin.forFile("Output matrix: .tsv, .csv or .cpgm.");

  @Option(
      names = "--residual-pcs",
      order = 40,
      paramLabel = "K",
      description =
          "Also regress out K principal components of the residuals, as surrogate variables.")
  private int residualComponentCount;

  @Option(
      names = "--keep-means",
      order = 41,
      description = "Add each probe's mean back to its residuals.")
  private boolean keepMeans;

  @Option(
      names = "--batch",
      order = 42,
      paramLabel = "COLUMN",
      description = "Batch column to correct for with ComBat.")
  private @Nullable String batch;

  @Option(
      names = "--keep",
      order = 43,
      split = ",",
      paramLabel = "COLUMN",
      description =
          "Columns whose effects are protected, as in ComBat's mod. --trait is protected too;"
              + " without it, the trait is never used.")
  private List<String> protectedColumns = new ArrayList<>();

  @Option(
      names = "--drop",
      order = 44,
      split = ",",
      paramLabel = "FILE",
      description = "Lists of probes to drop, such as cross-hybridising ones.")
  private List<InputSource> probeLists = new ArrayList<>();

  @Option(
      names = "--drop-sex",
      order = 45,
      description = "Drop the probes on chromosomes X and Y, according to --manifest.")
  private boolean dropSex;

  @Option(
      names = "--manifest",
      order = 46,
      paramLabel = "FILE",
      description = "Probe positions, for --drop-sex.")
  private @Nullable InputSource manifest;

  @Override
  protected List<String> execute(ExecutionContext context) {
    if (dropSex && manifest == null) {
      throw InputException.of("%s requires %s.", Parameter.DROP_SEX, Parameter.MANIFEST);
    }
    AdjustJob.Result result =
        runJob(
            new AdjustJob(
                matrix.toOptions(),
                new ProbeFilter(probeLists, Optional.ofNullable(manifest).filter(_ -> dropSex)),
                model.toOptions(),
                new AdjustJob.Options(
                    Optional.ofNullable(batch),
                    protectedColumns.stream().map(String::strip).distinct().toList(),
                    OptionConverters.requireAtLeast("--residual-pcs", residualComponentCount, 0),
                    keepMeans)),
            out.getPath(),
            context);
    List<String> lines = new ArrayList<>();
    if (result.batchCount() > 0) {
      lines.add(Messages.format("ComBat corrected %,d batches.", result.batchCount()));
    }
    if (!result.removedTerms().isEmpty()) {
      lines.add(
          "Regressed out " + Messages.formatList(result.removedTerms(), MAX_LISTED_TERMS) + ".");
    }
    lines.add(
        Messages.format(
            "The matrix of %s and %s is in %s.",
            Messages.formatCount(result.matrix().getProbeCount(), "probe"),
            Messages.formatCount(result.matrix().getSampleCount(), "sample"),
            out.getPath()));
    return lines;
  }
}
