package org.cpgscore.data;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The definition of a score: transform(intercept + Σ weight × value).
 *
 * @param name the score's name in output tables
 * @param probes distinct terms: a probe ID, the ID of one replicate ({@code cg00000029_TC21}), or
 *     either with the suffix {@code _2} for the squared value
 * @param weight each probe's coefficient
 * @param mean each probe's imputation value, used if the probe is absent or a value is missing; NaN
 *     if unknown
 * @param sd each probe's standard deviation, which determines its part in coverage; NaN if unknown
 * @param scale the scale of the values on which the weights were estimated
 * @param metadata the provenance of the weights, such as {@code method} and {@code trait}
 */
public record Weights(
    String name,
    List<String> probes,
    double[] weight,
    double[] mean,
    double[] sd,
    double intercept,
    Scale scale,
    Transform transform,
    Map<String, String> metadata) {

  /** The function applied to the weighted sum. */
  public enum Transform {
    NONE,
    /** The inverse of the age transform of Horvath 2013, with an adult age of 20. */
    HORVATH;

    private static final double ADULT_AGE = 20;

    /** Returns the transform whose {@link #id} equals {@code name}, ignoring case. */
    public static Optional<Transform> named(String name) {
      return Arrays.stream(values())
          .filter(transform -> transform.id().equalsIgnoreCase(name))
          .findFirst();
    }

    /** Returns the identifier used in files and parameter values. */
    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }

    public double apply(double sum) {
      return switch (this) {
        case NONE -> sum;
        case HORVATH -> (1 + ADULT_AGE) * (sum < 0 ? Math.exp(sum) : sum + 1) - 1;
      };
    }
  }

  /** Creates weights whose probes' standard deviations are unknown. */
  public Weights(
      String name,
      List<String> probes,
      double[] weight,
      double[] mean,
      double intercept,
      Scale scale,
      Transform transform,
      Map<String, String> metadata) {
    this(
        name,
        probes,
        weight,
        mean,
        createUnknownValues(weight.length),
        intercept,
        scale,
        transform,
        metadata);
  }

  private static double[] createUnknownValues(int count) {
    double[] values = new double[count];
    Arrays.fill(values, Double.NaN);
    return values;
  }

  /** Returns a copy with the probes' means and standard deviations replaced. */
  public Weights withMoments(double[] newMean, double[] newSd) {
    return new Weights(name, probes, weight, newMean, newSd, intercept, scale, transform, metadata);
  }

  /** Returns the number of probes. */
  public int size() {
    return probes.size();
  }

  /** Returns a copy with the transform replaced by {@code newTransform}. */
  public Weights transformed(Transform newTransform) {
    return new Weights(name, probes, weight, mean, sd, intercept, scale, newTransform, metadata);
  }

  /** Returns a copy with the name replaced by {@code newName}. */
  public Weights named(String newName) {
    return new Weights(newName, probes, weight, mean, sd, intercept, scale, transform, metadata);
  }
}
