package org.cpgscore.methods.factor;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.RowStore;

/** An off-heap matrix with a column per probe, stored as one tile per range of probes. */
final class TiledRowStore implements AutoCloseable {
  private final RowStore store;
  private final Map<IndexRange, Integer> storeRowByRange = new ConcurrentHashMap<>();

  /** Wraps an empty {@code store} whose width is that of the longest range. */
  TiledRowStore(RowStore store) {
    this.store = store;
  }

  /**
   * Stores or replaces the tile of {@code probes}. {@code tile} must not be a view, and must not
   * have more rows than the first tile of that range.
   */
  void writeTile(IndexRange probes, FloatMatrix tile) {
    FloatMatrix padded = tile;
    if (probes.getLength() < store.getWidth()) {
      padded = FloatMatrix.zeros(tile.getRowCount(), store.getWidth());
      padded.putColumns(0, tile);
    }
    Integer storeRow = storeRowByRange.get(probes);
    if (storeRow == null) {
      storeRowByRange.put(probes, store.appendRows(padded.getArray(), tile.getRowCount()));
    } else {
      store.overwriteRows(storeRow, padded.getArray());
    }
  }

  /** Fills {@code destination} from the tile of {@code probes}, starting at {@code startRow}. */
  void readTile(IndexRange probes, int startRow, FloatMatrix destination) {
    int storeRow = Objects.requireNonNull(storeRowByRange.get(probes)) + startRow;
    for (int row = 0; row < destination.getRowCount(); row++) {
      store.readRow(
          storeRow + row,
          0,
          probes.getLength(),
          destination.getArray(),
          destination.getOffset(row, 0));
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
