package org.cpgscore.cli.mixins;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cpgscore.cli.support.OptionConverters;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.simulation.study.SampleSplitter;
import org.cpgscore.workflow.simulation.ScenarioOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that specify the traits of a simulation study and its training and test samples. */
public final class ScenarioMixin {
  private static final double MIN_VARIANCE = 1e-4;

  @Option(
      names = "--paper",
      order = 16,
      description =
          "Run the ten scenarios of Chen et al. 2023, instead of specifying the next three"
              + " options.")
  private boolean paper;

  @Option(
      names = "--variance",
      order = 17,
      split = ",",
      paramLabel = "FRACTION",
      description = "Fraction of the trait variance explained by the causal probes (default 0.8).")
  private List<Double> variances = new ArrayList<>();

  @Option(
      names = "--in-regions",
      order = 18,
      split = ",",
      paramLabel = "FRACTION",
      description =
          "Fraction of the causal probes that are in co-methylated regions (default 0.7).")
  private List<Double> regionFractions = new ArrayList<>();

  @Option(
      names = "--ancestry-variance",
      order = 19,
      split = ",",
      paramLabel = "FRACTION",
      description =
          "Add a trait that also depends on the group, with this fraction of its variance explained"
              + " by probes and group together.")
  private List<Double> ancestryVariances = new ArrayList<>();

  @Option(
      names = "--ancestry-effects",
      order = 20,
      split = ",",
      paramLabel = "GROUP=X",
      description =
          "Group effects on that trait (default: 0.1 for the training group and 0.2 for the"
              + " smallest other group).")
  private Map<String, Double> ancestryEffects = new LinkedHashMap<>();

  @Option(
      names = "--causal",
      order = 21,
      paramLabel = "N",
      description = "Number of causal probes (default 10).")
  private int causalProbeCount = 10;

  @Option(
      names = "--max-effect",
      order = 22,
      paramLabel = "X",
      description = "Causal effects are drawn uniformly from -X to X (default 0.5).")
  private double maxEffect = 0.5;

  @Option(
      names = "--train",
      order = 23,
      split = ",",
      paramLabel = "N",
      description =
          "Sample size of the EWAS (default: 762, or the largest that leaves enough test samples).")
  private List<Integer> trainingSizes = new ArrayList<>();

  @Option(
      names = "--train-group",
      order = 24,
      paramLabel = "GROUP",
      description = "Group from which the EWAS samples are drawn (default: the largest).")
  private @Nullable String trainingGroup;

  @Option(
      names = "--test",
      order = 25,
      paramLabel = "N",
      description = "Maximum number of test samples per group (default 136).")
  private int maxTestSize = SampleSplitter.PAPER_TEST_SIZE;

  public ScenarioOptions toOptions() {
    if (paper
        && !(variances.isEmpty() && regionFractions.isEmpty() && ancestryVariances.isEmpty())) {
      throw InputException.of(
          "%s sets %s, %s and %s, so it cannot be combined with them.",
          Parameter.PAPER, Parameter.VARIANCE, Parameter.IN_REGIONS, Parameter.ANCESTRY_VARIANCE);
    }
    trainingSizes.forEach(
        size -> OptionConverters.requireAtLeast("--train", size, SampleSplitter.MIN_TRAINING_SIZE));
    ancestryEffects
        .values()
        .forEach(
            effect -> OptionConverters.requireInRange("--ancestry-effects", effect, -1e6, 1e6));
    return new ScenarioOptions(
        paper,
        variances.isEmpty()
            ? List.of(ScenarioOptions.DEFAULT_VARIANCE)
            : validateFractions("--variance", variances, MIN_VARIANCE),
        validateFractions("--ancestry-variance", ancestryVariances, MIN_VARIANCE),
        validateFractions("--in-regions", regionFractions, 0),
        OptionConverters.requireInRange("--causal", causalProbeCount, 1, 1e6),
        OptionConverters.requireInRange("--max-effect", maxEffect, 1e-6, 1e6),
        ancestryEffects,
        new ScenarioOptions.Split(
            Optional.ofNullable(trainingGroup),
            trainingSizes.stream().distinct().toList(),
            OptionConverters.requireAtLeast("--test", maxTestSize, SampleSplitter.MIN_TEST_SIZE)));
  }

  private static List<Double> validateFractions(String option, List<Double> values, double min) {
    return values.stream()
        .map(value -> OptionConverters.requireInRange(option, value, min, 1))
        .distinct()
        .toList();
  }
}
