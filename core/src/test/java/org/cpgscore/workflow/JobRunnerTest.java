package org.cpgscore.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobRunnerTest {
  /** The SHA-256 of "abc", from FIPS 180-2. */
  private static final String INPUT_SHA256 =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  private static final Runnable NO_OP = () -> {};
  private static final Runnable FAILURE =
      () -> {
        throw new IllegalStateException("injected failure");
      };

  private final ExecutionContext context = ExecutionContext.create(2);
  @TempDir Path directory;
  private Path input;

  /** Writes its output file and a companion. */
  private record StubFileJob(Path input, Runnable onCompute, Runnable onWrite)
      implements FileJob<String> {
    @Override
    public List<InputSource> listInputs() {
      return List.of(InputSource.of(input));
    }

    @Override
    public List<Path> listCompanionPaths(Path outputFile) {
      return List.of(OutputTarget.resolveSibling(outputFile, "extra", "tsv"));
    }

    @Override
    public String computeResult(ExecutionContext context) {
      onCompute.run();
      return "result";
    }

    @Override
    public void writeResult(String result, Path stagingFile, ExecutionContext context) {
      writeText(stagingFile, result);
      listCompanionPaths(stagingFile).forEach(companion -> writeText(companion, result));
      onWrite.run();
    }
  }

  /** Writes {@code result.tsv} in its output directory. */
  private record StubDirectoryJob(Path input, Runnable onCompute, Runnable onWrite)
      implements DirectoryJob<String> {
    @Override
    public List<InputSource> listInputs() {
      return List.of(InputSource.of(input));
    }

    @Override
    public Optional<RunDescriptor> getRunDescriptor() {
      return Optional.of(new RunDescriptor("stub", 7));
    }

    @Override
    public String computeResult(Path stagingDirectory, ExecutionContext context) {
      onCompute.run();
      return "result";
    }

    @Override
    public void writeResult(String result, Path stagingDirectory, ExecutionContext context) {
      writeText(stagingDirectory.resolve("result.tsv"), result);
      onWrite.run();
    }

    @Override
    public Map<String, Object> createRunMetadata(String result) {
      return Map.of("answer", result);
    }
  }

  /** Computes three chunks, reporting the index of each to {@code onChunk}. */
  private record StubResumableJob(Path input, Consumer<Integer> onChunk)
      implements ResumableJob<List<double[]>> {
    @Override
    public List<InputSource> listInputs() {
      return List.of(InputSource.of(input));
    }

    @Override
    public RunDescriptor getRunDescriptor() {
      return new RunDescriptor("stub", 7);
    }

    @Override
    public List<double[]> computeResult(
        Path stagingDirectory, CheckpointFile checkpoint, ExecutionContext context) {
      return checkpoint.computeRemaining(
          "Chunks",
          3,
          index -> {
            onChunk.accept(index);
            return new double[] {index};
          },
          context.log());
    }

    @Override
    public void writeResult(
        List<double[]> chunks, Path stagingDirectory, ExecutionContext context) {
      writeText(stagingDirectory.resolve("result.tsv"), Arrays.deepToString(chunks.toArray()));
    }
  }

  private static void writeText(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JobRunner createForcedRunner(Path output) {
    return new JobRunner(output, true, Map.of(), context);
  }

  @BeforeEach
  void createInput() throws IOException {
    input = Files.writeString(directory.resolve("input.tsv"), "abc");
  }

  @AfterEach
  void closeContext() {
    context.close();
  }

  @Test
  void commitsFileWithCompanion() {
    String result =
        JobRunner.of(directory.resolve("out.tsv"), context)
            .runJob(new StubFileJob(input, NO_OP, NO_OP));
    assertThat(result).isEqualTo("result");
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("input.tsv", "out.tsv", "out.extra.tsv");
  }

  @Test
  void leavesNoOutputAfterFailure() {
    List<Job<String>> jobs =
        List.of(
            new StubFileJob(input, FAILURE, NO_OP),
            new StubFileJob(input, NO_OP, FAILURE),
            new StubDirectoryJob(input, FAILURE, NO_OP),
            new StubDirectoryJob(input, NO_OP, FAILURE));
    for (Job<String> job : jobs) {
      assertThatThrownBy(() -> JobRunner.of(directory.resolve("out"), context).runJob(job))
          .hasMessage("injected failure");
      assertThat(directory.toFile().list()).containsExactly("input.tsv");
    }
  }

  @Test
  void checksOutputBeforeComputing() throws IOException {
    Files.writeString(directory.resolve("out.extra.tsv"), "previous");
    assertThatThrownBy(() ->
            JobRunner.of(directory.resolve("out.tsv"), context)
                .runJob(new StubFileJob(input, FAILURE, NO_OP)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("out.extra.tsv");
    assertThatThrownBy(() ->
            JobRunner.of(directory, context).runJob(new StubDirectoryJob(input, FAILURE, NO_OP)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(directory.toString());
  }

  @Test
  void neverOverwritesInputEvenWhenForced() throws IOException {
    assertThatThrownBy(() -> createForcedRunner(input).runJob(new StubFileJob(input, NO_OP, NO_OP)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("input.tsv");
    assertThat(input).hasContent("abc");

    Path collidingInput = Files.writeString(directory.resolve("result.tsv"), "abc");
    assertThatThrownBy(() ->
            createForcedRunner(directory)
                .runJob(new StubDirectoryJob(collidingInput, NO_OP, NO_OP)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("result.tsv");
    assertThat(collidingInput).hasContent("abc");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("input.tsv", "result.tsv");
  }

  @Test
  void recordsInputsOptionsAndMetadataInRunJson() throws IOException {
    Path output = directory.resolve("out");
    new JobRunner(output, false, Map.of("trait", "age"), context)
        .runJob(new StubDirectoryJob(input, NO_OP, NO_OP));
    JsonObject json =
        JsonParser.parseString(Files.readString(output.resolve("run.json"))).getAsJsonObject();
    assertThat(json.get("command").getAsString()).isEqualTo("stub");
    assertThat(json.get("seed").getAsLong()).isEqualTo(7);
    assertThat(json.get("answer").getAsString()).isEqualTo("result");
    assertThat(json.getAsJsonObject("options").get("trait").getAsString()).isEqualTo("age");
    assertThat(json.getAsJsonArray("inputs")).hasSize(1);
    JsonObject recordedInput = json.getAsJsonArray("inputs").get(0).getAsJsonObject();
    assertThat(recordedInput.get("file").getAsString()).endsWith("input.tsv");
    assertThat(recordedInput.get("bytes").getAsLong()).isEqualTo(3);
    assertThat(recordedInput.get("sha256").getAsString()).isEqualTo(INPUT_SHA256);
  }

  @Test
  void resumesFromCheckpointAndDeletesItAfterCommit() {
    JobRunner runner = JobRunner.of(directory.resolve("out"), context);
    StubResumableJob failingJob =
        new StubResumableJob(input, index -> (index == 2 ? FAILURE : NO_OP).run());
    assertThatThrownBy(() -> runner.runJob(failingJob)).hasMessage("injected failure");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("input.tsv", "out.progress");

    List<Integer> computedIndices = new ArrayList<>();
    runner.runJob(new StubResumableJob(input, computedIndices::add));
    assertThat(computedIndices).containsExactly(2);
    assertThat(directory.resolve("out/result.tsv")).hasContent("[[0.0], [1.0], [2.0]]");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("input.tsv", "out");
  }
}
