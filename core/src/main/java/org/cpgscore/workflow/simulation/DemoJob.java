package org.cpgscore.workflow.simulation;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.DirectoryJob;
import org.cpgscore.workflow.RunDescriptor;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionOptions;
import org.cpgscore.workflow.score.ComparisonOptions;
import org.cpgscore.workflow.score.RunJob;
import org.cpgscore.workflow.score.RunResult;

/** Writes a synthetic study and executes a {@link RunJob} on its files. */
public record DemoJob(long seed) implements DirectoryJob<DemoJob.Result> {
  /** The subdirectory of the output directory that contains the generated study. */
  public static final String INPUT_DIRECTORY_NAME = "input";

  private static final int PROBE_COUNT = 10_000;
  private static final int DISCOVERY_SAMPLE_COUNT = 2000;

  /** The job on the generated files, and its result. */
  public record Result(RunJob job, RunResult runResult) {}

  @Override
  public List<InputSource> listInputs() {
    return List.of();
  }

  @Override
  public Optional<RunDescriptor> getRunDescriptor() {
    return Optional.of(new RunDescriptor("run", seed));
  }

  @Override
  public String getCommandName() {
    return "demo";
  }

  @Override
  public Result computeResult(Path stagingDirectory, ExecutionContext context) {
    SyntheticStudyWriter studyWriter =
        new SyntheticStudyWriter(
            OutputTarget.createSubdirectory(stagingDirectory, INPUT_DIRECTORY_NAME));
    ProbeLayout layout = ProbeLayout.generate(PROBE_COUNT, seed);
    SyntheticStudy study =
        new SyntheticStudy(layout, new SyntheticStudy.Architecture.Causal(60, 0.5), seed);
    studyWriter.writeStudy(study, DISCOVERY_SAMPLE_COUNT, new int[] {300, 100, 100}, context);
    studyWriter.writeGenome(layout, SimulateCohortJob.CPG_SPACING, seed);
    RunJob job = createRunJob(studyWriter);
    return new Result(job, job.computeResult(stagingDirectory, context));
  }

  @Override
  public void writeResult(Result result, Path stagingDirectory, ExecutionContext context) {
    result.job.writeResult(result.runResult, stagingDirectory, context);
  }

  @Override
  public List<InputSource> listGeneratedInputs(Result result) {
    return result.job.listInputs();
  }

  @Override
  public Map<String, Object> createRunMetadata(Result result) {
    return result.job.createRunMetadata(result.runResult);
  }

  private RunJob createRunJob(SyntheticStudyWriter studyWriter) {
    return new RunJob(
        RunJob.Ewas.of(InputSource.of(studyWriter.getSumstatsPath())),
        RunJob.Methylation.of(InputSource.of(studyWriter.getMethylationPath())),
        new PhenotypeOptions(
            List.of(InputSource.of(studyWriter.getPhenotypesPath())),
            Optional.empty(),
            Optional.of("trait"),
            Optional.empty(),
            List.of(),
            Optional.of("ancestry"),
            Optional.empty()),
        RegionOptions.of(
            Optional.of(InputSource.of(studyWriter.getManifestPath())),
            Optional.of(InputSource.of(studyWriter.getGenomePath()))),
        MethodOptions.of(Set.of(), seed),
        ComparisonOptions.NONE);
  }
}
