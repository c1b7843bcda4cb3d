package org.cpgscore.io.format.rdata;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.LongFunction;
import org.cpgscore.io.matrix.FloatColumn;
import org.cpgscore.io.matrix.OffHeapFloatBuffer;
import org.cpgscore.runtime.MemoryBudget;

/** Copies the vectors of a compressed R file, which is not seekable, to off-heap floats. */
final class OffHeapVectorSpool implements VectorSpool {
  private final OffHeapFloatBuffer buffer;
  private final float[] block = new float[1 << 14];

  OffHeapVectorSpool(MemoryBudget memory) {
    buffer = new OffHeapFloatBuffer(memory);
  }

  @Override
  public LongFunction<FloatColumn> spoolVector(RInput in, int elementBytes, long length)
      throws IOException {
    long vectorStart = buffer.getLength();
    for (long remaining = length; remaining > 0; ) {
      ByteBuffer bytes = in.requireBytes(elementBytes);
      int count =
          (int) Math.min(remaining, Math.min(block.length, bytes.remaining() / elementBytes));
      RInput.decodeFloats(bytes, elementBytes, count, block, 0);
      buffer.appendFloats(block, count);
      remaining -= count;
    }
    return start -> buffer.getColumn(vectorStart + start);
  }

  @Override
  public void close() {
    buffer.close();
  }
}
