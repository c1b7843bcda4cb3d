package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs the command line in the test's JVM. */
final class Cli {
  private static final int INPUT_ERROR_EXIT_CODE = 2;
  private static final String ERROR_PREFIX = "Error: ";

  /** The exit code and the captured output streams of one command. */
  record Result(int exitCode, String stdout, String stderr) {}

  private Cli() {}

  /** Runs the command whose arguments are {@link #splitArguments splitArguments(arguments)}. */
  static Result runCommand(Object... arguments) {
    StringWriter stdout = new StringWriter();
    StringWriter stderr = new StringWriter();
    int exitCode =
        Main.execute(
            new PrintWriter(stdout),
            new PrintWriter(stderr),
            splitArguments(arguments).toArray(String[]::new));
    return new Result(exitCode, stdout.toString(), stderr.toString());
  }

  /** Runs a command and asserts that its exit code is 0. */
  static Result runExpectingSuccess(Object... arguments) {
    Result result = runCommand(arguments);
    assertThat(result.exitCode()).as(result.stderr()).isZero();
    return result;
  }

  /**
   * Runs a command and asserts that it rejects its input: exit code 2, one error message and no
   * stack trace. Returns the standard error from the start of that message.
   */
  static String runExpectingError(Object... arguments) {
    Result result = runCommand(arguments);
    assertThat(result.exitCode())
        .as(result.stderr() + result.stdout())
        .isEqualTo(INPUT_ERROR_EXIT_CODE);
    assertThat(result.stderr()).containsOnlyOnce(ERROR_PREFIX).doesNotContain("\tat ", "Exception");
    return result.stderr().substring(result.stderr().indexOf(ERROR_PREFIX));
  }

  /**
   * Converts {@code arguments} to command-line arguments. A {@code String} is split at spaces; any
   * other object, such as a {@code Path}, is one argument.
   */
  static List<String> splitArguments(Object... arguments) {
    return Arrays.stream(arguments)
        .flatMap(argument ->
            argument instanceof String text
                ? Stream.of(text.split(" "))
                : Stream.of(argument.toString()))
        .toList();
  }

  /** Returns {@code arguments} followed by {@code extraArguments}. */
  static Object[] concatArguments(Object[] arguments, Object... extraArguments) {
    return Stream.concat(Arrays.stream(arguments), Arrays.stream(extraArguments)).toArray();
  }
}
