package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.io.output.OutputTarget;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the files that a child JVM leaves after SIGKILL, SIGTERM or a failed write. */
@DisabledOnOs(OS.WINDOWS)
class KillTest {
  private static final int OUTPUT_FILE_COUNT = 600;

  @TempDir static Path inputDirectory;
  private static StudyFixture fixture;
  private static Map<String, String> completeResults;

  @TempDir Path tempDirectory;

  @BeforeAll
  static void computeCompleteResults() throws IOException {
    fixture = StudyFixture.writeStudy(inputDirectory, 3);
    Path outputDirectory = inputDirectory.resolve("complete");
    runExpectingSuccess(fixture.buildMinimalCommand(outputDirectory, "--methods t"));
    completeResults = readResults(outputDirectory);
  }

  /** Kills the run when {@code stagedFile} exists; an empty name is the staging directory. */
  @ParameterizedTest
  @CsvSource({"'',false", "scores.tsv,false", "run.json,false", "scores.tsv,true", "run.json,true"})
  void killedRunNeverLeavesPartialResults(String stagedFile, boolean hasPreviousResults)
      throws Exception {
    Path outputDirectory = tempDirectory.resolve("out");
    Map<String, String> previousResults =
        hasPreviousResults ? writePreviousResults(outputDirectory) : Map.of();
    Object[] command = fixture.buildMinimalCommand(outputDirectory, "--methods t --force");
    Process process = startJvm("", Main.class, command);
    waitUntil(
        process, () -> isStaged(hasPreviousResults ? outputDirectory : tempDirectory, stagedFile));
    process.destroyForcibly().waitFor();
    if (Files.exists(outputDirectory)) {
      assertThat(readResults(outputDirectory)).isIn(previousResults, completeResults).isNotEmpty();
    }

    runExpectingSuccess(command);
    assertThat(readResults(outputDirectory)).isEqualTo(completeResults);
    assertNoStagingFiles();
  }

  @Test
  void terminatedRunReportsInterruptAndDeletesStagingFiles() throws Exception {
    Path outputDirectory = tempDirectory.resolve("out");
    Map<String, String> previousResults = writePreviousResults(outputDirectory);
    Process process =
        startJvm("", Main.class, fixture.buildMinimalCommand(outputDirectory, "--force"));
    waitUntil(process, () -> isStaged(outputDirectory, ""));
    process.toHandle().destroy();
    assertThat(process.errorReader().readAllAsString())
        .contains("Interrupted")
        .doesNotContain("Exception", "Error");
    assertThat(process.waitFor()).isNotZero();
    assertThat(readResults(outputDirectory)).isEqualTo(previousResults);
    assertNoStagingFiles();
  }

  @Test
  void failedWriteNamesOutputFileAndPreservesPreviousContent() throws Exception {
    Path outputFile = writeLines(tempDirectory, "betas.tsv", "previous");
    Process process =
        startJvm(
            "ulimit -f 100;",
            Main.class,
            "convert --force --methylation",
            fixture.files().getMethylationPath(),
            "--out",
            outputFile);
    assertThat(process.errorReader().readAllAsString())
        .contains("Error: ", "write", outputFile.toString())
        .doesNotContain("Exception");
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(outputFile).hasContent("previous");
    assertNoStagingFiles();
  }

  /** Uses {@link ManyFilesJob}, because a real run commits too quickly to be killed reliably. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recoversInterruptedCommitWithoutMixingOutputs(boolean hasUserFile) throws Exception {
    Path outputDirectory = tempDirectory.resolve("out");
    ManyFilesJob.main(outputDirectory.toString(), "old");
    if (hasUserFile) {
      writeLines(outputDirectory, "notes.txt", "user content");
    }
    Process process = startJvm("", ManyFilesJob.class, outputDirectory, "new");
    waitUntil(process, () -> !Files.exists(outputDirectory.resolve("0")));
    Thread.sleep(2);
    process.destroyForcibly().waitFor();
    if (hasUserFile) {
      assertThat(readNumberedFiles(outputDirectory).stream().distinct()).hasSizeLessThan(2);
    } else if (Files.exists(outputDirectory)) {
      assertThat(readNumberedFiles(outputDirectory))
          .hasSize(OUTPUT_FILE_COUNT)
          .containsOnly("new\n");
    }

    OutputTarget.forDirectory(outputDirectory, true, List.of());
    assertThat(readNumberedFiles(outputDirectory)).hasSize(OUTPUT_FILE_COUNT);
    assertThat(readNumberedFiles(outputDirectory).stream().distinct()).hasSize(1);
    assertThat(Files.exists(outputDirectory.resolve("notes.txt"))).isEqualTo(hasUserFile);
    assertNoStagingFiles();
  }

  /** Commits numbered files with the content {@code args[1]} to the directory {@code args[0]}. */
  static final class ManyFilesJob {
    public static void main(String... args) {
      OutputTarget.forDirectory(Path.of(args[0]), true, List.of())
          .writeDirectory(directory ->
              IntStream.range(0, OUTPUT_FILE_COUNT)
                  .mapToObj(i -> writeLines(directory, "" + i, args[1]))
                  .toList());
    }
  }

  /** Returns the content of each file that {@link ManyFilesJob} wrote. */
  private static List<String> readNumberedFiles(Path outputDirectory) throws IOException {
    Map<String, String> contentByName = readResults(outputDirectory);
    contentByName.keySet().removeIf(name -> !name.matches("\\d+"));
    return List.copyOf(contentByName.values());
  }

  private static Map<String, String> writePreviousResults(Path outputDirectory) throws IOException {
    runExpectingSuccess(
        fixture.buildMinimalCommand(
            outputDirectory, "--methods pt --manifest", fixture.files().getManifestPath()));
    return readResults(outputDirectory);
  }

  /**
   * Maps the relative path of each non-hidden file to its content. JSON, HTML and SVG files, which
   * may contain timings, map to an empty string.
   */
  private static Map<String, String> readResults(Path outputDirectory) throws IOException {
    Map<String, String> contentByName = new TreeMap<>();
    try (Stream<Path> files = Files.walk(outputDirectory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = outputDirectory.relativize(file).toString();
        if (!name.startsWith(".")) {
          contentByName.put(
              name, name.matches(".*\\.(json|html|svg)") ? "" : Files.readString(file));
        }
      }
    }
    return contentByName;
  }

  private void assertNoStagingFiles() throws IOException {
    try (Stream<Path> files = Files.walk(tempDirectory)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .noneMatch(name -> name.matches("\\.cpgscore-(?!files).*"));
    }
  }

  /** Returns whether a staging directory in {@code parentDirectory} contains {@code fileName}. */
  private static boolean isStaged(Path parentDirectory, String fileName) {
    File[] children = parentDirectory.toFile().listFiles();
    return children != null
        && Arrays.stream(children)
            .anyMatch(child -> new File(child, "content/" + fileName).exists());
  }

  /** Polls until {@code condition} is true or {@code process} exits. */
  private static void waitUntil(Process process, BooleanSupplier condition)
      throws InterruptedException {
    while (process.isAlive() && !condition.getAsBoolean()) {
      Thread.sleep(0, 200_000);
    }
  }

  /** Starts {@code mainClass} from a shell that first executes {@code shellPrefix}. */
  private static Process startJvm(String shellPrefix, Class<?> mainClass, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", shellPrefix + "exec \"$@\"", "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(Cli.splitArguments(arguments));
    return new ProcessBuilder(command).start();
  }
}
