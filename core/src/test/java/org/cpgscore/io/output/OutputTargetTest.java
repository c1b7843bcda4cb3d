package org.cpgscore.io.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputTargetTest {
  @TempDir Path directory;

  private static Path writeText(Path file, String text) {
    return Uncheck.get(() -> Files.writeString(file, text));
  }

  private static String[] listNames(Path parent) {
    return Objects.requireNonNull(parent.toFile().list());
  }

  /** Creates the staging directory of a job that was killed after it had staged scores.tsv. */
  private static Path createAbandonedStaging(Path parent) throws IOException {
    Path root = parent.resolve(".cpgscore-partial-1");
    writeText(Files.createDirectories(root.resolve("content")).resolve("scores.tsv"), "new");
    writeText(root.resolve("lock"), "\0");
    return root;
  }

  @Test
  void createsFileAndParentsOnlyAtCommit() {
    Path file = directory.resolve("results/scores.tsv");
    OutputTarget.forFile(file, false, List.of())
        .writeFile(stagedFile -> {
          writeText(stagedFile, "new");
          assertThat(directory.resolve("results")).doesNotExist();
        });
    assertThat(file).hasContent("new");
    assertThat(listNames(directory)).containsExactly("results");
  }

  @Test
  void preservesPreviousFileIfWriterFails() {
    Path file = writeText(directory.resolve("scores.tsv"), "old");
    OutputTarget target = OutputTarget.forFile(file, true, List.of());
    assertThatThrownBy(() ->
            target.writeFile(stagedFile -> {
              writeText(stagedFile, "new");
              throw new IllegalStateException();
            }))
        .isInstanceOf(IllegalStateException.class);
    assertThat(file).hasContent("old");
    assertThat(listNames(directory)).containsExactly("scores.tsv");
  }

  @Test
  void rejectsExistingOutputWithoutForce() {
    Path file = writeText(directory.resolve("scores.tsv"), "old");
    assertThatThrownBy(() -> OutputTarget.forFile(file, false, List.of()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(file.toString(), Parameter.FORCE.toString());
    assertThatThrownBy(() -> OutputTarget.forDirectory(directory, false, List.of()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(directory.toString(), Parameter.FORCE.toString());
  }

  @Test
  void rejectsInputAsOutputEvenWithForce() {
    Path file = writeText(directory.resolve("betas.tsv"), "input");
    assertThatThrownBy(() -> OutputTarget.forFile(file, true, List.of(InputSource.of(file))))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(file.toString(), Parameter.OUT.toString());
  }

  @Test
  void replacesOnlyFilesOfPreviousJob() {
    Path output = directory.resolve("run");
    OutputTarget.forDirectory(output, false, List.of())
        .writeDirectory(staging -> writeText(staging.resolve("old.tsv"), "old"));
    writeText(output.resolve("notes.txt"), "user");
    OutputTarget.forDirectory(output, true, List.of())
        .writeDirectory(staging -> writeText(staging.resolve("new.tsv"), "new"));
    assertThat(listNames(output))
        .containsExactlyInAnyOrder(".cpgscore-files", "notes.txt", "new.tsv");
  }

  @Test
  void deletesOnlyDeclaredCompanionsOfPreviousJob() {
    Path file = writeText(directory.resolve("ewas.tsv"), "old");
    writeText(directory.resolve("ewas.qq.svg"), "old");
    writeText(directory.resolve("ewas.notes.txt"), "user");
    OutputTarget.forFile(file, true, List.of())
        .withCompanions("qq\\.svg")
        .writeFile(stagedFile -> writeText(stagedFile, "new"));
    assertThat(listNames(directory)).containsExactlyInAnyOrder("ewas.tsv", "ewas.notes.txt");
  }

  @Test
  void completesInterruptedCommitAndRestoresDirectoryName() throws IOException {
    Path hiddenOutput = directory.resolve(".cpgscore-replacing-run");
    writeText(createAbandonedStaging(hiddenOutput).resolve("plan"), "stale.tsv\n");
    writeText(hiddenOutput.resolve("stale.tsv"), "old");
    writeText(hiddenOutput.resolve("scores.tsv"), "old");

    Path output = OutputTarget.forDirectory(directory.resolve("run"), true, List.of()).getPath();

    assertThat(listNames(directory)).containsExactly("run");
    assertThat(listNames(output)).containsExactly("scores.tsv");
    assertThat(output.resolve("scores.tsv")).hasContent("new");
  }

  @Test
  void discardsAbandonedOutputWhoseCommitNeverStarted() throws IOException {
    createAbandonedStaging(directory);
    OutputTarget.forFile(directory.resolve("scores.tsv"), false, List.of());
    assertThat(directory).isEmptyDirectory();
  }
}
