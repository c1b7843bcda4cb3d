package org.cpgscore.qc;

import java.util.Locale;

/**
 * The quality of one sample's array. A statistic that cannot be computed is NaN.
 *
 * @param missingFraction the fraction of NA among the probes that most samples have
 * @param profileCorrelation the correlation with the cohort's median profile
 * @param outlierFraction the fraction of the cohort's least variable probes at which the sample is
 *     far from the median
 */
public record ArrayQuality(
    Status status, double missingFraction, double profileCorrelation, double outlierFraction) {
  /** Whether the array passed, or else how it failed. */
  public enum Status {
    OK("Passed"),
    MISSING("Most values are missing"),
    COLLAPSED("Values are constant or collapsed towards 0.5"),
    DISCORDANT("Uncorrelated with the median profile"),
    NOISY("Far from the median at most low-variance probes");

    private final String description;

    Status(String description) {
      this.description = description;
    }

    public String getId() {
      return name().toLowerCase(Locale.ROOT);
    }

    public String getDescription() {
      return description;
    }
  }

  ArrayQuality withStatus(Status newStatus) {
    return new ArrayQuality(newStatus, missingFraction, profileCorrelation, outlierFraction);
  }
}
