package org.cpgscore.io.matrix;

/** Random access to a sequence of floats. Reads may be concurrent. */
@FunctionalInterface
public interface FloatColumn {
  /** Copies {@code count} values, starting at {@code fromRow}, to {@code destination[offset]}. */
  void readFloats(int fromRow, int count, float[] destination, int offset);

  /** Signals that neither this column nor any preceding column will be read again. */
  default void releaseStorage() {}
}
