package org.cpgscore.cli.support;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.io.InputSource;
import org.cpgscore.resources.Catalogue;
import org.cpgscore.resources.Resource;
import org.cpgscore.resources.ResourceCache;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * Allows every file option to name a catalogue resource; an existing file of that name takes
 * precedence. Nothing is downloaded until the entire command line has been parsed.
 */
public final class ResourceNameResolver {
  /** Options for which the catalogue has no resources. */
  private static final Set<String> USER_DATA_OPTIONS =
      Set.of("--methylation", "--reference", "--sumstats", "--pheno", "--scores");

  private final Map<String, Resource> resourcesByName = new LinkedHashMap<>();
  private Optional<InputException> resolutionError = Optional.empty();

  public void install(CommandLine commandLine) {
    commandLine.registerConverter(InputSource.class, this::convertArgument);
    commandLine.setExecutionStrategy(this::fetchAndExecute);
  }

  /**
   * Returns the first error in resolving a file name, if any. For a parameter of variable arity,
   * picocli discards that error and reports an unmatched argument.
   */
  public Optional<InputException> getResolutionError() {
    return resolutionError;
  }

  private InputSource convertArgument(String text) {
    try {
      return resolveName(text);
    } catch (InputException e) {
      // An argument with a leading hyphen is more likely a mistyped option.
      if (resolutionError.isEmpty() && !text.startsWith("-")) {
        resolutionError = Optional.of(e);
      }
      throw e;
    }
  }

  private InputSource resolveName(String text) {
    if (!text.matches("[\\w-]+") || Files.isRegularFile(Path.of(text))) {
      return InputSource.parse(text);
    }
    ResourceCache cache = ResourceCache.openDefault();
    Catalogue catalogue = Catalogue.loadCatalogue(cache.getDirectory());
    Optional<Resource> resource = catalogue.findResource(text);
    if (resource.isEmpty() && Files.exists(Path.of(text))) {
      return InputSource.parse(text);
    }
    resourcesByName.put(
        text, resource.orElseThrow(() -> catalogue.createUnknownResourceError(text)));
    return cache.getSource(resource.get());
  }

  private int fetchAndExecute(ParseResult result) {
    CommandLine commandLine = result.asCommandLineList().getLast();
    ParseResult command = commandLine.getParseResult();
    if (!resourcesByName.isEmpty() && !command.isUsageHelpRequested()) {
      try (ProgressDisplay display =
          new ProgressDisplay(commandLine.getErr(), command.hasMatchedOption("--quiet"))) {
        ResourceCache cache = ResourceCache.openDefault();
        command.matchedOptions().forEach(this::requireMatchingKind);
        Catalogue.loadCatalogue(cache.getDirectory())
            .requireSingleBuild(List.copyOf(resourcesByName.values()));
        RunLog log = new RunLog(display);
        resourcesByName.values().forEach(resource -> cache.fetchResource(resource, log));
      } catch (InputException | UncheckedIOException e) {
        throw new ExecutionException(commandLine, String.valueOf(e.getMessage()), e);
      }
    }
    return new CommandLine.RunLast().execute(result);
  }

  private void requireMatchingKind(OptionSpec option) {
    String name = option.longestName();
    boolean restrictsKind =
        USER_DATA_OPTIONS.contains(name)
            || Arrays.stream(Resource.Kind.values())
                .anyMatch(kind -> kind.getOptionName().equals(name));
    for (String value : option.stringValues()) {
      Resource resource = resourcesByName.get(value);
      if (restrictsKind && resource != null && !resource.kind().getOptionName().equals(name)) {
        throw InputException.of(
            "%s %s: no such file, and the resource of that name is for %s.",
            OptionConverters.formatOptionName(name),
            value,
            OptionConverters.formatOptionName(resource.kind().getOptionName()));
      }
    }
  }
}
