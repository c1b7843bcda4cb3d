package org.cpgscore.io;

import org.cpgscore.runtime.InputException;

/** Limits on input size, far above realistic use. A file that exceeds one is rejected early. */
public final class InputLimits {
  /** A row of a million probes with 17 digits each needs a third of this. */
  public static final int MAX_LINE_BYTES = 64 << 20;

  /**
   * One million columns per GiB of heap, from one million (every array's probes) to four million.
   */
  public static final int MAX_COLUMNS =
      Math.clamp(Runtime.getRuntime().maxMemory() >> 30, 1, 4) * 1_000_000;

  /** The Parquet library's time is quadratic in the column count. Cohorts reach 20,000 samples. */
  public static final int MAX_PARQUET_COLUMNS = 50_000;

  /** The maximum number of title and comment lines above a table. */
  public static final int MAX_PREAMBLE_LINES = 100_000;

  /** The maximum probe or sample count of a binary file. The human genome has 29 million CpGs. */
  public static final int MAX_IDS = 100_000_000;

  /** The maximum depth of objects in an R or HDF5 file. Compiled R functions reach about 60. */
  public static final int MAX_NESTING_DEPTH = 500;

  /** The maximum ratio of decompressed to compressed size. Real files reach about 20. */
  private static final int MAX_COMPRESSION_RATIO = 500;

  /** The decompressed size up to which any compression ratio is accepted. */
  private static final long RATIO_CHECK_THRESHOLD_BYTES = 256L << 20;

  private InputLimits() {}

  /** Rejects {@code source} if {@code decompressedBytes} implies an excessive compression ratio. */
  public static void requireDecompressedSizeWithinLimit(
      InputSource source, long decompressedBytes) {
    if (decompressedBytes > RATIO_CHECK_THRESHOLD_BYTES
        && decompressedBytes > MAX_COMPRESSION_RATIO * source.getByteCount()) {
      throw InputException.of(
          "%s exceeds the decompression limit: it expands to over %d MB and over %d times its size."
              + " If the file is valid, save it without compression.",
          source.getName(), RATIO_CHECK_THRESHOLD_BYTES >> 20, MAX_COMPRESSION_RATIO);
    }
  }
}
