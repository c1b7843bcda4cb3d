package org.cpgscore.genome;

import java.util.Comparator;
import java.util.Locale;

/** Normalises chromosome names to {@code 1} to {@code 22}, {@code X}, {@code Y}, {@code M}. */
public final class Chromosomes {
  /** The name that denotes a missing chromosome. */
  public static final String NONE = "";

  /** Orders numbered chromosomes numerically, then all others lexicographically. */
  public static final Comparator<String> ORDER =
      Comparator.comparingInt(Chromosomes::parseNumber).thenComparing(Comparator.naturalOrder());

  private Chromosomes() {}

  /**
   * Returns the canonical form of a {@code name} such as {@code chr1}, {@code 01} or {@code 23}.
   */
  public static String normaliseName(String name) {
    String unprefixed = name.strip().toUpperCase(Locale.ROOT).replaceFirst("^CHR", "");
    return switch (unprefixed.replaceFirst("^0*(\\d+)(\\.0)?$", "$1")) {
      case "0", "*", "NA", "MULTI", "." -> NONE;
      case "23" -> "X";
      case "24" -> "Y";
      case "MT" -> "M";
      case String other -> other;
    };
  }

  public static boolean isSexChromosome(String name) {
    return name.equals("X") || name.equals("Y");
  }

  private static int parseNumber(String name) {
    return name.matches("\\d{1,3}") ? Integer.parseInt(name) : Integer.MAX_VALUE;
  }
}
