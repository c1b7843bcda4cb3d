package org.cpgscore.cli.mixins;

import java.util.OptionalDouble;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.score.RunJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that describe the EWAS. */
public final class SummaryStatisticsMixin {
  public static final String SAMPLE_SIZE_HELP =
      "Sample size of the EWAS, if the file does not state it.";

  @Option(
      names = "--sumstats",
      order = 1,
      required = true,
      paramLabel = "FILE",
      description = "EWAS summary statistics, for all probes or only the top hits.")
  private InputSource sumstats;

  @Mixin private ColumnMixin columns;

  @Option(names = "--n", order = 21, paramLabel = "N", description = SAMPLE_SIZE_HELP)
  private @Nullable Double sampleSize;

  @Option(
      names = "--cases",
      order = 22,
      split = ",",
      paramLabel = "N",
      description = "Number of cases in each cohort of the EWAS, instead of --n.")
  private int[] caseCounts = {};

  @Option(
      names = "--controls",
      order = 23,
      split = ",",
      paramLabel = "N",
      description = "Number of controls in each cohort of the EWAS.")
  private int[] controlCounts = {};

  @Option(
      names = "--effects",
      order = 24,
      paramLabel = "USE",
      description =
          "auto (default) checks the scale of the effect sizes; given uses them unchecked;"
              + " standardised replaces them with r / SD.")
  private AlignedEwas.EffectUsage effects = AlignedEwas.Options.DEFAULT.effectUsage();

  public RunJob.Ewas toOptions() {
    return new RunJob.Ewas(
        sumstats,
        columns.toColumnSelection(),
        new AlignedEwas.Options(computeSampleSize(), effects));
  }

  private OptionalDouble computeSampleSize() {
    if (caseCounts.length != controlCounts.length
        || (sampleSize != null && caseCounts.length > 0)) {
      throw InputException.of(
          "Specify either %s, or %s and %s with one count per cohort.",
          Parameter.N, Parameter.CASES, Parameter.CONTROLS);
    }
    if (caseCounts.length == 0) {
      return sampleSize == null ? OptionalDouble.empty() : OptionalDouble.of(sampleSize);
    }
    double effectiveSize = 0;
    for (int i = 0; i < caseCounts.length; i++) {
      effectiveSize +=
          4
              / (1.0 / OptionConverters.requireAtLeast("--cases", caseCounts[i], 1)
                  + 1.0 / OptionConverters.requireAtLeast("--controls", controlCounts[i], 1));
    }
    return OptionalDouble.of(effectiveSize);
  }
}
