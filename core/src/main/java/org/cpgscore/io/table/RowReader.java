package org.cpgscore.io.table;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A single-pass reader of the raw rows of a sheet. */
public interface RowReader extends AutoCloseable {

  /**
   * One row of a sheet.
   *
   * @param line the number of the line on which the row starts
   * @param cells the cells, without surrounding whitespace
   */
  record Row(long line, List<String> cells) {
    /** Returns the cell in {@code column}, or the empty string if the row is shorter. */
    public String getCell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    public int countNonEmptyCells() {
      int count = 0;
      for (String cell : cells) {
        count += cell.isEmpty() ? 0 : 1;
      }
      return count;
    }

    /** Returns the number of cells, excluding trailing empty ones. */
    public int getNonEmptyWidth() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }

    /** Returns whether the row starts with {@code #}, or with {@code !} as GEO metadata does. */
    public boolean isComment() {
      return !cells.isEmpty()
          && (cells.getFirst().startsWith("#") || cells.getFirst().startsWith("!"));
    }
  }

  /** Returns a reader of {@code rows} that runs {@code onClose} when it is closed. */
  static RowReader of(Iterator<Row> rows, Runnable onClose) {
    return new RowReader() {
      @Override
      public @Nullable Row readRow() {
        return rows.hasNext() ? rows.next() : null;
      }

      @Override
      public void close() {
        onClose.run();
      }
    };
  }

  /** Returns the next row, or null at the end of the sheet. */
  @Nullable Row readRow();

  @Override
  void close();
}
