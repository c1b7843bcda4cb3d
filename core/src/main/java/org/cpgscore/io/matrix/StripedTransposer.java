package org.cpgscore.io.matrix;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.RowStore;

/**
 * Transposes sample columns to probe rows, one stripe of samples at a time, so that a stripe's
 * columns can be freed before the next stripe is transposed.
 *
 * <p>With k stripes, a group of k probes occupies as much of one stripe as one complete row does. A
 * final pass therefore exchanges row segments between the stripes, after which each row is
 * contiguous.
 */
public final class StripedTransposer {
  /** One stripe of the matrix is stored twice during the transposition. */
  private static final int MAX_STRIPES = 24;

  private static final long MIN_STRIPE_CELLS = 1 << 22;

  /**
   * A {@link RowStore} has no unused capacity if it is appended in at most this many equal blocks.
   */
  private static final int BLOCKS_PER_STRIPE = 16;

  private static final int MAX_BLOCK_CELLS = 1 << 22;

  /** The values of a range of samples, and the row of {@code store} at which each block starts. */
  private record Stripe(RowStore store, int[] firstRows) {}

  private record ThreadBuffers(TileTransposer transposer, float[] block) {}

  private final int[] probeIndices;
  private final int stripeWidth;
  private final int stripeCount;

  /** A multiple of {@link #stripeCount}. */
  private final int blockRows;

  private final ExecutionContext context;
  private final List<Stripe> stripes = new ArrayList<>();

  private StripedTransposer(
      int sampleCount, int[] probeIndices, long minStripeCells, ExecutionContext context) {
    this.probeIndices = probeIndices;
    this.context = context;
    stripeWidth =
        Math.ceilDiv(
            sampleCount,
            Math.clamp((long) sampleCount * probeIndices.length / minStripeCells, 1, MAX_STRIPES));
    stripeCount = Math.ceilDiv(sampleCount, stripeWidth);
    blockRows =
        roundUpToGroup(
            Math.clamp(
                MAX_BLOCK_CELLS / stripeWidth,
                1,
                Math.ceilDiv(probeIndices.length, BLOCKS_PER_STRIPE)));
  }

  /**
   * Returns the rows {@code probeIndices} of {@code sampleColumns}, with infinite values as NaN.
   *
   * @param probeIndices row indices of the columns, in ascending order
   */
  public static MethylationMatrix.RowSource transposeColumns(
      List<? extends FloatColumn> sampleColumns, int[] probeIndices, ExecutionContext context) {
    return transposeColumns(sampleColumns, probeIndices, MIN_STRIPE_CELLS, context);
  }

  /** Transposes with a specified minimum stripe size, so that tests can stripe small matrices. */
  static MethylationMatrix.RowSource transposeColumns(
      List<? extends FloatColumn> sampleColumns,
      int[] probeIndices,
      long minStripeCells,
      ExecutionContext context) {
    int sampleCount = sampleColumns.size();
    StripedTransposer transposer =
        new StripedTransposer(sampleCount, probeIndices, minStripeCells, context);
    ThreadLocal<ThreadBuffers> buffers =
        ThreadLocal.withInitial(() ->
            new ThreadBuffers(
                new TileTransposer(), new float[transposer.blockRows * transposer.stripeWidth]));
    for (IndexRange samples : IndexRange.partition(sampleCount, transposer.stripeWidth)) {
      transposer.addStripe(sampleColumns.subList(samples.from(), samples.to()), buffers);
      sampleColumns.get(samples.to() - 1).releaseStorage();
    }
    buffers.remove();
    transposer.exchangeSegments();
    return new MethylationMatrix.RowSource() {
      @Override
      public void readRow(int probe, float[] destination, int offset) {
        Stripe stripe = transposer.stripes.get(probe % transposer.stripeCount);
        stripe.store.readRow(
            transposer.getGroupRow(stripe, probe), 0, sampleCount, destination, offset);
      }

      @Override
      public void prefetchRow(int probe) {
        Stripe stripe = transposer.stripes.get(probe % transposer.stripeCount);
        stripe.store.prefetchRow(transposer.getGroupRow(stripe, probe), sampleCount);
      }
    };
  }

  private int roundUpToGroup(int rowCount) {
    return stripeCount * Math.ceilDiv(rowCount, stripeCount);
  }

  /** Returns the row of the stripe's store at which the group of {@code probe} starts. */
  private int getGroupRow(Stripe stripe, int probe) {
    return stripe.firstRows[probe / blockRows] + probe % blockRows - probe % stripeCount;
  }

  private void addStripe(
      List<? extends FloatColumn> columns, ThreadLocal<ThreadBuffers> threadBuffers) {
    List<IndexRange> blocks = IndexRange.partition(probeIndices.length, blockRows);
    Stripe stripe =
        new Stripe(context.memory().createRowStore(stripeWidth), new int[blocks.size()]);
    context
        .executor()
        .forEach(
            blocks.size(),
            blockIndex -> {
              ThreadBuffers buffers = threadBuffers.get();
              IndexRange probes = blocks.get(blockIndex);
              buffers.transposer.transposeBlock(
                  columns, probeIndices, probes.from(), probes.to(), buffers.block, stripeWidth);
              stripe.firstRows[blockIndex] =
                  stripe.store.appendRows(buffers.block, roundUpToGroup(probes.getLength()));
            });
    stripes.add(stripe);
  }

  /** Moves the complete row of the k-th probe of each group to the k-th stripe. */
  private void exchangeSegments() {
    context
        .executor()
        .forEachBlock(
            stripeCount == 1 ? 0 : probeIndices.length,
            blockRows,
            () -> {
              float[][] segments = new float[stripeCount][stripeCount * stripeWidth];
              float[] row = new float[stripeCount * stripeWidth];
              return (from, to) -> {
                for (int probe = from; probe < to; probe += stripeCount) {
                  exchangeGroupSegments(probe, segments, row);
                }
              };
            });
  }

  private void exchangeGroupSegments(int firstProbe, float[][] segments, float[] row) {
    for (int s = 0; s < stripeCount; s++) {
      stripes
          .get(s)
          .store
          .readRow(getGroupRow(stripes.get(s), firstProbe), 0, row.length, segments[s], 0);
    }
    for (int k = 0; k < stripeCount; k++) {
      for (int s = 0; s < stripeCount; s++) {
        System.arraycopy(segments[s], k * stripeWidth, row, s * stripeWidth, stripeWidth);
      }
      stripes.get(k).store.overwriteRows(getGroupRow(stripes.get(k), firstProbe), row);
    }
  }
}
