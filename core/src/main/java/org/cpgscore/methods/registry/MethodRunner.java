package org.cpgscore.methods.registry;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodNotApplicableException;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.Requirement;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;

/**
 * Checks the requirements of scoring methods, runs them, and indexes their weights by the target.
 */
public final class MethodRunner {

  /**
   * The outcome of running several methods.
   *
   * @param skipped for each method that could not run, a clause that states why
   */
  public record Results(List<MethodResult> completed, Map<MethodName, String> skipped) {}

  private final MethodSettings settings;

  public MethodRunner(MethodSettings settings) {
    this.settings = settings;
  }

  /** Runs each of {@code names} on the primary EWAS, skipping those that are not applicable. */
  public Results runApplicableMethods(
      List<MethodName> names, MethodInputs inputs, ExecutionContext context) {
    List<MethodResult> completed = new ArrayList<>();
    Map<MethodName, String> skipped = new EnumMap<>(MethodName.class);
    for (MethodName name : names) {
      try {
        completed.add(runMethod(name, inputs, 0, context));
      } catch (MethodNotApplicableException e) {
        skipped.put(name, e.getReason());
      }
    }
    return new Results(completed, skipped);
  }

  /**
   * Runs each of {@code names} on the primary EWAS.
   *
   * @throws InputException if one of them is not applicable
   */
  public Results runRequiredMethods(
      List<MethodName> names, MethodInputs inputs, ExecutionContext context) {
    names.forEach(name -> requireSatisfied(name, inputs.listSatisfiedRequirements()));
    List<MethodResult> completed = new ArrayList<>();
    for (MethodName name : names) {
      try {
        completed.add(runMethod(name, inputs, 0, context));
      } catch (MethodNotApplicableException e) {
        throw createError(name, e.getReason());
      }
    }
    return new Results(completed, Map.of());
  }

  /**
   * Runs one method on the probes that the EWAS at {@code ewasIndex} covers.
   *
   * @return candidates whose weights are indexed by all probes of the target
   * @throws MethodNotApplicableException if the method can derive no weights from that EWAS
   */
  public MethodResult runMethod(
      MethodName name, MethodInputs inputs, int ewasIndex, ExecutionContext context) {
    ScoringMethod method = MethodRegistry.createMethod(name, settings);
    MethodInputs restricted = inputs.restrictToEwas(ewasIndex);
    Optional<Requirement> unmet =
        method.getDescriptor().findUnmetRequirement(restricted.listSatisfiedRequirements());
    if (unmet.isPresent()) {
      throw new MethodNotApplicableException(unmet.get());
    }
    MethodResult result = method.fitCandidates(restricted, context);
    return restricted.study().getProbeCount() == inputs.study().getProbeCount()
        ? result
        : result.mapProbeIndices(inputs.study().ewasList().get(ewasIndex).probeIndices());
  }

  /**
   * Throws {@link InputException} if method {@code name} has a requirement outside {@code
   * available}.
   */
  public static void requireSatisfied(MethodName name, Set<Requirement> available) {
    Optional<Requirement> unmet =
        MethodRegistry.getDescriptor(name).findUnmetRequirement(available);
    if (unmet.isPresent()) {
      throw createError(name, unmet.get().describeRemedy());
    }
  }

  private static InputException createError(MethodName name, String reason) {
    return InputException.of("Method %s cannot run: %s.", name.id(), reason);
  }
}
