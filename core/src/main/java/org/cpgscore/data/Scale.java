package org.cpgscore.data;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The measurement scale of methylation values. */
public enum Scale {
  BETA("betas"),
  M("M-values"),
  PERCENT("percentages"),
  RESIDUAL("residuals");

  /** Keeps the M-value of a beta of 0 or 1 finite. */
  private static final double BETA_MARGIN = 1e-6;

  private static final double LN2 = Math.log(2);

  private final String plural;

  Scale(String plural) {
    this.plural = plural;
  }

  /** Returns the scale whose {@link #id} equals {@code name}, ignoring case. */
  public static Optional<Scale> named(String name) {
    return Arrays.stream(values()).filter(scale -> scale.id().equalsIgnoreCase(name)).findFirst();
  }

  /** Returns the identifier used in files and parameter values. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the plural noun used in messages, such as "M-values". */
  public String plural() {
    return plural;
  }

  /**
   * Returns whether {@code value} is plausible on this scale. The bounds are lenient, because
   * normalisation can move betas slightly outside [0, 1].
   */
  public boolean admits(double value) {
    return switch (this) {
      case BETA -> value > -0.9 && value < 1.9;
      case PERCENT -> value > -8.9 && value < 190;
      case M -> Math.abs(value) < 60;
      case RESIDUAL -> true;
    };
  }

  /**
   * Converts {@code value} from this scale to {@code target}. Returns it unchanged if either scale
   * is {@link #RESIDUAL}, since residuals have no absolute methylation level.
   */
  public double convert(double value, Scale target) {
    if (this == target || this == RESIDUAL || target == RESIDUAL) {
      return value;
    }
    double beta = this == M ? 1 / (1 + Math.exp(-value * LN2)) : this == BETA ? value : value / 100;
    if (target == M) {
      double clampedBeta = Math.clamp(beta, BETA_MARGIN, 1 - BETA_MARGIN);
      return Math.log(clampedBeta / (1 - clampedBeta)) / LN2;
    }
    return target == BETA ? beta : 100 * beta;
  }
}
