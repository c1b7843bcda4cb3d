package org.cpgscore.workflow.input;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.registry.MethodRegistry;
import org.cpgscore.methods.registry.MethodSettings;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.selection.ScoreSelector;
import org.cpgscore.selection.SelectionRule;

/**
 * The methods to run, and their settings.
 *
 * @param named the methods that must run; empty for every default method that the inputs allow
 * @param blocksBy the source of LDpred2's blocks; by default the blocks file, else windows
 * @param specifiedSettings the method settings that the user specified; each must apply to a method
 *     that runs
 */
public record MethodOptions(
    Set<MethodName> named,
    MethodSettings settings,
    Optional<RegionFinder.Strategy> blocksBy,
    ScoreSelector.Options selection,
    Set<Parameter> specifiedSettings,
    long seed) {

  /** Returns default settings for {@code named}, or for the default methods if that is empty. */
  public static MethodOptions of(Set<MethodName> named, long seed) {
    return new MethodOptions(
        named,
        MethodSettings.DEFAULT,
        Optional.empty(),
        ScoreSelector.Options.DEFAULT,
        Set.of(),
        seed);
  }

  public MethodOptions withSelectionRule(SelectionRule rule) {
    return new MethodOptions(
        named,
        settings,
        blocksBy,
        new ScoreSelector.Options(rule, selection.permutationCount()),
        specifiedSettings,
        seed);
  }

  /** Returns the methods to try, in the order of their output columns. */
  public List<MethodName> getRequestedMethods() {
    return Arrays.stream(MethodName.values())
        .filter(method -> named.isEmpty() ? method.isDefault() : named.contains(method))
        .toList();
  }

  /** Rejects a specified setting that none of {@code runningMethods} accepts. */
  public void requireSettingsApplicable(List<MethodName> runningMethods) {
    for (Parameter setting : new TreeSet<>(specifiedSettings)) {
      List<MethodName> acceptingMethods = MethodRegistry.findMethodsAccepting(setting);
      if (Collections.disjoint(acceptingMethods, runningMethods)) {
        throw InputException.of(
            "%s is a setting of %s, which does not run here. Remove the setting, or add the method"
                + " to %s.",
            setting,
            acceptingMethods.stream().map(MethodName::id).collect(Collectors.joining(" or ")),
            Parameter.METHODS);
      }
    }
  }
}
