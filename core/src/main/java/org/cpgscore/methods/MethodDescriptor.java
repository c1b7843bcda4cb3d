package org.cpgscore.methods;

import java.util.Optional;
import java.util.Set;
import org.cpgscore.runtime.Parameter;

/**
 * The static properties of a {@link ScoringMethod}.
 *
 * @param fallbackRank the method of lowest rank supplies the final score where no trait can select
 *     one
 * @param requirements the optional inputs without which the method cannot run
 * @param settings the parameters that configure the method; specifying one is an error unless a
 *     method that accepts it runs
 */
public record MethodDescriptor(
    MethodName name, int fallbackRank, Set<Requirement> requirements, Set<Parameter> settings) {

  /** Returns the first requirement, in declaration order, that is not in {@code available}. */
  public Optional<Requirement> findUnmetRequirement(Set<Requirement> available) {
    return requirements.stream()
        .filter(required -> !available.contains(required))
        .sorted()
        .findFirst();
  }
}
