package org.cpgscore.methods;

import org.cpgscore.runtime.ExecutionContext;

/**
 * An algorithm that derives candidate weights from summary statistics. Implementations are
 * immutable and reusable, take their options as constructor arguments, and never receive the
 * target's outcome.
 */
public interface ScoringMethod {

  MethodDescriptor getDescriptor();

  /**
   * Fits the candidate models.
   *
   * @param inputs satisfy the descriptor's requirements, and contain one EWAS that covers every
   *     probe
   * @throws MethodNotApplicableException if the method can derive no weights from {@code inputs}
   */
  MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context);
}
