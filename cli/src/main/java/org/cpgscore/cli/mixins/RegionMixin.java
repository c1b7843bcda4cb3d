package org.cpgscore.cli.mixins;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.correlation.ProbeCorrelator;
import org.cpgscore.io.InputSource;
import org.cpgscore.regions.CoMeBack;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.workflow.input.RegionOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that specify probe positions and regions. */
public final class RegionMixin {
  public static final List<String> COMEBACK_SETTINGS =
      List.of("--min-r", "--min-r-dense", "--max-distance", "--max-cpg-gap", "--correlation");

  @Option(
      names = "--manifest",
      order = 40,
      paramLabel = "FILE",
      description = "Probe positions: a file, or 27k, 450k, epic, epicv2 or msa.")
  private @Nullable InputSource manifest;

  @Option(
      names = "--genome",
      order = 41,
      paramLabel = "FILE",
      description =
          "Genome for finding CoMeBack regions: 2bit, FASTA, a table of all CpGs, or hg19 or hg38.")
  private @Nullable InputSource genome;

  @Option(
      names = "--regions",
      order = 42,
      paramLabel = "FILE",
      description =
          "Predefined co-methylated regions. With --genome, they are merged with those found in the"
              + " cohort.")
  private @Nullable InputSource regions;

  @Option(
      names = "--blocks",
      order = 43,
      paramLabel = "FILE",
      description = "Blocks such as TADs: a BED file, the output of 'regions', or tads.")
  private @Nullable InputSource blocks;

  @Option(
      names = "--window",
      order = 44,
      paramLabel = "BP",
      converter = OptionConverters.BasePairs.class,
      description = "Window width (default 20kb).")
  private int window = RegionOptions.DEFAULT_WINDOW;

  @Option(
      names = "--min-r",
      order = 45,
      paramLabel = "R|auto",
      description = "Correlation above which CoMeBack links two probes (default 0.3).")
  private @Nullable String minR;

  @Option(
      names = "--min-r-dense",
      order = 46,
      paramLabel = "R",
      description = "Separate correlation cut-off for CpG-dense intervals.")
  private @Nullable Double minRDense;

  @Option(
      names = "--max-distance",
      order = 47,
      paramLabel = "BP",
      converter = OptionConverters.BasePairs.class,
      description = "Maximum distance between linked probes (default 2000).")
  private int maxDistance = CoMeBack.Options.DEFAULT.maxDistance();

  @Option(
      names = "--max-cpg-gap",
      order = 48,
      paramLabel = "BP",
      converter = OptionConverters.BasePairs.class,
      description = "Maximum gap between genomic CpGs within a link (default 400).")
  private int maxCpgGap = CoMeBack.Options.DEFAULT.maxCpgGap();

  @Option(
      names = "--correlation",
      order = 49,
      paramLabel = "KIND",
      description = "Correlation coefficient: pearson (default) or spearman.")
  private ProbeCorrelator.Kind correlation = CoMeBack.Options.DEFAULT.correlation();

  public RegionOptions toOptions() {
    CoMeBack.Options comeback =
        new CoMeBack.Options(
            parseMinR(),
            OptionConverters.requireInRangeIfPresent("--min-r-dense", minRDense, -1, 1),
            OptionConverters.requireAtLeast("--max-distance", maxDistance, 1),
            OptionConverters.requireAtLeast("--max-cpg-gap", maxCpgGap, 1),
            correlation);
    return new RegionOptions(
        Optional.ofNullable(manifest),
        Optional.ofNullable(genome),
        Optional.ofNullable(regions),
        Optional.ofNullable(blocks),
        comeback,
        OptionConverters.requireAtLeast("--window", window, 1));
  }

  /** Throws an {@link InputException} if a CoMeBack setting is specified without a genome. */
  public void requireGenome(Predicate<String> isSpecified) {
    for (String setting : COMEBACK_SETTINGS) {
      if (genome == null && isSpecified.test(setting)) {
        throw InputException.of(
            "%s applies only to finding CoMeBack regions, which requires %s.",
            OptionConverters.formatOptionName(setting), Parameter.GENOME);
      }
    }
  }

  private OptionalDouble parseMinR() {
    if (minR == null || minR.equalsIgnoreCase("auto")) {
      return minR == null ? CoMeBack.Options.DEFAULT.minR() : OptionalDouble.empty();
    }
    try {
      return OptionalDouble.of(
          OptionConverters.requireInRange("--min-r", Double.parseDouble(minR), -1, 1));
    } catch (NumberFormatException e) {
      throw new InputException(
          Messages.format(
              "%s must be a number or auto, not %s.", Parameter.MIN_R, Messages.quote(minR)),
          e);
    }
  }
}
