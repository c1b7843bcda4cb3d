package org.cpgscore.ewas;

import java.io.Serializable;

/**
 * The per-probe regression results, before variance moderation. Each array has one element per
 * probe.
 *
 * @param effect the coefficient of the trait; NaN if the probe is constant or the coefficient is
 *     not estimable
 * @param unscaledError the standard error of the effect for a residual variance of 1
 * @param variance the residual variance
 * @param degreesOfFreedom the residual degrees of freedom
 * @param sampleCounts the number of samples with a non-missing value
 */
public record ProbeFits(
    double[] effect,
    double[] unscaledError,
    double[] variance,
    int[] degreesOfFreedom,
    int[] sampleCounts)
    implements Serializable {
  /** Returns zero-filled results for {@code probeCount} probes. */
  public static ProbeFits allocate(int probeCount) {
    return new ProbeFits(
        new double[probeCount],
        new double[probeCount],
        new double[probeCount],
        new int[probeCount],
        new int[probeCount]);
  }

  public int getProbeCount() {
    return effect.length;
  }

  /** Copies {@code block} to the probes starting at {@code firstProbeIndex}. */
  public void copyBlock(int firstProbeIndex, ProbeFits block) {
    System.arraycopy(block.effect, 0, effect, firstProbeIndex, block.getProbeCount());
    System.arraycopy(block.unscaledError, 0, unscaledError, firstProbeIndex, block.getProbeCount());
    System.arraycopy(block.variance, 0, variance, firstProbeIndex, block.getProbeCount());
    System.arraycopy(
        block.degreesOfFreedom, 0, degreesOfFreedom, firstProbeIndex, block.getProbeCount());
    System.arraycopy(block.sampleCounts, 0, sampleCounts, firstProbeIndex, block.getProbeCount());
  }
}
