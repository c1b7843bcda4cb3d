package org.cpgscore.elasticnet;

/** A loss plus the penalty λ Σ|β|, which can be minimised over a working set of probes. */
public interface PenalizedObjective {
  /**
   * Minimises the objective over {@code probeIndices}, starting from {@code beta} and updating it
   * in place.
   *
   * @return the scaled residual of each sample of the cohort: its dot product with a standardised
   *     probe, plus the {@link #getLinearTerm} term of that probe, is the negative gradient of the
   *     loss
   */
  double[] minimise(int[] probeIndices, double[] beta, double lambda, RowBufferPool rowPool);

  /** Returns c at {@code probeIndex}, where −c'β is the linear term of the loss. */
  double getLinearTerm(int probeIndex);

  /**
   * Returns the tolerance of the KKT check: the fraction by which the absolute gradient of a probe
   * outside the working set may exceed λ before the probe must be added.
   */
  double getKktTolerance();

  /**
   * Called when {@code solution}, the most recent minimum, has passed the KKT check on all probes.
   */
  default void accept(SparseCoefficients solution) {}
}
