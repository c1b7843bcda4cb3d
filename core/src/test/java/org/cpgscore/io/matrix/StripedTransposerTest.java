package org.cpgscore.io.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.api.Test;

class StripedTransposerTest {
  /** Returns a value that identifies its cell and is exact in single precision. */
  private static float computeValue(int probe, int sample) {
    return probe * 128 + sample;
  }

  /** Returns columns that fail if they are read after their storage has been released. */
  private static List<FloatColumn> createColumns(int sampleCount, AtomicInteger lastReleased) {
    List<FloatColumn> columns = new ArrayList<>();
    for (int sample : Indices.range(sampleCount)) {
      columns.add(
          new FloatColumn() {
            @Override
            public void readFloats(int fromRow, int count, float[] destination, int offset) {
              assertThat(lastReleased.get()).isLessThan(sample);
              for (int i = 0; i < count; i++) {
                destination[offset + i] = computeValue(fromRow + i, sample);
              }
            }

            @Override
            public void releaseStorage() {
              lastReleased.set(sample);
            }
          });
    }
    return columns;
  }

  private static void assertTransposes(int sampleCount, int[] probeIndices, long minStripeCells) {
    try (ExecutionContext context = ExecutionContext.create(2)) {
      AtomicInteger lastReleased = new AtomicInteger(-1);
      MethylationMatrix.RowSource rows =
          StripedTransposer.transposeColumns(
              createColumns(sampleCount, lastReleased), probeIndices, minStripeCells, context);
      float[] expected = new float[probeIndices.length * sampleCount];
      float[] actual = new float[expected.length];
      for (int i = 0; i < probeIndices.length; i++) {
        rows.readRow(i, actual, i * sampleCount);
        for (int sample = 0; sample < sampleCount; sample++) {
          expected[i * sampleCount + sample] = computeValue(probeIndices[i], sample);
        }
      }
      assertThat(actual)
          .as("%d probes, %d samples", probeIndices.length, sampleCount)
          .isEqualTo(expected);
      assertThat(lastReleased.get()).isEqualTo(sampleCount - 1);
    }
  }

  @Test
  void transposesAllShapesWithOneOrManyStripes() {
    for (int sampleCount : new int[] {1, 2, 16, 17, 53}) {
      for (int probeCount : new int[] {1, 5, 257, 4098}) {
        for (long minStripeCells : new long[] {1, 4000, Long.MAX_VALUE}) {
          assertTransposes(sampleCount, Indices.range(probeCount), minStripeCells);
        }
      }
    }
  }

  @Test
  void transposesSparseRowsAcrossTiles() {
    int[] probeIndices =
        new SplittableRandom(1).ints(700, 0, 100_000).distinct().sorted().toArray();
    assertTransposes(37, probeIndices, 5000);
  }

  @Test
  void replacesInfiniteValuesWithNaN() {
    FloatColumn column =
        (_, count, destination, offset) ->
            Arrays.fill(destination, offset, offset + count, Float.NEGATIVE_INFINITY);
    try (ExecutionContext context = ExecutionContext.create(1)) {
      float[] row = new float[1];
      StripedTransposer.transposeColumns(List.of(column), new int[] {0}, context)
          .readRow(0, row, 0);
      assertThat(row[0]).isNaN();
    }
  }
}
