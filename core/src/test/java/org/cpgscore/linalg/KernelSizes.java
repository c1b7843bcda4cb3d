package org.cpgscore.linalg;

import java.util.List;
import java.util.stream.IntStream;

/** The array lengths at which SIMD kernels are compared with scalar loops. */
public final class KernelSizes {
  /** Lengths at and around each lane count, unrolling factor and chunk length. */
  public static final List<Integer> SIZES =
      IntStream.rangeClosed(1, 12)
          .map(exponent -> 1 << exponent)
          .flatMap(power -> IntStream.rangeClosed(power - 1, power + 2))
          .distinct()
          .boxed()
          .toList();

  private KernelSizes() {}
}
