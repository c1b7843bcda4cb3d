package org.cpgscore.benchmarks;

/** Typical matrix dimensions. The lower-case names are arguments of {@link CommandsBenchmark}. */
enum WorkloadSize {
  SMALL(1000, 100, 1),
  USUAL(386_362, 1227, 8),
  /** The EPIC v2 array, with suffixed probe IDs and replicate probes. */
  EPIC(930_000, 500, 8),
  WIDE(20_000, 20_000, 8);

  final int rowCount;
  final int sampleCount;

  /**
   * A baseline whose time is linear in the probe count runs on this many times fewer probes, and
   * its time is multiplied by this factor.
   */
  final int thinningFactor;

  WorkloadSize(int rowCount, int sampleCount, int thinningFactor) {
    this.rowCount = rowCount;
    this.sampleCount = sampleCount;
    this.thinningFactor = thinningFactor;
  }

  /** Returns the number of rows that replicate the probe of another row. */
  int getReplicateCount() {
    return this == EPIC ? 6400 : 0;
  }

  /** Returns the sizes of three ancestry groups, in the proportions of Chen et al. (2023). */
  int[] getGroupSizes() {
    int second = sampleCount * 136 / 1227;
    int third = sampleCount * 165 / 1227;
    return new int[] {sampleCount - second - third, second, third};
  }
}
