package org.cpgscore.runtime;

import java.util.SplittableRandom;

/**
 * Derives random streams from a seed, a purpose and an index. A stream belongs to a unit of work,
 * never to a thread, so results do not depend on the thread count.
 */
public final class RandomStreams {
  private static final long FNV_PRIME = 0x100000001b3L;

  private RandomStreams() {}

  /** Returns the stream for unit of work {@code index} of {@code purpose}. */
  public static SplittableRandom createStream(long seed, String purpose, long index) {
    return new SplittableRandom(deriveSeed(seed, purpose, index));
  }

  /**
   * Returns a seed that is independent of those of other values of {@code purpose} and {@code
   * index}.
   */
  public static long deriveSeed(long seed, String purpose, long index) {
    long state = mixBits(seed);
    for (int i = 0; i < purpose.length(); i++) {
      state = state * FNV_PRIME + purpose.charAt(i);
    }
    return mixBits(mixBits(state) + index);
  }

  private static long mixBits(long value) {
    return new SplittableRandom(value).nextLong();
  }
}
