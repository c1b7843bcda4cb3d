package org.cpgscore.cli;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.data.MethylationMatrix;

/** Writes a matrix in the uncompressed XDR format of R's {@code saveRDS}. */
final class RdsWriter {
  // Item headers: R's SEXPTYPE in the low byte, and flags above it.
  private static final int SYMBOL = 1;
  private static final int TAGGED_PAIRLIST = 0x402;
  private static final int ASCII_STRING = 0x40009;
  private static final int INTEGER_VECTOR = 13;
  private static final int DOUBLE_VECTOR_WITH_ATTRIBUTES = 0x20e;
  private static final int STRING_VECTOR = 16;
  private static final int LIST = 19;
  private static final int NIL = 254;

  private RdsWriter() {}

  static void writeMatrix(MethylationMatrix matrix, Path file) throws IOException {
    int probeCount = matrix.getProbeCount();
    int sampleCount = matrix.getSampleCount();
    float[][] rows = new float[probeCount][];
    Arrays.setAll(rows, matrix::copyRow);
    try (var output = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      output.writeBytes("X\n");
      // The format version, the writer's R version and the minimum R version of a reader.
      writeInts(output, 2, 0x40000, 0x20300);
      writeInts(output, DOUBLE_VECTOR_WITH_ATTRIBUTES, probeCount * sampleCount);
      for (int sampleIndex = 0; sampleIndex < sampleCount; sampleIndex++) {
        for (float[] row : rows) {
          output.writeDouble(row[sampleIndex]);
        }
      }
      writeAttributeName(output, "dim");
      writeInts(output, INTEGER_VECTOR, 2, probeCount, sampleCount);
      writeAttributeName(output, "dimnames");
      writeInts(output, LIST, 2);
      for (List<String> ids : List.of(matrix.probeIds(), matrix.sampleIds())) {
        writeInts(output, STRING_VECTOR, ids.size());
        for (String id : ids) {
          writeString(output, id);
        }
      }
      writeInts(output, NIL);
    }
  }

  private static void writeAttributeName(DataOutputStream output, String name) throws IOException {
    writeInts(output, TAGGED_PAIRLIST, SYMBOL);
    writeString(output, name);
  }

  private static void writeString(DataOutputStream output, String value) throws IOException {
    writeInts(output, ASCII_STRING, value.length());
    output.writeBytes(value);
  }

  private static void writeInts(DataOutputStream output, int... values) throws IOException {
    for (int value : values) {
      output.writeInt(value);
    }
  }
}
