package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.preprocess.CellFractions;
import org.cpgscore.report.tables.SampleTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.FileJob;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.MatrixOptions;

/**
 * The {@code cells} command: estimates each sample's cell-type fractions.
 *
 * @param reference a table with a row per marker probe and a column per cell type
 */
public record CellsJob(
    MatrixOptions methylation, InputSource reference, CellFractions.Method method)
    implements FileJob<CellsJob.Result> {
  /** A matrix with a smaller fraction of the reference's probes causes a warning. */
  private static final double MIN_MARKER_COVERAGE = 0.8;

  /** A poorer fit causes a warning. Blood samples fit a blood reference with r above 0.9. */
  private static final double MIN_FIT_CORRELATION = 0.7;

  /** The estimated cell fractions of {@code sampleIds}. */
  public record Result(List<String> sampleIds, CellFractions fractions) {}

  @Override
  public List<InputSource> listInputs() {
    return Stream.concat(methylation.files().stream(), Stream.of(reference)).toList();
  }

  @Override
  public List<Path> listCompanionPaths(Path outputFile) {
    return List.of(resolveFitPath(outputFile));
  }

  @Override
  public Result computeResult(ExecutionContext context) {
    Cohort cellTypes =
        CohortLoader.loadCohort(new MatrixOptions(List.of(reference), Optional.empty()), context);
    Set<String> markerIds = Set.copyOf(cellTypes.matrix().probeIds());
    Cohort cohort = CohortLoader.loadCohort(methylation, markerIds::contains, context);
    int[] cohortRows = ProbeIds.matchIds(cellTypes.matrix().probeIds(), cohort.matrix().probeIds());
    int[] usableMarkers =
        Indices.filter(
            cohortRows.length, i -> cohortRows[i] >= 0 && cellTypes.missingCounts()[i] == 0);
    requireEnoughMarkers(usableMarkers.length, cellTypes.matrix(), cohort.matrix(), context.log());
    CellFractions fractions =
        CellFractions.estimateFractions(
            convertToBetas(cohort.selectProbes(Indices.gather(cohortRows, usableMarkers))),
            convertToBetas(cellTypes.selectProbes(usableMarkers)),
            method,
            context.executor());
    List<String> sampleIds = cohort.matrix().sampleIds();
    logPoorFits(fractions.fitCorrelations(), sampleIds, context.log());
    return new Result(sampleIds, fractions);
  }

  @Override
  public void writeResult(Result result, Path stagingFile, ExecutionContext context) {
    SampleTableWriter.writeTable(
        result.sampleIds, result.fractions.toVariablesByCellType(), stagingFile);
    SampleTableWriter.writeTable(
        result.sampleIds,
        List.of(new NumericVariable("r", result.fractions.fitCorrelations())),
        resolveFitPath(stagingFile));
  }

  private static Path resolveFitPath(Path outputFile) {
    return OutputTarget.resolveSibling(outputFile, "fit", "tsv");
  }

  private static MethylationMatrix convertToBetas(Cohort cohort) {
    return MatrixScales.convertScale(cohort.matrix(), cohort.scale(), Scale.BETA);
  }

  private static void requireEnoughMarkers(
      int markerCount, MethylationMatrix cellTypes, MethylationMatrix matrix, RunLog log) {
    if (cellTypes.getSampleCount() < 2) {
      throw InputException.of(
          "The cell reference %s must have a column for each of two or more cell types.",
          cellTypes.name());
    }
    int minMarkerCount = CellFractions.getMinProbeCount(cellTypes.getSampleCount());
    String coverage =
        Messages.format(
            "%s has %,d of the %s of %s",
            matrix.name(),
            markerCount,
            Messages.formatCount(cellTypes.getProbeCount(), "probe"),
            cellTypes.name());
    if (markerCount < minMarkerCount) {
      throw InputException.of(
          "%s, but %d cell types require at least %d. The matrix contains %s; the reference"
              + " contains %s.",
          coverage,
          cellTypes.getSampleCount(),
          minMarkerCount,
          Messages.formatExamples(matrix.probeIds()),
          Messages.formatExamples(cellTypes.probeIds()));
    }
    if (markerCount < MIN_MARKER_COVERAGE * cellTypes.getProbeCount()) {
      log.addWarning(
          "%s, so the estimated fractions are less precise than with the full reference.",
          coverage);
    } else if (markerCount < cellTypes.getProbeCount()) {
      log.addNote("%s.", coverage);
    }
  }

  private void logPoorFits(double[] correlations, List<String> sampleIds, RunLog log) {
    int[] failedSamples = Indices.filter(sampleIds.size(), i -> Double.isNaN(correlations[i]));
    if (failedSamples.length > 0) {
      log.addWarning(
          "The fractions are NA for %s with too few observed values, or values unrelated to the"
              + " reference: %s.",
          Messages.formatCount(failedSamples.length, "sample"),
          Messages.formatExamples(Indices.gather(sampleIds, failedSamples)));
    }
    int[] poorSamples =
        Indices.filter(sampleIds.size(), i -> correlations[i] < MIN_FIT_CORRELATION);
    if (poorSamples.length > 0) {
      log.addWarning(
          "The cell types in %s fit %s poorly (r < %s): %s. Check that %s is a reference for this"
              + " tissue.",
          reference.getName(),
          Messages.formatCount(poorSamples.length, "sample"),
          MIN_FIT_CORRELATION,
          Messages.formatExamples(Indices.gather(sampleIds, poorSamples)),
          Parameter.CELL_REFERENCE);
    }
  }
}
