package org.cpgscore.workflow.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.cpgscore.correlation.ProbeCorrelator;
import org.cpgscore.regions.CoMeBack;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.study.BlockComparison;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.input.RegionFinder;
import org.cpgscore.workflow.input.RegionOptions;

/**
 * The block definitions with which Sandås et al. 2025 ran LDpred2.
 *
 * @param strategies the strategies that must run; empty for all that the inputs allow
 * @param windowWidths the widths of the window models, in base pairs
 * @param randomSetCount the number of random block models
 */
public record BlockModels(
    Set<RegionFinder.Strategy> strategies, List<Integer> windowWidths, int randomSetCount) {

  /** The paper's lenient CoMeBack settings, which cluster as many probes as is reasonable. */
  private static final CoMeBack.Options LENIENT_COMEBACK_OPTIONS =
      new CoMeBack.Options(
          OptionalDouble.of(0.2),
          OptionalDouble.empty(),
          100_000,
          800,
          ProbeCorrelator.Kind.PEARSON);

  /**
   * One partition of the probes into blocks.
   *
   * @param countSingletons whether the size summary counts a probe in no region as a block of size
   *     1
   */
  record Model(String name, Regions blocks, boolean dropSingletons, boolean countSingletons) {
    BlockComparison.Sizes computeSizes() {
      int[][] probeIndicesByBlock =
          countSingletons
              ? blocks.getProbeIndicesByRegion()
              : Indices.groupByLabel(blocks.labels());
      return BlockComparison.Sizes.of(
          name, probeIndicesByBlock, dropSingletons ? 2 : 1, blocks.getProbeCount());
    }
  }

  /**
   * Logs each default strategy that is skipped because {@code options} has no input file for it.
   *
   * @throws InputException if the input file of a requested strategy is missing
   */
  void validateInputs(RegionOptions options, RunLog log) {
    if (options.genome().isEmpty()) {
      reportMissingInput(RegionFinder.Strategy.COMEBACK, Parameter.GENOME, log);
    }
    if (options.blocks().isEmpty()) {
      reportMissingInput(RegionFinder.Strategy.BED, Parameter.BLOCKS, log);
    }
    if (options.regions().isEmpty() && strategies.contains(RegionFinder.Strategy.LIST)) {
      reportMissingInput(RegionFinder.Strategy.LIST, Parameter.REGIONS, log);
    }
  }

  private void reportMissingInput(RegionFinder.Strategy strategy, Parameter input, RunLog log) {
    if (strategies.contains(strategy)) {
      throw InputException.of(
          "%s requires %s.", Parameter.KINDS.withValue(strategy.getId()), input);
    }
    if (strategies.isEmpty()) {
      log.addNote("Skipped the %s blocks: they require %s.", strategy.getId(), input);
    }
  }

  private boolean isRequested(RegionFinder.Strategy strategy) {
    return strategies.isEmpty() || strategies.contains(strategy);
  }

  /** Returns the models with their blocks, in the order of the paper's table. */
  List<Model> findModels(RegionFinder finder, boolean dropSingletons) {
    RegionOptions options = finder.options();
    List<Model> models = new ArrayList<>();
    if (isRequested(RegionFinder.Strategy.COMEBACK) && options.genome().isPresent()) {
      Regions regions =
          createFinder(finder, options.window(), finder.seed())
              .findRegions(RegionFinder.Strategy.COMEBACK);
      models.add(new Model("comeback", regions, false, true));
      models.add(new Model("comeback-no-singletons", regions, true, false));
    }
    if (strategies.contains(RegionFinder.Strategy.LIST)) {
      models.add(
          new Model("list", finder.findRegions(RegionFinder.Strategy.LIST), dropSingletons, true));
    }
    for (int width :
        isRequested(RegionFinder.Strategy.WINDOW) ? windowWidths : List.<Integer>of()) {
      Regions regions =
          createFinder(finder, width, finder.seed()).findRegions(RegionFinder.Strategy.WINDOW);
      models.add(new Model("window-" + formatWidth(width), regions, dropSingletons, true));
    }
    if (isRequested(RegionFinder.Strategy.BED) && options.blocks().isPresent()) {
      models.add(
          new Model("tads", finder.findRegions(RegionFinder.Strategy.BED), dropSingletons, false));
    }
    for (int setNumber = 1;
        isRequested(RegionFinder.Strategy.RANDOM) && setNumber <= randomSetCount;
        setNumber++) {
      long seed = RandomStreams.deriveSeed(finder.seed(), "random set", setNumber);
      Regions regions =
          createFinder(finder, options.window(), seed).findRegions(RegionFinder.Strategy.RANDOM);
      models.add(new Model("random-" + setNumber, regions, dropSingletons, true));
    }
    return models;
  }

  private static RegionFinder createFinder(RegionFinder finder, int window, long seed) {
    RegionOptions baseOptions = finder.options();
    RegionOptions options =
        new RegionOptions(
            baseOptions.manifest(),
            baseOptions.genome(),
            Optional.empty(),
            Optional.empty(),
            LENIENT_COMEBACK_OPTIONS,
            window);
    return new RegionFinder(
        finder.matrix(), finder.positions(), finder.groups(), options, seed, finder.context());
  }

  private static String formatWidth(int width) {
    if (width % 1_000_000 == 0) {
      return width / 1_000_000 + "Mb";
    }
    return width % 1000 == 0 ? width / 1000 + "kb" : width + "bp";
  }
}
