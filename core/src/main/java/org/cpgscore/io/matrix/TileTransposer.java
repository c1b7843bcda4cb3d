package org.cpgscore.io.matrix;

import java.util.List;

/** The cache-blocked kernel that transposes columns to rows. An instance is not thread-safe. */
final class TileTransposer {
  /**
   * A tile fits in a core's cache. Its height is not a power of two, which would map its columns to
   * the same cache sets.
   */
  private static final int TILE_ROWS = 4080;

  /** One cache line of each output row. */
  private static final int TILE_COLUMNS = 16;

  private final float[] tile = new float[TILE_ROWS * TILE_COLUMNS];

  /**
   * Copies rows {@code rowIndices[from]} to {@code rowIndices[to - 1]} of {@code columns} to {@code
   * destination} in row-major order. Infinite values become NaN.
   *
   * @param rowIndices in ascending order
   * @param stride the distance between rows in {@code destination}; at least the column count
   */
  void transposeBlock(
      List<? extends FloatColumn> columns,
      int[] rowIndices,
      int from,
      int to,
      float[] destination,
      int stride) {
    for (int tileFrom = from, tileTo; tileFrom < to; tileFrom = tileTo) {
      int firstRow = rowIndices[tileFrom];
      tileTo = tileFrom;
      while (tileTo < to && rowIndices[tileTo] < firstRow + TILE_ROWS) {
        tileTo++;
      }
      int height = rowIndices[tileTo - 1] - firstRow + 1;
      for (int firstColumn = 0; firstColumn < columns.size(); firstColumn += TILE_COLUMNS) {
        int width = Math.min(TILE_COLUMNS, columns.size() - firstColumn);
        for (int j = 0; j < width; j++) {
          columns.get(firstColumn + j).readFloats(firstRow, height, tile, j * height);
        }
        for (int i = tileFrom; i < tileTo; i++) {
          int offset = (i - from) * stride + firstColumn;
          for (int j = 0, source = rowIndices[i] - firstRow; j < width; j++, source += height) {
            destination[offset + j] = MatrixBuilder.toFiniteOrNaN(tile[source]);
          }
        }
      }
    }
  }
}
