package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cpgscore.start.Start;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the relaunch from a JVM without options, and the shell completion script. */
class StartTest {
  @TempDir Path tempDirectory;

  /** Runs the process, asserts {@code expectedExitCode} and returns both output streams. */
  private static String runProcess(int expectedExitCode, ProcessBuilder builder)
      throws IOException, InterruptedException {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(expectedExitCode);
    return output;
  }

  @Test
  void relaunchAppliesJvmOptionsAndForwardsArgumentsAndExitCode() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Start.class.getName(),
            "inspect",
            "--memory=1.5g",
            "--sumstats",
            "missing file.csv");
    builder.environment().put("CPGSCORE_JAVA_OPTS", "-XX:+PrintCommandLineFlags");
    assertThat(runProcess(2, builder))
        .contains("jdk.incubator.vector", "-XX:FreqInlineSize=100")
        .contains("-XX:MaxHeapSize=" + (691L << 20))
        .contains("Error: ", "missing file.csv");
  }

  private static String listCompletions(Path script, String commandLine)
      throws IOException, InterruptedException {
    String query =
        """
        . "$0"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_cpgscore 2>/dev/null; echo "${COMPREPLY[*]}"
        """;
    return runProcess(
            0, new ProcessBuilder("/bin/bash", "-c", query, script.toString(), commandLine))
        .strip();
  }

  @Test
  void bashCompletesCommandsOptionsAndChoices() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/bin/bash")));
    StringWriter output = new StringWriter();
    Main.execute(new PrintWriter(output), new PrintWriter(new StringWriter()), "completion");
    Path script = Files.writeString(tempDirectory.resolve("completion.bash"), output.toString());
    assertThat(listCompletions(script, "cpgscore si")).isEqualTo("simulate");
    assertThat(listCompletions(script, "cpgscore simulate co")).isEqualTo("cohort");
    assertThat(listCompletions(script, "cpgscore run --sums")).isEqualTo("--sumstats");
    assertThat(listCompletions(script, "cpgscore run --methods ldpred2-a"))
        .isEqualTo("ldpred2-auto");
  }
}
