package org.cpgscore.cli.mixins;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.Messages;
import org.cpgscore.workflow.discovery.EwasResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The output options and the summary of {@code ewas} and {@code meta}. */
public final class EwasOutputMixin {
  @Mixin
  private final OutputMixin out =
      OutputMixin.forFile("Output table of summary statistics. Plots are written next to it.");

  @Option(
      names = "--manifest",
      order = 50,
      paramLabel = "FILE",
      description = "Probe positions, for a Manhattan plot.")
  private @Nullable InputSource manifest;

  public Path getOutputPath() {
    return out.getPath();
  }

  public Optional<InputSource> getManifest() {
    return Optional.ofNullable(manifest);
  }

  public List<String> formatSummary(EwasResult result) {
    SummaryStatistics statistics = result.statistics();
    // The maximum is NaN if any sample size is unknown.
    double maxSampleSize = Arrays.stream(statistics.n()).max().orElse(0);
    return List.of(
        Messages.format(
            "Tested %s%s; %,d passed the Bonferroni threshold. The genomic inflation factor is"
                + " %.3f.",
            Messages.formatCount(statistics.getProbeCount(), "probe"),
            maxSampleSize > 0
                ? " in up to " + Messages.formatCount(Math.round(maxSampleSize), "sample")
                : "",
            result.countSignificantProbes(),
            result.inflationFactor()),
        Messages.format(
            "The results are in %s, with %s.",
            out.getPath(),
            result.getFigurePaths(out.getPath()).stream()
                .map(Path::toString)
                .collect(Collectors.joining(" and "))));
  }
}
