package org.cpgscore.cli.mixins;

import java.util.Optional;
import java.util.OptionalInt;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.methods.ldpred2.LdpredOptions;
import org.cpgscore.workflow.input.RegionFinder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that configure LDpred2. */
public final class LdpredMixin {

  private static final int MAX_CHAIN_COUNT = 256;
  private static final int MAX_SWEEP_COUNT = 20_000;

  @Option(
      names = "--blocks-by",
      order = 70,
      paramLabel = "STRATEGY",
      description =
          "Source of LDpred2's blocks: window, bed, comeback, random or list, as in 'regions'"
              + " (default: bed with --blocks, else window).")
  private RegionFinder.@Nullable Strategy blocksBy;

  @Option(
      names = "--drop-singletons",
      order = 71,
      description = "Exclude single-probe blocks from LDpred2.")
  private boolean dropSingletons;

  @Option(
      names = "--h2",
      order = 72,
      paramLabel = "H2",
      description = "Initial h2 of LDpred2 (default: from LD-score regression).")
  private @Nullable Double h2;

  @Option(
      names = "--chains",
      order = 73,
      paramLabel = "N",
      description = "Number of chains in ldpred2-auto (default 30).")
  private int chainCount = LdpredOptions.DEFAULT.chainCount();

  @Option(
      names = "--burn-in",
      order = 74,
      paramLabel = "N",
      description = "Number of Gibbs sweeps to discard (default 500; 50 for the grid).")
  private @Nullable Integer burnIn;

  @Option(
      names = "--sweeps",
      order = 75,
      paramLabel = "N",
      description = "Number of Gibbs sweeps to retain (default 200; 100 for the grid).")
  private @Nullable Integer sweepCount;

  @Option(
      names = "--shrinkage",
      order = 76,
      paramLabel = "C",
      description = "Multiplier of the correlations in ldpred2-auto (default 0.95).")
  private double shrinkage = LdpredOptions.DEFAULT.shrinkage();

  @Option(
      names = "--no-alpha",
      order = 77,
      description = "Use one prior variance for all effects in ldpred2-auto.")
  private boolean noAlpha;

  Optional<RegionFinder.Strategy> getBlocksBy() {
    return Optional.ofNullable(blocksBy);
  }

  public LdpredOptions toOptions() {
    return new LdpredOptions(
        OptionConverters.requireInRange("--chains", chainCount, 1, MAX_CHAIN_COUNT),
        validateSweepCount("--burn-in", burnIn, 0),
        validateSweepCount("--sweeps", sweepCount, 1),
        OptionConverters.requireInRange("--shrinkage", shrinkage, 0, 1),
        !noAlpha,
        dropSingletons,
        OptionConverters.requireInRangeIfPresent("--h2", h2, 1e-6, 1e6));
  }

  private static OptionalInt validateSweepCount(String option, @Nullable Integer value, int min) {
    return value == null
        ? OptionalInt.empty()
        : OptionalInt.of(OptionConverters.requireInRange(option, value, min, MAX_SWEEP_COUNT));
  }
}
