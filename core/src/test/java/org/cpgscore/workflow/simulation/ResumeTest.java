package org.cpgscore.workflow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.ewas.EwasKernel;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.CheckpointFile;
import org.cpgscore.workflow.JobRunner;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.RunRecord;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.ModelOptions;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
  @TempDir Path directory;

  private CheckpointFile openCheckpoint(String seed, int threads, boolean force) {
    RunRecord runRecord =
        RunRecord.create(
            new RunDescriptor("job", 1), Map.of("seed", seed, "threads", threads), List.of());
    return CheckpointFile.open(
        OutputTarget.forDirectory(directory.resolve("out"), force, List.of()),
        runRecord,
        force,
        List.of());
  }

  /** Completes three chunks and returns the indices of those that were not in the checkpoint. */
  private static List<Integer> computeChunks(CheckpointFile checkpoint) {
    List<Integer> computedIndices = new ArrayList<>();
    List<double[]> chunks =
        checkpoint.computeRemaining(
            "",
            3,
            i -> {
              computedIndices.add(i);
              return new double[] {i, Double.NaN};
            },
            RunLog.createSilent());
    assertThat(chunks.stream().map(Arrays::toString))
        .containsExactly("[0.0, NaN]", "[1.0, NaN]", "[2.0, NaN]");
    return computedIndices;
  }

  @Test
  void reusesIntactChunksOfTruncatedOrCorruptCheckpoint() throws IOException {
    assertThat(computeChunks(openCheckpoint("1", 1, false))).containsExactly(0, 1, 2);
    Path file = directory.resolve("out.progress");
    byte[] originalBytes = Files.readAllBytes(file);
    for (int truncatedByteCount = 0;
        truncatedByteCount <= originalBytes.length;
        truncatedByteCount++) {
      Files.write(file, Arrays.copyOf(originalBytes, originalBytes.length - truncatedByteCount));
      assertThat(computeChunks(openCheckpoint("1", 8, false)))
          .hasSize(Math.min(3, Math.ceilDiv(truncatedByteCount, 24)));
      assertThat(file).hasBinaryContent(originalBytes);
    }
    originalBytes[originalBytes.length - 30] ^= 1;
    Files.write(file, originalBytes);
    assertThat(computeChunks(openCheckpoint("1", 1, false))).containsExactly(1, 2);
  }

  @Test
  void rejectsCheckpointOfDifferentJobUnlessForced() {
    computeChunks(openCheckpoint("1", 1, false));
    assertThatThrownBy(() -> openCheckpoint("2", 1, false))
        .hasMessageContaining(Parameter.FORCE.toString());
    assertThat(computeChunks(openCheckpoint("1", 1, true))).isEmpty();
    assertThat(computeChunks(openCheckpoint("2", 1, true))).containsExactly(0, 1, 2);
  }

  @Test
  void resumedStudyMatchesUninterruptedStudy() throws IOException {
    Path matrix = directory.resolve("betas.cpgm");
    SimulateStudyJob job;
    try (ExecutionContext context = ExecutionContext.create(2)) {
      SyntheticStudy study =
          new SyntheticStudy(
              ProbeLayout.generate(200, 1), new SyntheticStudy.Architecture.Causal(1, 0.5), 1);
      MatrixWriter.writeMatrix(study.simulateCohort("S", 80).betas(), matrix, context);
      job =
          new SimulateStudyJob(
              new MatrixOptions(List.of(InputSource.of(matrix)), Optional.empty()),
              new ModelOptions(PhenotypeOptions.NONE, List.of(), Optional.empty(), 2),
              RegionOptions.NONE,
              new MethodOptions(
                  Set.of(),
                  MethodSettings.DEFAULT,
                  Optional.empty(),
                  new ScoreSelector.Options(SelectionRule.BEST, 19),
                  Set.of(),
                  1),
              new ScenarioOptions(
                  false,
                  List.of(0.5),
                  List.of(),
                  List.of(),
                  3,
                  0.5,
                  Map.of(),
                  new ScenarioOptions.Split(Optional.empty(), List.of(), 20)),
              new SimulateStudyJob.ReplicateOptions(
                  EwasKernel.Estimator.LEAST_SQUARES, false, 0.05, 90));
      JobRunner.of(directory.resolve("uninterrupted"), context).runJob(job);
    }
    RunLog.Listener failingListener =
        new RunLog.Listener() {
          @Override
          public void onStepFinished(RunLog.Step step) {
            if (step.getName().equals("Replicates")) {
              throw new IllegalStateException("simulated failure");
            }
          }
        };
    Path outputDirectory = directory.resolve("resumed");
    try (ExecutionContext context = ExecutionContext.create(1)) {
      ExecutionContext failingContext =
          new ExecutionContext(context.executor(), context.memory(), new RunLog(failingListener));
      assertThatThrownBy(() -> JobRunner.of(outputDirectory, failingContext).runJob(job))
          .hasMessage("simulated failure");
      assertThat(outputDirectory).doesNotExist();
      Path checkpointFile = directory.resolve("resumed.progress");
      byte[] bytes = Files.readAllBytes(checkpointFile);
      Files.write(checkpointFile, Arrays.copyOf(bytes, bytes.length / 2));
      JobRunner.of(outputDirectory, context).runJob(job);
      assertThat(context.log().getEntries()).anyMatch(entry -> entry.text().contains("33%"));
      assertThat(checkpointFile).doesNotExist();
    }
    for (String name : List.of("study.tsv", "replicates.tsv", "report.html")) {
      assertThat(outputDirectory.resolve(name))
          .hasSameBinaryContentAs(directory.resolve("uninterrupted").resolve(name));
    }
  }
}
