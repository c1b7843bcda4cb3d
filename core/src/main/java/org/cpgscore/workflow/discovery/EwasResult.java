package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.align.ProbeLocator;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.qc.CohortFingerprint;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * The result of the {@code ewas} or {@code meta} command.
 *
 * @param extraColumns columns that follow the standard ones in the table
 * @param inflationFactor the genomic inflation factor, lambda
 * @param positions the positions of the probes of {@code statistics}, for the Manhattan plot
 * @param screening the selection of samples; empty for a meta-analysis
 */
public record EwasResult(
    SummaryStatistics statistics,
    List<SummaryStatisticsWriter.ExtraColumn> extraColumns,
    double inflationFactor,
    Optional<ProbePositions> positions,
    Optional<Screening> screening) {
  /**
   * The quality control of an EWAS's samples.
   *
   * @param modelIndices the indices, among the retained samples, of those in the model
   */
  public record Screening(SampleQc sampleQc, int[] modelIndices) {}

  // The keys of the #key=value header lines that MetaJob compares between files.
  static final String SCALE_KEY = "scale";
  static final String TRAIT_KEY = "trait";
  static final String CASE_KEY = "case";

  /**
   * Creates a result whose header has {@code metadata}, the inflation factor and {@code
   * fingerprints}.
   */
  static EwasResult create(
      SummaryStatistics statistics,
      List<SummaryStatisticsWriter.ExtraColumn> extraColumns,
      Map<String, String> metadata,
      List<CohortFingerprint> fingerprints,
      Optional<Manifest> manifest) {
    double inflationFactor = EwasAnalysis.computeInflationFactor(statistics);
    Map<String, String> header = new LinkedHashMap<>(metadata);
    header.put("lambda", Messages.format("%.4f", inflationFactor));
    header.putAll(CohortFingerprint.toMetadata(fingerprints));
    return new EwasResult(
        new SummaryStatistics(
            statistics.source(),
            statistics.probeIds(),
            statistics.effect(),
            statistics.se(),
            statistics.z(),
            statistics.logP(),
            statistics.n(),
            statistics.positions(),
            header),
        extraColumns,
        inflationFactor,
        manifest
            .map(probes ->
                ProbeLocator.locateProbes(probes, statistics.probeIds(), RunLog.createSilent()))
            .or(() ->
                statistics.positions().filter(positions -> positions.countPositionedProbes() > 0)),
        Optional.empty());
  }

  EwasResult withScreening(Screening newScreening) {
    return new EwasResult(
        statistics, extraColumns, inflationFactor, positions, Optional.of(newScreening));
  }

  /** Returns the number of probes with a Bonferroni-adjusted p-value below 0.05. */
  public int countSignificantProbes() {
    double logThreshold = Math.log(0.05 / statistics.getProbeCount());
    return Indices.filter(statistics.getProbeCount(), i -> statistics.logP()[i] < logThreshold)
        .length;
  }

  /** Returns the paths of the plots that are written next to {@code tableFile}. */
  public List<Path> getFigurePaths(Path tableFile) {
    return positions.isPresent()
        ? List.of(resolveQqPlotPath(tableFile), resolveManhattanPlotPath(tableFile))
        : List.of(resolveQqPlotPath(tableFile));
  }

  static Path resolveQqPlotPath(Path tableFile) {
    return OutputTarget.resolveSibling(tableFile, "qq", "svg");
  }

  static Path resolveManhattanPlotPath(Path tableFile) {
    return OutputTarget.resolveSibling(tableFile, "manhattan", "svg");
  }
}
