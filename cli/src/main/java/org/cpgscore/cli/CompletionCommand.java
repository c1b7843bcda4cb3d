package org.cpgscore.cli;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.cpgscore.methods.MethodName;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code cpgscore completion}. */
@Command(
    name = "completion",
    description = "Prints a bash and zsh completion script for commands and options.",
    footerHeading = "%nExample:%n",
    footer = "  cpgscore completion > ~/.cpgscore-completion && . ~/.cpgscore-completion")
final class CompletionCommand implements Runnable {
  private final Map<String, Supplier<Object>> commands;

  @Spec private CommandSpec spec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  CompletionCommand(Map<String, Supplier<Object>> commands) {
    this.commands = commands;
  }

  @Override
  public void run() {
    CommandLine root = new CommandLine(CommandSpec.create().mixinStandardHelpOptions(true));
    commands.forEach((name, command) -> root.addSubcommand(name, command.get()));
    setEnumCandidates(root);
    spec.commandLine().getOut().print(AutoComplete.bash("cpgscore", root));
    spec.commandLine().getOut().flush();
  }

  /**
   * Replaces picocli's candidates, which are constant names such as LDPRED2_AUTO, with option
   * values.
   */
  private static void setEnumCandidates(CommandLine commandLine) {
    CommandSpec command = commandLine.getCommandSpec();
    for (OptionSpec option : List.copyOf(command.options())) {
      Object[] choices = option.auxiliaryTypes()[0].getEnumConstants();
      if (choices != null) {
        List<String> candidates =
            Arrays.stream(choices).map(CompletionCommand::formatChoice).toList();
        command.remove(option);
        command.addOption(option.toBuilder().completionCandidates(candidates).build());
      }
    }
    commandLine.getSubcommands().values().forEach(CompletionCommand::setEnumCandidates);
  }

  private static String formatChoice(Object choice) {
    return choice instanceof MethodName method
        ? method.id()
        : choice.toString().toLowerCase(Locale.ROOT);
  }
}
