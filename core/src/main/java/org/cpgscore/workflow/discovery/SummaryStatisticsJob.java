package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.report.plot.EwasPlots;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.workflow.FileJob;

/** A job that writes a table of summary statistics, with a Q-Q plot and a Manhattan plot. */
interface SummaryStatisticsJob extends FileJob<EwasResult> {
  @Override
  default List<Path> listCompanionPaths(Path outputFile) {
    return List.of(
        EwasResult.resolveQqPlotPath(outputFile), EwasResult.resolveManhattanPlotPath(outputFile));
  }

  @Override
  default Optional<String> getOptionalCompanionPattern() {
    return Optional.of("manhattan\\.svg");
  }

  @Override
  default void writeResult(EwasResult result, Path stagingFile, ExecutionContext context) {
    List<Runnable> tasks =
        List.of(
            () -> writePlots(result, stagingFile),
            () ->
                SummaryStatisticsWriter.writeStatistics(
                    result.statistics(), result.extraColumns(), stagingFile));
    try (RunLog.Step _ = context.log().startStep("Writing results", 0)) {
      context.executor().forEach(tasks.size(), i -> tasks.get(i).run());
    }
  }

  private static void writePlots(EwasResult result, Path tableFile) {
    EwasPlots.createQqPlot(result.statistics()).writeSvg(EwasResult.resolveQqPlotPath(tableFile));
    result
        .positions()
        .ifPresent(positions ->
            EwasPlots.createManhattanPlot(result.statistics(), positions)
                .writeSvg(EwasResult.resolveManhattanPlotPath(tableFile)));
  }
}
