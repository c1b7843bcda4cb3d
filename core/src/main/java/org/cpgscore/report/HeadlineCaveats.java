package org.cpgscore.report;

import java.util.Optional;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.qc.OverlapResult;

/** The caveats that the terminal and the report both state beside the main estimate. */
public final class HeadlineCaveats {
  private HeadlineCaveats() {}

  /** Returns a caveat unless the check could have detected sample overlap and found none. */
  public static Optional<String> describeOverlap(OverlapResult overlap) {
    OverlapResult.Finding finding = overlap.classify();
    if (finding == OverlapResult.Finding.NOT_FOUND) {
      return Optional.empty();
    }
    if (finding == OverlapResult.Finding.SUSPECTED) {
      return Optional.of(
          "These estimates are likely inflated, because the EWAS appears to include these"
              + " participants.");
    }
    return Optional.of(
        (finding == OverlapResult.Finding.INCONCLUSIVE
                ? "The check for sample overlap with the EWAS was inconclusive"
                : "Sample overlap with the EWAS could not be checked")
            + ": these estimates are valid only if the EWAS excluded these participants.");
  }

  /** Returns a caveat if {@code predictor} was not built here, so that its source is unknown. */
  public static Optional<String> describeOrigin(Predictor predictor) {
    return switch (predictor.origin()) {
      case BUILT -> Optional.empty();
      case SUPPLIED ->
          Optional.of(
              "Sample overlap with the data behind a supplied score cannot be checked: these"
                  + " estimates are valid only if it was derived from other participants.");
      case PREVIOUSLY_TUNED ->
          Optional.of(
              "Scores that were tuned on a trait of these participants have no valid p-value here;"
                  + " test the untuned score, or use the permutation test of the original"
                  + " analysis.");
    };
  }
}
