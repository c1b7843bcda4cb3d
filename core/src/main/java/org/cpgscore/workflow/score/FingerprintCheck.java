package org.cpgscore.workflow.score;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.qc.CohortFingerprint;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;

/** Detects sample overlap between the target and the EWAS from the fingerprints in its header. */
final class FingerprintCheck {
  private FingerprintCheck() {}

  /**
   * Throws an {@code InputException} if {@code target} matches a fingerprint of {@code ewas}.
   *
   * @param target contains at least those probes of {@code files} that {@code ewas} lists
   */
  static void requireDisjointSamples(
      SummaryStatistics ewas,
      MethylationMatrix target,
      List<InputSource> files,
      ExecutionContext context) {
    List<CohortFingerprint> fingerprints = CohortFingerprint.parseFingerprints(ewas);
    if (fingerprints.isEmpty()) {
      return;
    }
    List<String> probeIds =
        fingerprints.stream().flatMap(fingerprint -> fingerprint.probeIds().stream()).toList();
    // An EWAS filtered to its top hits omits the fingerprint probes, so target does not have them.
    long unlistedCount =
        Arrays.stream(ProbeIds.matchIds(probeIds, ewas.probeIds())).filter(row -> row < 0).count();
    MethylationMatrix matrix =
        2 * unlistedCount > probeIds.size()
            ? MatrixReader.readMatrix(
                files, Set.copyOf(probeIds)::contains, context.withSilentLog())
            : target;
    List<CohortFingerprint.MatchResult> matches =
        context.executor().map(fingerprints.size(), i -> fingerprints.get(i).compareWith(matrix));
    if (matches.contains(CohortFingerprint.MatchResult.SHARED)) {
      throw InputException.of(
          "%s matches the fingerprint of the EWAS in %s: all or many of its samples were in that"
              + " EWAS. Sample overlap inflates every result, and cross-validation does not correct"
              + " it. Use an EWAS that excludes these samples.",
          target.name(), ewas.source());
    }
    if (matches.contains(CohortFingerprint.MatchResult.UNKNOWN)) {
      context
          .log()
          .addWarning(
              "%s has too few of the fingerprint probes of %s to check for sample overlap.",
              target.name(), ewas.source());
    }
  }
}
