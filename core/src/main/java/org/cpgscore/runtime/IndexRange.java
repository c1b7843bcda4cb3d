package org.cpgscore.runtime;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The indices from {@code from} (inclusive) to {@code to} (exclusive). */
public record IndexRange(int from, int to) implements Serializable {
  /** Splits {@code [0, count)} as {@link #partition(int)} does. */
  public static List<IndexRange> partition(int count, int chunkLength) {
    return new IndexRange(0, count).partition(chunkLength);
  }

  /** Returns consecutive subranges of {@code chunkLength} indices; the last may be shorter. */
  public List<IndexRange> partition(int chunkLength) {
    return IntStream.range(0, Math.ceilDiv(getLength(), chunkLength))
        .mapToObj(i ->
            new IndexRange(
                from + i * chunkLength, (int) Math.min(to, from + (i + 1L) * chunkLength)))
        .toList();
  }

  /** Returns a view of {@code ranges} that applies {@code mapper} on every access. */
  public static <T> List<T> mapLazily(List<IndexRange> ranges, Function<IndexRange, T> mapper) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return mapper.apply(ranges.get(index));
      }

      @Override
      public int size() {
        return ranges.size();
      }
    };
  }

  public int getLength() {
    return to - from;
  }
}
