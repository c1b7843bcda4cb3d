package org.cpgscore.cli.commands.simulation;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import org.cpgscore.cli.mixins.OutputMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.simulation.synthetic.BloodSimulator;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SimulateCohortJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cpgscore simulate cohort}. */
@Command(
    name = "cohort",
    description = "Simulates cohorts of blood samples from one synthetic population.",
    footer = "  cpgscore simulate cohort --people 500,400,300 --probes 20000 --out consortium")
final class SimulateCohortCommand extends BaseCommand {
  private static final int MAX_GROUP_COUNT = 26;

  private enum OutputFormat {
    TSV,
    CPGM
  }

  @Mixin private final OutputMixin output = OutputMixin.forDirectory("the cohorts");

  @Option(
      names = "--people",
      order = 2,
      split = ",",
      defaultValue = "500",
      paramLabel = "N",
      description = "Sample size of each cohort (default: one cohort of 500).")
  private List<Integer> cohortSizes;

  @Option(
      names = "--ancestry",
      order = 3,
      split = ",",
      defaultValue = "1",
      paramLabel = "WEIGHT",
      description = "Relative sizes of ancestry groups A, B and so on (default: one group).")
  private List<Double> groupWeights;

  @Option(
      names = "--probes",
      order = 4,
      paramLabel = "N",
      description = "Number of probes (default: 10,000, or all in --manifest or --regions).")
  private @Nullable Integer probeCount;

  @Option(
      names = "--manifest",
      order = 5,
      paramLabel = "FILE",
      description = "Probe IDs and positions to use instead of synthetic ones.")
  private @Nullable InputSource manifest;

  @Option(
      names = "--regions",
      order = 6,
      paramLabel = "FILE",
      description =
          "Table of probe IDs and regions to simulate as co-methylated. With chr and pos columns,"
              + " --manifest is optional.")
  private @Nullable InputSource regions;

  @Option(
      names = "--causal",
      order = 7,
      paramLabel = "N",
      description = "Number of causal probes (default 30).")
  private int causalProbeCount = 30;

  @Option(
      names = "--variance",
      order = 8,
      paramLabel = "FRACTION",
      description = "Fraction of trait variance explained by the causal probes (default 0.5).")
  private double explainedVariance = 0.5;

  @Option(
      names = "--batches",
      order = 9,
      paramLabel = "N",
      description = "Number of batches per cohort (default 4).")
  private int batchCount = 4;

  @Option(
      names = "--missing",
      order = 10,
      paramLabel = "FRACTION",
      description = "Fraction of values that are NA (default 0.001).")
  private double missingFraction = 0.001;

  @Option(
      names = "--format",
      order = 11,
      paramLabel = "FORMAT",
      description = "Matrix file format: tsv (default) or cpgm.")
  private OutputFormat format = OutputFormat.TSV;

  @Override
  protected List<String> execute(ExecutionContext context) {
    cohortSizes.forEach(size -> OptionConverters.requireInRange("--people", size, 10, 1e6));
    groupWeights.forEach(
        weight -> OptionConverters.requireInRange("--ancestry", weight, 0.001, 1e6));
    OptionConverters.requireInRange(
        "The number of --ancestry groups", groupWeights.size(), 1, MAX_GROUP_COUNT);
    SimulateCohortJob job =
        new SimulateCohortJob(
            new SimulateCohortJob.ProbeOptions(
                probeCount == null
                    ? OptionalInt.empty()
                    : OptionalInt.of(
                        OptionConverters.requireInRange(
                            "--probes", probeCount, BloodSimulator.MIN_PROBE_COUNT, 5e6)),
                Optional.ofNullable(manifest),
                Optional.ofNullable(regions)),
            cohortSizes,
            groupWeights,
            new SyntheticStudy.Architecture.Causal(
                OptionConverters.requireAtLeast("--causal", causalProbeCount, 1),
                OptionConverters.requireInRange("--variance", explainedVariance, 0, 1)),
            new BloodSimulator.Options(
                OptionConverters.requireInRange(
                    "--batches", batchCount, 1, Collections.min(cohortSizes)),
                OptionConverters.requireInRange("--missing", missingFraction, 0, 0.9)),
            format.name().toLowerCase(Locale.ROOT),
            seed);
    int writtenProbeCount = runJob(job, output.getPath(), context).getProbeCount();
    return List.of(
        Messages.format(
            "Wrote %s with %s to %s.",
            Messages.formatCount(cohortSizes.size(), "cohort"),
            Messages.formatCount(writtenProbeCount, "probe"),
            output.getPath()));
  }
}
