package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.qc.ArrayQuality;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.qc.QcTableWriter;
import org.cpgscore.report.tables.SampleTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.scoring.Scorer;
import org.cpgscore.scoring.ScoringResult;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.FileJob;

/**
 * The {@code score} command: applies weight files to a matrix, reading only the probes they use.
 *
 * @param columnSelection the columns and the analysis to read from the weight files
 * @param transform overrides the transform of every weight file
 * @param means a file of probe means, for imputation
 */
public record ScoreJob(
    List<InputSource> weights,
    ColumnSelection columnSelection,
    Optional<Weights.Transform> transform,
    List<InputSource> methylation,
    Optional<Scale> scale,
    Optional<InputSource> means,
    Scorer.Fill fill,
    double minCoverage)
    implements FileJob<ScoreJob.Result> {
  /**
   * The scores and the quality control.
   *
   * @param scores one entry per weight file, with values for the retained samples of {@code
   *     sampleQc}
   */
  public record Result(SampleQc sampleQc, List<ScoringResult> scores) {
    /** Returns the IDs of the samples that {@code scores} describes. */
    public List<String> sampleIds() {
      return Indices.gather(sampleQc.sampleIds(), sampleQc.retainedIndices());
    }
  }

  /** Returns a job with the default settings. */
  public static ScoreJob of(List<InputSource> weights, List<InputSource> methylation) {
    Scorer.Options defaults = Scorer.Options.DEFAULT;
    return new ScoreJob(
        weights,
        ColumnSelection.DEFAULT,
        Optional.empty(),
        methylation,
        defaults.scale(),
        Optional.empty(),
        defaults.fill(),
        defaults.minCoverage());
  }

  /** Returns the path of the coverage table that is written next to {@code scoresFile}. */
  public static Path resolveCoveragePath(Path scoresFile) {
    return OutputTarget.resolveSibling(scoresFile, "coverage", "tsv");
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.of(weights, methylation, means.stream().toList()).flatMap(List::stream).toList();
  }

  @Override
  public List<Path> listCompanionPaths(Path outputFile) {
    return List.of(resolveCoveragePath(outputFile), QcTableWriter.resolveSiblingPath(outputFile));
  }

  @Override
  public Result computeResult(ExecutionContext context) {
    List<Weights> weightSets =
        WeightsLoader.loadWeights(
            weights, columnSelection, transform, Set.of("sample"), context.log());
    Scorer.Options options =
        new Scorer.Options(
            scale, means.map(WeightsFile::readMeans).orElse(Map.of()), fill, minCoverage);
    MethylationMatrix matrix =
        MatrixReader.readMatrix(
            methylation, WeightsLoader.createProbePredicate(weightSets), context);
    // Each weight set's coverage, and not the other samples, decides on a sample with many NAs.
    SampleQc sampleQc =
        SampleQc.screenMatrix(
            matrix,
            scale.orElseGet(() -> MatrixScales.detectScale(matrix)),
            EnumSet.of(ArrayQuality.Status.OK, ArrayQuality.Status.MISSING),
            context);
    sampleQc.logFailedArrays(matrix.name(), context.log());
    return new Result(
        sampleQc, Scorer.scoreAll(weightSets, sampleQc.selectRetained(matrix), options, context));
  }

  @Override
  public void writeResult(Result result, Path stagingFile, ExecutionContext context) {
    List<NumericVariable> columns =
        result.scores.stream()
            .map(score ->
                new NumericVariable(
                    score.weights().name(), result.sampleQc.expandValues(score.scores())))
            .toList();
    SampleTableWriter.writeTable(result.sampleQc.sampleIds(), columns, stagingFile);
    QcTableWriter.writeTable(
        result.sampleQc, List.of(), QcTableWriter.resolveSiblingPath(stagingFile));
    writeCoverage(result, resolveCoveragePath(stagingFile));
  }

  private static void writeCoverage(Result result, Path file) {
    List<String> sampleIds = result.sampleQc.sampleIds();
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("sample", "weights", "n_probes", "n_absent", "n_na", "coverage");
      for (ScoringResult score : result.scores) {
        for (int i = 0; i < sampleIds.size(); i++) {
          writer.writeText(sampleIds.get(i)).writeText(score.weights().name());
          writer.writeInteger(score.weights().size()).writeInteger(score.absentProbeCount());
          int index = Arrays.binarySearch(result.sampleQc.retainedIndices(), i);
          if (index < 0) {
            writer.writeMissing().writeMissing().endRow();
          } else {
            writer
                .writeInteger(score.missingCounts()[index])
                .writeNumber((float) score.coverage()[index])
                .endRow();
          }
        }
      }
    }
  }
}
