package org.cpgscore.methods;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The names of the scoring methods, in the order of their output columns. */
public enum MethodName {
  T(Family.THRESHOLDING, true),
  PT(Family.THRESHOLDING, true),
  PT_COMEBACK(Family.THRESHOLDING, true),
  LDPRED2_AUTO(Family.LDPRED2, true),
  LDPRED2_GRID(Family.LDPRED2, false),
  LDPRED2_INF(Family.LDPRED2, false),
  LASSO(Family.GENOME_WIDE, true),
  FACTOR(Family.GENOME_WIDE, true);

  private enum Family {
    THRESHOLDING,
    LDPRED2,
    GENOME_WIDE
  }

  private final Family family;
  private final boolean isDefault;

  MethodName(Family family, boolean isDefault) {
    this.family = family;
    this.isDefault = isDefault;
  }

  /** Returns the method whose {@link #id} equals {@code id}, ignoring case. */
  public static Optional<MethodName> named(String id) {
    return Arrays.stream(values()).filter(name -> name.id().equalsIgnoreCase(id)).findFirst();
  }

  /** Returns the name used in options and files, such as {@code pt-comeback}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns whether this method runs when the user names no methods. */
  public boolean isDefault() {
    return isDefault;
  }

  public boolean isThresholding() {
    return family == Family.THRESHOLDING;
  }

  /** Returns whether this method models the correlations between all probes. */
  public boolean isGenomeWide() {
    return family == Family.GENOME_WIDE;
  }

  public boolean isLdpred() {
    return family == Family.LDPRED2;
  }
}
