package org.cpgscore.genome;

import java.util.List;

/** The intervals of a BED file, in file order. */
public record GenomicIntervals(String source, GenomeBuild build, List<Interval> intervals)
    implements RegionDefinition {

  /** The 1-based positions from {@code start} (exclusive) to {@code end} (inclusive). */
  public record Interval(String chromosome, int start, int end) {}
}
