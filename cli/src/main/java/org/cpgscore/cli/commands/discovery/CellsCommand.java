package org.cpgscore.cli.commands.discovery;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.cpgscore.cli.mixins.MatrixMixin;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.io.InputSource;
import org.cpgscore.preprocess.CellFractions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Statistics;
import org.cpgscore.workflow.discovery.CellsJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore cells}. */
@Command(
    name = "cells",
    description = "Estimates each sample's cell-type fractions from a reference table.",
    footer = "  cpgscore cells --methylation betas.csv --cell-reference blood.tsv --out cells.tsv")
public final class CellsCommand extends BaseCommand {
  @Mixin private MatrixMixin matrix;

  @Option(
      names = "--cell-reference",
      order = 12,
      required = true,
      paramLabel = "FILE",
      description =
          "Beta values of purified cell types: one row per probe and one column per cell type.")
  private InputSource reference;

  @Mixin
  private final OutputMixin out =
      OutputMixin.forFile("Output table of cell fractions, usable as --cells or --pheno.");

  @Option(
      names = "--method",
      order = 16,
      paramLabel = "METHOD",
      description =
          "rpc (robust partial correlations, the default) or cp (constrained projection).")
  private CellFractions.Method method = CellFractions.Method.RPC;

  @Override
  protected List<String> execute(ExecutionContext context) {
    CellFractions fractions =
        runJob(new CellsJob(matrix.toOptions(), reference, method), out.getPath(), context)
            .fractions();
    String meanFractions =
        fractions.toVariablesByCellType().stream()
            .map(cellType ->
                Messages.format(
                    "%s %.1f%%",
                    cellType.name(),
                    100
                        * Statistics.mean(
                            Arrays.stream(cellType.values()).filter(Double::isFinite).toArray())))
            .collect(Collectors.joining(", "));
    return List.of(
        Messages.format(
            "The mean fractions in %s are %s.",
            Messages.formatCount(fractions.fitCorrelations().length, "sample"), meanFractions),
        "The fractions are in " + out.getPath() + ".");
  }
}
