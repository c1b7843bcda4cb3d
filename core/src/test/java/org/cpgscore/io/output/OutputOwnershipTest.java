package org.cpgscore.io.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputOwnershipTest {
  @TempDir Path directory;

  private Path writeScores(String command, boolean force, String content) {
    OutputTarget.forDirectory(directory, command, force, List.of())
        .writeDirectory(staging ->
            Uncheck.get(() -> Files.writeString(staging.resolve("scores.tsv"), content)));
    return directory.resolve("scores.tsv");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rejectsOtherCommandsResultsWithoutAdvisingForce(boolean force) {
    Path scores = writeScores("run", false, "old");
    assertThatThrownBy(() -> writeScores("evaluate", force, "new"))
        .hasMessageContaining("\"run\"")
        .hasMessageNotContaining(Parameter.FORCE.toString());
    assertThatThrownBy(() -> OutputTarget.forFile(scores, force, List.of()))
        .hasMessageContaining("\"run\"")
        .hasMessageNotContaining(Parameter.FORCE.toString());
    assertThat(scores).hasContent("old");
    assertThat(writeScores("run", true, "new")).hasContent("new");
  }

  @Test
  void readsCommandOfFirstReleaseFromRunRecord() throws IOException {
    Files.writeString(directory.resolve(".cpgscore-files"), "run.json\nscores.tsv\n");
    Files.writeString(directory.resolve("run.json"), "{\"command\": \"run\"}");
    Files.writeString(directory.resolve("scores.tsv"), "old");
    assertThatThrownBy(() -> writeScores("evaluate", true, "new")).hasMessageContaining("\"run\"");
    assertThat(writeScores("run", true, "new")).hasContent("new");
  }

  @Test
  void preservesUnrelatedFileOfSameName() throws IOException {
    Path scores = Files.writeString(directory.resolve("scores.tsv"), "user");
    assertThatThrownBy(() -> writeScores("run", true, "new"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("scores.tsv");
    assertThat(scores).hasContent("user");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void preservesPermissionsOfReplacedFile() throws IOException {
    Files.setPosixFilePermissions(
        writeScores("run", false, "old"), PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(writeScores("run", true, "new")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void rejectsDirectoryNamedLikeFile() {
    assertThatThrownBy(
            () -> OutputTarget.forDirectory(directory.resolve("out.csv"), "run", false, List.of()))
        .hasMessageContaining("directory");
  }
}
