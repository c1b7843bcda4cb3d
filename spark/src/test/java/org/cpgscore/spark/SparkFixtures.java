package org.cpgscore.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.cli.Main;
import org.cpgscore.cli.support.ClusterPlatform;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;

/** Writes a small synthetic study, runs commands on it and compares their output. */
final class SparkFixtures {
  private SparkFixtures() {}

  static SyntheticStudyWriter writeStudy(Path directory) {
    ProbeLayout layout = ProbeLayout.generate(2500, 5);
    SyntheticStudyWriter files = new SyntheticStudyWriter(directory);
    try (ExecutionContext context = ExecutionContext.create()) {
      files.writeStudy(
          new SyntheticStudy(layout, new SyntheticStudy.Architecture.Causal(10, 0.6), 5),
          800,
          new int[] {80, 40},
          context);
    }
    files.writeGenome(layout, 5000, 5);
    return files;
  }

  /**
   * Splits strings at spaces and flattens lists; any other object, such as a path, is one argument.
   */
  static List<String> toArguments(Object... arguments) {
    return Stream.of(arguments)
        .flatMap(argument ->
            switch (argument) {
              case String text -> Stream.of(text.split(" "));
              case List<?> list -> list.stream().map(String::valueOf);
              default -> Stream.of(argument.toString());
            })
        .toList();
  }

  /** Runs a command in this process, checks its exit code, and returns its messages. */
  static String runCommand(
      Optional<ClusterPlatform> platform, int expectedExitCode, Object... arguments) {
    StringWriter log = new StringWriter();
    int exitCode =
        Main.execute(
            platform,
            new PrintWriter(log),
            new PrintWriter(log),
            toArguments(arguments).toArray(String[]::new));
    assertThat(exitCode).as(log.toString()).isEqualTo(expectedExitCode);
    return log.toString();
  }

  /**
   * Asserts that two directories contain the same file listRelativePaths and identical TSV files.
   */
  static void assertSameFiles(Path actual, Path expected) throws IOException {
    assertThat(listRelativePaths(actual)).isNotEmpty().isEqualTo(listRelativePaths(expected));
    for (Path name : listRelativePaths(expected)) {
      if (name.toString().endsWith(".tsv")) {
        assertThat(actual.resolve(name)).hasSameTextualContentAs(expected.resolve(name));
      }
    }
  }

  private static List<Path> listRelativePaths(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).map(directory::relativize).sorted().toList();
    }
  }
}
