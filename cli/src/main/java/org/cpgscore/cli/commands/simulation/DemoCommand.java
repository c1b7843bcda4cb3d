package org.cpgscore.cli.commands.simulation;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.RunSummary;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.workflow.simulation.DemoJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code cpgscore demo}. */
@Command(
    name = "demo",
    description = "Generates a small synthetic study and analyses it with 'run'.",
    footer = "  cpgscore demo --out my-demo")
public final class DemoCommand extends BaseCommand {
  @Mixin
  private final OutputMixin output =
      OutputMixin.forDirectory("the study and its results", "cpgscore-demo");

  @Override
  protected List<String> execute(ExecutionContext context) {
    List<String> lines =
        new ArrayList<>(
            RunSummary.formatRun(
                runJob(new DemoJob(seed), output.getPath(), context).runResult(),
                output.getPath()));
    lines.add("");
    lines.add(
        "The synthetic study is in "
            + output.getPath().resolve(DemoJob.INPUT_DIRECTORY_NAME)
            + ". To repeat the analysis, run in that directory:");
    lines.add(
        "  cpgscore run --sumstats ewas.tsv --methylation betas.tsv --manifest manifest.tsv \\");
    lines.add(
        "      --genome cpgs.tsv --pheno pheno.tsv --trait trait --group ancestry --seed "
            + seed
            + " --out results");
    return lines;
  }
}
