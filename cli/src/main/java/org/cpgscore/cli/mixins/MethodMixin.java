package org.cpgscore.cli.mixins;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.registry.MethodRegistry;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.methods.thresholding.ThresholdOptions;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;
import org.cpgscore.workflow.input.MethodOptions;
import org.cpgscore.workflow.input.RegionFinder;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that select and configure the scoring methods. */
public final class MethodMixin {

  /** Lists the method names for the help text and for shell completion. */
  static final class MethodIds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(MethodName.values()).map(MethodName::id).iterator();
    }
  }

  @Option(
      names = "--methods",
      order = 60,
      split = ",",
      paramLabel = "NAME",
      completionCandidates = MethodIds.class,
      description =
          "Any of ${COMPLETION-CANDIDATES} (default: all that the inputs allow, except ldpred2-grid"
              + " and ldpred2-inf).")
  private List<MethodName> methods = new ArrayList<>();

  @Option(
      names = "--no-stack",
      order = 61,
      description = "Use the best single model as the final score, instead of the stack.")
  private boolean noStack;

  @Option(
      names = "--refit",
      negatable = true,
      order = 61,
      description =
          "Re-estimate the weights of the leading probes from the target's trait (default: off)."
              + " The score then no longer derives from the EWAS alone.")
  private boolean refit;

  @Option(
      names = "--permutations",
      order = 62,
      paramLabel = "N",
      description = "Number of permutations for the p-value that repeats the tuning (default 999).")
  private int permutationCount = ScoreSelector.Options.DEFAULT.permutationCount();

  @Option(
      names = "--thresholds",
      order = 63,
      split = ",",
      paramLabel = "P",
      description = "P-value thresholds to try (default: 0.05, 0.005, ...).")
  private List<Double> thresholds = new ArrayList<>();

  @Option(
      names = "--weight",
      order = 64,
      paramLabel = "BY",
      description = "Weight of a probe in thresholding: effect (default) or z.")
  private ThresholdOptions.Weight weight = ThresholdOptions.DEFAULT.weight();

  @Option(
      names = "--prune-distance",
      order = 65,
      paramLabel = "BP",
      converter = OptionConverters.BasePairs.class,
      description = "Maximum distance at which pt prunes a probe (default 2000).")
  private int pruneDistance = ThresholdOptions.DEFAULT.pruneDistance();

  @Option(
      names = "--prune-r2",
      order = 66,
      paramLabel = "R2",
      description = "Squared correlation above which pt prunes a probe (default 0.3).")
  private double pruneR2 = ThresholdOptions.DEFAULT.pruneR2();

  @Mixin private LdpredMixin ldpred;

  /**
   * Validates the options and returns them.
   *
   * @param isSpecified tests whether the command line contains an option
   */
  public MethodOptions toOptions(long seed, Predicate<String> isSpecified) {
    thresholds.forEach(
        p -> OptionConverters.requireInRange("--thresholds", p, Double.MIN_VALUE, 1));
    ThresholdOptions thresholding =
        new ThresholdOptions(
            weight,
            thresholds,
            pruneDistance,
            OptionConverters.requireInRange("--prune-r2", pruneR2, 0, 1));
    if (refit && noStack) {
      throw InputException.of(
          "%s is part of the stack, so it cannot be combined with %s.",
          Parameter.REFIT, Parameter.NO_STACK);
    }
    ScoreSelector.Options selection =
        new ScoreSelector.Options(
            noStack ? SelectionRule.BEST : refit ? SelectionRule.REFIT : SelectionRule.STACK,
            OptionConverters.requireInRange("--permutations", permutationCount, 0, 1e6));
    Optional<RegionFinder.Strategy> blocksBy = ldpred.getBlocksBy();
    boolean usesWindows =
        blocksBy.map(RegionFinder.Strategy.WINDOW::equals).orElse(!isSpecified.test("--blocks"));
    if (isSpecified.test("--window") && !usesWindows) {
      throw InputException.of(
          "%s sets the width of LDpred2's blocks, but these blocks are not windows. Remove it, or"
              + " set %s.",
          Parameter.WINDOW, Parameter.BLOCKS_BY.withValue("window"));
    }
    // With CoMeBack blocks, the CoMeBack settings apply whether or not pt-comeback runs.
    List<String> exemptOptions =
        blocksBy.equals(Optional.of(RegionFinder.Strategy.COMEBACK))
            ? RegionMixin.COMEBACK_SETTINGS
            : List.of();
    Set<Parameter> specifiedSettings =
        MethodRegistry.listSettings().stream()
            .filter(setting ->
                isSpecified
                    .and(option -> !exemptOptions.contains(option))
                    .test("--" + setting.getId()))
            .collect(Collectors.toSet());
    return new MethodOptions(
        Set.copyOf(methods),
        new MethodSettings(thresholding, ldpred.toOptions()),
        blocksBy,
        selection,
        specifiedSettings,
        seed);
  }
}
