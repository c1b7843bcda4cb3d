package org.cpgscore.outcome;

/**
 * A quantitative trait.
 *
 * @param values one per complete case
 */
public record ContinuousOutcome(String trait, double[] values, CompleteCases completeCases)
    implements Outcome {

  /** Returns a trait that every sample has, with no covariates and no group. */
  public static ContinuousOutcome of(String trait, double[] values) {
    return new ContinuousOutcome(trait, values, CompleteCases.ofAllSamples(values.length));
  }

  @Override
  public double[] getWorkingResponse() {
    return values;
  }
}
