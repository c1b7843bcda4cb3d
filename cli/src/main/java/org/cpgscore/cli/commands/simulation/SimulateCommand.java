package org.cpgscore.cli.commands.simulation;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code cpgscore simulate}, the parent of the simulation subcommands. */
@Command(
    name = "simulate",
    description = "Generates synthetic cohorts and runs simulation studies.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExample:%n",
    footer = "  cpgscore simulate cohort --people 500,400,300 --out consortium")
public final class SimulateCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean helpRequested;

  /**
   * Registers each subcommand as a separate {@link CommandLine}, because picocli applies a model
   * transformer only to such commands.
   */
  @Spec
  void registerSubcommands(CommandSpec spec) {
    spec.addSubcommand("cohort", new CommandLine(new SimulateCohortCommand()));
    spec.addSubcommand("study", new CommandLine(new SimulateStudyCommand()));
    spec.addSubcommand("blocks", new CommandLine(new SimulateBlocksCommand()));
  }
}
