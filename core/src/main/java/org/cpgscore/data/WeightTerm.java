package org.cpgscore.data;

import org.cpgscore.ids.ProbeIds;

/**
 * The value that one weight multiplies: an element of {@link Weights#probes}.
 *
 * @param probeId a base ID, or the full ID of one replicate, such as {@code cg00000029_TC21}
 * @param isSquared whether the value is squared, which is written {@code cg00000029_2}
 */
public record WeightTerm(String probeId, boolean isSquared) {
  private static final String SQUARE_SUFFIX = "_2";

  /** The inverse of {@link #formatId}. Only Illumina IDs have squared terms. */
  public static WeightTerm parseId(String id) {
    if (id.endsWith(SQUARE_SUFFIX)) {
      String probeId = id.substring(0, id.length() - SQUARE_SUFFIX.length());
      if (ProbeIds.isProbeId(probeId)) {
        return new WeightTerm(probeId, true);
      }
    }
    return new WeightTerm(id, false);
  }

  public String formatId() {
    return isSquared ? probeId + SQUARE_SUFFIX : probeId;
  }

  public String getBaseId() {
    return ProbeIds.toBaseId(probeId);
  }

  /** Returns whether the term names one replicate of its probe. */
  public boolean isReplicate() {
    return !probeId.equals(getBaseId());
  }
}
