package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Extracts the commands from Markdown pages, so that tests run exactly what is documented. */
final class DocumentationPages {
  private static final Pattern SHELL_BLOCK = Pattern.compile("(?s)```sh\\R(.*?)```");

  private DocumentationPages() {}

  /** Returns the page at {@code relativePath} from the repository root. */
  static String readPage(String relativePath) throws IOException {
    return Files.readString(Path.of("..", relativePath));
  }

  /**
   * Returns the arguments of each cpgscore command in the shell blocks of {@code markdown}. Asserts
   * that every other command is a download or the build.
   *
   * @param pathRegex matches the arguments that are paths, or comma-separated lists of paths
   * @param workingDirectory the directory against which those paths are resolved
   */
  static List<Object[]> extractCommands(String markdown, String pathRegex, Path workingDirectory) {
    List<String> commandLines =
        SHELL_BLOCK
            .matcher(markdown)
            .results()
            .flatMap(block -> block.group(1).replaceAll("\\\\\\R", " ").lines())
            .map(line -> line.replaceFirst("#.*", "").strip())
            .filter(line -> !line.matches("|curl .*|\\./mvnw verify"))
            .toList();
    assertThat(commandLines).isNotEmpty().allMatch(line -> line.matches("(\\./)?cpgscore .*"));
    return commandLines.stream()
        .map(line ->
            Stream.of(line.split(" +"))
                .skip(1)
                .map(argument -> resolveArgument(argument, pathRegex, workingDirectory))
                .toArray())
        .toList();
  }

  private static Object resolveArgument(String argument, String pathRegex, Path workingDirectory) {
    // Not a String, which Cli would split at any space in workingDirectory.
    return argument.matches(pathRegex)
        ? new StringBuilder(
            workingDirectory + "/" + argument.replace(",", "," + workingDirectory + "/"))
        : argument;
  }
}
