package org.cpgscore.outcome;

import java.util.Arrays;

/**
 * A case-control trait.
 *
 * @param caseLevel the values of the trait's column that are coded 1, separated by commas
 * @param caseIndicator 1 for a case and 0 for a control, one per complete case
 */
public record BinaryOutcome(
    String trait, String caseLevel, double[] caseIndicator, CompleteCases completeCases)
    implements Outcome {

  public int countCases() {
    return (int) Arrays.stream(caseIndicator).sum();
  }

  @Override
  public double[] getWorkingResponse() {
    return caseIndicator;
  }
}
