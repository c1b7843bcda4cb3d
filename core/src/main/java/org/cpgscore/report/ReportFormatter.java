package org.cpgscore.report;

import java.util.List;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.evaluation.Evaluation;
import org.cpgscore.evaluation.SampleSubset;
import org.cpgscore.outcome.BinaryOutcome;
import org.cpgscore.outcome.ContinuousOutcome;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.runtime.Messages;

/** Formats numbers and labels in the style of a scientific paper. */
public final class ReportFormatter {
  public static final String MISSING = "NA";

  private static final String SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
  private static final double MIN_PRINTED_P = 1e-300;

  private ReportFormatter() {}

  /**
   * Returns {@code value} with {@code decimals} decimal places and a typographic minus sign, or
   * {@link #MISSING} if it is not finite. A value that rounds to zero has no sign.
   */
  public static String formatFixed(double value, int decimals) {
    if (!Double.isFinite(value)) {
      return MISSING;
    }
    String text = Messages.format("%." + decimals + "f", value);
    return text.matches("-0\\.0*") ? text.substring(1) : text.replace('-', '−');
  }

  /** Returns {@code value} with three significant digits, in scientific notation if necessary. */
  public static String formatSignificant(double value) {
    double magnitude = Math.abs(value);
    if (!Double.isFinite(value) || magnitude == 0 || (magnitude >= 0.001 && magnitude < 1e5)) {
      return formatFixed(
          value, magnitude > 0 ? (int) Math.max(0, 2 - Math.floor(Math.log10(magnitude))) : 0);
    }
    return formatScientific(Messages.format("%.2e", value)).replace('-', '−');
  }

  /** Returns {@code count} with thousands separators, or {@link #MISSING} if it is negative. */
  public static String formatInteger(long count) {
    return count < 0 ? MISSING : Messages.format("%,d", count);
  }

  /** Returns the point estimate, followed by the confidence interval in parentheses if known. */
  public static String formatEstimate(Estimate estimate) {
    String value = formatFixed(estimate.value(), 3);
    return Double.isNaN(estimate.low()) ? value : value + " (" + formatInterval(estimate) + ")";
  }

  public static String formatInterval(Estimate estimate) {
    return formatFixed(estimate.low(), 3) + " to " + formatFixed(estimate.high(), 3);
  }

  /** Returns {@code estimate} for use in a sentence: "AUC = 0.712, 95% CI 0.650 to 0.774". */
  public static String formatNamedEstimate(String name, Estimate estimate) {
    String interval = Double.isNaN(estimate.low()) ? "" : ", 95% CI " + formatInterval(estimate);
    return name + " = " + formatFixed(estimate.value(), 3) + interval;
  }

  /** Returns {@code p} for a table cell, as an upper bound if it is close to underflow. */
  public static String formatPValue(double p) {
    if (p < MIN_PRINTED_P) {
      return "< 10⁻³⁰⁰";
    }
    return p < 0.001
        ? formatScientific(Messages.format("%.1e", p))
        : formatFixed(p, p < 0.1 ? 3 : 2);
  }

  /** Returns {@code p} for use in a sentence, such as "p = 0.012". */
  public static String formatNamedPValue(double p) {
    return (p < MIN_PRINTED_P ? "p " : "p = ") + formatPValue(p);
  }

  /**
   * Renders a {@code number} such as {@code 5e-08} as 5 × 10⁻⁸; any other is returned unchanged.
   */
  public static String formatScientific(String number) {
    int separatorIndex = number.indexOf('e');
    if (separatorIndex < 0) {
      return number;
    }
    StringBuilder text =
        new StringBuilder(number.substring(0, separatorIndex)).append("\u00a0×\u00a010");
    String exponent = Long.toString(Long.parseLong(number.substring(separatorIndex + 1)));
    for (char c : exponent.toCharArray()) {
      text.append(c == '-' ? '⁻' : SUPERSCRIPT_DIGITS.charAt(c - '0'));
    }
    return text.toString();
  }

  /** Joins {@code items} as "a", "a and b" or "a, b and c". */
  public static String joinWithAnd(List<String> items) {
    return items.size() < 2
        ? String.join("", items)
        : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
  }

  public static String formatSubsetLabel(SampleSubset subset) {
    return switch (subset.kind()) {
      case GROUP -> (subset.name().matches("[\\d.]+") ? "group " : "") + subset.name();
      case POOLED -> "Overall";
      case STANDARDISED -> "Overall, standardised";
    };
  }

  /** Returns the trait's name, with the case level if {@code outcome} is binary. */
  public static String describeTrait(Outcome outcome) {
    return switch (outcome) {
      case ContinuousOutcome _ -> outcome.trait();
      case BinaryOutcome binary -> binary.trait() + " (cases: " + binary.caseLevel() + ")";
    };
  }

  /** Returns the name of {@link Evaluation#getGroupAccuracy} for {@code outcome}. */
  public static String getGroupMetricName(Outcome outcome) {
    boolean hasCovariates = !outcome.getCovariates().isEmpty();
    return switch (outcome) {
      case ContinuousOutcome _ -> hasCovariates ? "incremental R²" : "R²";
      case BinaryOutcome _ -> hasCovariates ? "unadjusted AUC" : "AUC";
    };
  }

  /** Returns the names of the phenotype columns that are covariates of {@code outcome}. */
  public static List<String> listCovariateNames(Outcome outcome) {
    return outcome.getCovariates().stream().map(NumericVariable::sourceName).distinct().toList();
  }

  /** Returns the covariates and the group of {@code outcome}, to follow "adjusted for". */
  public static String describeCovariates(Outcome outcome) {
    List<String> names = listCovariateNames(outcome);
    String groupClause =
        outcome.getGroup().map(group -> group.name() + " in pooled analyses").orElse("");
    return joinWithAnd(names)
        + (names.isEmpty() || groupClause.isEmpty() ? "" : ", and for ")
        + groupClause;
  }
}
