package org.cpgscore.qc;

import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/**
 * The result of the check for sample overlap between the EWAS and the target.
 *
 * @param probeCount the number of null probes that were used
 * @param agreement the agreement of the two at null probes, from 0 without overlap to about 1 if
 *     the EWAS included the whole target
 * @param se the standard error of {@code agreement}
 * @param allowance the agreement that true effects could explain
 * @param fullOverlapAgreement a conservative estimate of the agreement under complete overlap
 * @param memberFraction the estimated fraction of samples in the EWAS, if the per-sample test finds
 *     both members and non-members; otherwise 0
 * @param membershipZ the per-sample statistic of each sample of the outcome, which is positive for
 *     a member; empty if the check was not run
 * @param reason why the check could not be run; empty if it was run
 */
public record OverlapResult(
    int probeCount,
    double agreement,
    double se,
    double allowance,
    double fullOverlapAgreement,
    double memberFraction,
    double[] membershipZ,
    String reason) {
  private static final double Z_THRESHOLD = 3.5;

  /** The conclusion of the check. */
  public enum Finding {
    SUSPECTED,
    NOT_FOUND,
    /** Even complete overlap might not have been detected. */
    INCONCLUSIVE,
    NOT_CHECKED
  }

  static OverlapResult notChecked(String reason) {
    return new OverlapResult(
        0, Double.NaN, Double.NaN, Double.NaN, Double.NaN, 0, new double[0], reason);
  }

  /**
   * Returns the conclusion: overlap is suspected if the per-sample test finds members, or the
   * agreement exceeds the allowance by 3.5 SE.
   */
  public Finding classify() {
    if (!reason.isEmpty()) {
      return Finding.NOT_CHECKED;
    }
    double threshold = allowance + Z_THRESHOLD * se;
    if (memberFraction > 0 || agreement > threshold) {
      return Finding.SUSPECTED;
    }
    return threshold + se < fullOverlapAgreement ? Finding.NOT_FOUND : Finding.INCONCLUSIVE;
  }

  /** Throws an {@link InputException} if overlap is suspected. */
  public void requireNoOverlap(String ewasName, String targetName) {
    if (classify() == Finding.SUSPECTED) {
      throw InputException.of(
          "%s and %s overlap. %s If the cohorts are independent, check the sample size (%s), or"
              + " omit %s to build a score without evaluating it.",
          ewasName, targetName, describeFinding(), Parameter.N, Parameter.TRAIT);
    }
  }

  /** Adds a warning to {@code log} if overlap is suspected. */
  public void logWarning(RunLog log) {
    if (classify() == Finding.SUSPECTED) {
      log.addWarning("%s", describeFinding());
    }
  }

  /** Returns the conclusion and its statistics as text for the log and the report. */
  public String describeFinding() {
    String statistics =
        Messages.format(
            "At %,d null probes, agreement is %.2f (SE %.2f); complete overlap gives up to 1, and"
                + " true effects could give %.2f.",
            probeCount, agreement, se, allowance);
    return switch (classify()) {
      case SUSPECTED ->
          "The EWAS seems to include samples of the target cohort: their sampling errors are"
              + " correlated. "
              + (memberFraction > 0
                  ? Messages.format(
                      "The per-sample test places about %.0f%% of the target in the EWAS.",
                      100 * memberFraction)
                  : statistics)
              + " Sample overlap inflates every estimate of predictive accuracy, including"
              + " out-of-fold estimates. Use an EWAS that excludes these samples.";
      case NOT_FOUND ->
          "There is no evidence of sample overlap between the EWAS and the target cohort. "
              + statistics
              + " This check can miss a small overlap.";
      case INCONCLUSIVE ->
          "The check for sample overlap is inconclusive; verify that the target is not among the"
              + " cohorts of the EWAS. "
              + statistics;
      case NOT_CHECKED ->
          "Sample overlap between the EWAS and the target cohort was not checked: " + reason + ".";
    };
  }
}
