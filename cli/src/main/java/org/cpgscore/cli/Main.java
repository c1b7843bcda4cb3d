package org.cpgscore.cli;

import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.cpgscore.cli.commands.discovery.AdjustCommand;
import org.cpgscore.cli.commands.discovery.CellsCommand;
import org.cpgscore.cli.commands.discovery.EwasCommand;
import org.cpgscore.cli.commands.discovery.MetaCommand;
import org.cpgscore.cli.commands.discovery.PcaCommand;
import org.cpgscore.cli.commands.discovery.RegionsCommand;
import org.cpgscore.cli.commands.files.ClusterConvertCommand;
import org.cpgscore.cli.commands.files.ConvertCommand;
import org.cpgscore.cli.commands.files.InspectCommand;
import org.cpgscore.cli.commands.files.ResourcesCommand;
import org.cpgscore.cli.commands.score.EvaluateCommand;
import org.cpgscore.cli.commands.score.RunCommand;
import org.cpgscore.cli.commands.score.ScoreCommand;
import org.cpgscore.cli.commands.score.TrainCommand;
import org.cpgscore.cli.commands.simulation.DemoCommand;
import org.cpgscore.cli.commands.simulation.SimulateCommand;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.ClusterPlatform;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.cli.support.ResourceNameResolver;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.ParameterStyle;
import org.cpgscore.runtime.Version;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code cpgscore} program. Its exit code is 0 on success, 2 on invalid input and 1 otherwise.
 */
@Command(
    name = "cpgscore",
    description = "Builds, applies and evaluates DNA methylation risk scores.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionProvider.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Example:",
      "  cpgscore demo",
      "",
      "'cpgscore COMMAND --help' shows a command's options and an example."
    })
public final class Main implements Callable<Integer> {
  private static final int EXIT_INVALID_INPUT = 2;
  private static final int EXIT_FAILURE = 1;
  private static final Set<String> CLUSTER_COMMANDS =
      Set.of("run", "score", "regions", "train", "ewas", "pca");
  private static final Set<String> MATRIX_OPTIONS = Set.of("--methylation", "--reference");

  /** The environment variable that the R package sets to {@code r}. */
  private static final String INTERFACE_VARIABLE = "CPGSCORE_INTERFACE";

  @Spec private CommandSpec spec;

  private Main() {}

  static final class VersionProvider implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"cpgscore " + Version.getCurrent()};
    }
  }

  /** Runs the program and exits. */
  public static void main(String[] args) {
    exit(Optional.empty(), args);
  }

  /** Runs the program, on {@code platform} if it is present, and exits. */
  public static void exit(Optional<ClusterPlatform> platform, String... args) {
    PrintWriter err = new PrintWriter(System.err, true);
    AtomicBoolean finished = new AtomicBoolean();
    Runnable shutdownHook =
        () -> {
          if (!finished.get()) {
            err.println("Interrupted. Incomplete output has been removed.");
            // The job continues until the JVM halts, and would report its deleted files as errors.
            err.close();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(shutdownHook));
    int exitCode;
    try {
      exitCode = execute(platform, new PrintWriter(System.out, true), err, args);
    } finally {
      finished.set(true);
    }
    System.exit(exitCode);
  }

  /** Runs the program and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    return execute(Optional.empty(), out, err, args);
  }

  /** Runs the program, on {@code platform} if it is present, and returns its exit code. */
  public static int execute(
      Optional<ClusterPlatform> platform, PrintWriter out, PrintWriter err, String... args) {
    CommandLine commandLine = createCommandLine(platform, err, args).setOut(out).setErr(err);
    ParameterStyle style =
        "r".equals(System.getenv(INTERFACE_VARIABLE))
            ? ParameterStyle.R
            : ParameterStyle.COMMAND_LINE;
    try {
      return style.callInScope(() -> executeCommand(commandLine, args));
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int executeCommand(CommandLine commandLine, String... args) {
    try {
      return commandLine.execute(args);
    } catch (OutOfMemoryError _) {
      printError(
          Messages.format(
              "out of memory. Increase %s if you specified it, reduce %s, or use a machine or"
                  + " cluster job with more memory.",
              Parameter.MEMORY, Parameter.THREADS),
          commandLine.getErr());
      return EXIT_FAILURE;
    }
  }

  /**
   * Creates the parser: for the command named in {@code args} if there is one, otherwise for all.
   */
  static CommandLine createCommandLine(
      Optional<ClusterPlatform> platform, PrintWriter err, String... args) {
    CommandLine commandLine = new CommandLine(new Main());
    Map<String, Supplier<Object>> factories = createCommandFactories();
    platform.ifPresent(cluster -> {
      factories.keySet().retainAll(CLUSTER_COMMANDS);
      factories.put("convert", () -> new ClusterConvertCommand(cluster));
    });
    // Picocli reads each command's options by reflection, which adds to the startup time.
    if (args.length > 0 && factories.containsKey(args[0])) {
      factories.keySet().removeIf(name -> !name.equals(args[0]));
    }
    factories.forEach((name, factory) -> commandLine.addSubcommand(name, factory.get()));
    OptionConverters.registerConverters(commandLine);
    ResourceNameResolver resolver = new ResourceNameResolver();
    resolver.install(commandLine);
    platform.ifPresent(cluster ->
        commandLine
            .getSubcommands()
            .values()
            .forEach(command -> configureForCluster(command.getCommandSpec(), cluster)));
    return commandLine
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(26)
        .setParameterExceptionHandler((e, _) ->
            reportException(
                resolver.getResolutionError().isPresent() ? resolver.getResolutionError().get() : e,
                err))
        .setExecutionExceptionHandler((e, _, _) -> reportException(e, err));
  }

  /**
   * Makes {@code command} run on {@code platform} and resolve its matrices in the cluster's
   * storage.
   */
  private static void configureForCluster(CommandSpec command, ClusterPlatform platform) {
    ((BaseCommand) command.userObject()).setPlatform(platform);
    for (OptionSpec option : List.copyOf(command.options())) {
      if (MATRIX_OPTIONS.contains(option.longestName())) {
        command.remove(option);
        command.addOption(option.toBuilder().converters(platform::resolveMatrix).build());
      }
    }
  }

  private static Map<String, Supplier<Object>> createCommandFactories() {
    Map<String, Supplier<Object>> factories = new LinkedHashMap<>();
    factories.put("demo", DemoCommand::new);
    factories.put("run", RunCommand::new);
    factories.put("score", ScoreCommand::new);
    factories.put("evaluate", EvaluateCommand::new);
    factories.put("regions", RegionsCommand::new);
    factories.put("train", TrainCommand::new);
    factories.put("ewas", EwasCommand::new);
    factories.put("meta", MetaCommand::new);
    factories.put("pca", PcaCommand::new);
    factories.put("cells", CellsCommand::new);
    factories.put("adjust", AdjustCommand::new);
    factories.put("simulate", SimulateCommand::new);
    factories.put("inspect", InspectCommand::new);
    factories.put("convert", ConvertCommand::new);
    factories.put("resources", ResourcesCommand::new);
    factories.put("completion", () -> new CompletionCommand(createCommandFactories()));
    return factories;
  }

  /** Prints {@code exception} for the user, and returns the exit code for its type. */
  private static int reportException(Exception exception, PrintWriter err) {
    switch (exception) {
      case ParameterException usageError
          when usageError.getCause() instanceof InputException cause ->
          printError(cause.getMessage(), err);
      case ParameterException usageError -> {
        printError(usageError.getMessage(), err);
        if (usageError instanceof UnmatchedArgumentException unmatched) {
          unmatched.printSuggestions(err);
        }
        err.println(
            "See '" + usageError.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
      }
      case InputException _ -> printError(exception.getMessage(), err);
      case UncheckedIOException _ -> {
        printError(exception.getMessage(), err);
        return EXIT_FAILURE;
      }
      default -> {
        printError("internal error in cpgscore; please report it with the stack trace below.", err);
        exception.printStackTrace(err);
        return EXIT_FAILURE;
      }
    }
    return EXIT_INVALID_INPUT;
  }

  private static void printError(@Nullable String message, PrintWriter err) {
    err.println(
        "Error: "
            + Messages.sanitise(
                String.valueOf(message).replaceFirst("^(Error|java\\.\\S+Exception): ", "")));
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(spec.commandLine().getErr());
    return EXIT_INVALID_INPUT;
  }
}
