package org.cpgscore.io.format.binary;

import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.dataset.chunked.ChunkedDatasetV4;
import io.jhdf.exceptions.HdfException;
import io.jhdf.exceptions.HdfFilterException;
import io.jhdf.exceptions.UnsupportedHdfException;
import io.jhdf.filter.FilterManager;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;

/** Reads rectangular blocks of a two-dimensional HDF5 dataset as floats, from any thread. */
record Hdf5BlockReader(InputSource source, Dataset dataset) {
  private static final Pattern UNWRITTEN_CHUNK_MESSAGE =
      Pattern.compile("^No chunk with offset|at address -1$");

  static {
    FilterManager.addFilter(new Fletcher32Filter());
  }

  Hdf5BlockReader {
    // The array indices of HDF5 1.10 order the chunks by the maximum shape, with an unlimited
    // dimension first. jHDF assumes the current shape, and would return the chunks permuted.
    if (dataset instanceof ChunkedDatasetV4 chunked) {
      long[] maxShape = dataset.getMaxSize();
      int[] chunkShape = chunked.getChunkDimensions();
      boolean hasBTreeIndex = countUnlimitedDimensions(dataset) == 2;
      boolean hasOneChunkRow = maxShape[0] >= 0 && maxShape[0] <= chunkShape[0];
      if (!hasBTreeIndex
          && !hasOneChunkRow
          && Math.ceilDiv(maxShape[1], chunkShape[1])
              != Math.ceilDiv(dataset.getDimensions()[1], chunkShape[1])) {
        throw createUnsupportedError(source, "an extensible second dimension with libver=latest");
      }
    }
  }

  /**
   * Like {@link InputSource#readOrThrow}, but distinguishes an unsupported feature from corruption.
   */
  static <T> T readOrThrow(InputSource source, IOSupplier<T> readOperation) {
    return source.readOrThrow(() -> {
      try {
        return readOperation.get();
      } catch (HdfException | UncheckedIOException e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
          if (cause instanceof UncheckedIOException unchecked) {
            throw unchecked.getCause();
          }
          String message = String.valueOf(cause.getMessage());
          if (cause instanceof UnsupportedHdfException
              || (cause instanceof HdfFilterException && message.contains("not available"))) {
            throw createUnsupportedError(source, message);
          }
        }
        throw e;
      }
    });
  }

  static InputException createUnsupportedError(InputSource source, String feature) {
    return InputException.of(
        "%s uses an HDF5 feature that is not supported (%s). Save it as a dense dataset of fixed"
            + " size, with gzip or no compression and the default libver.",
        source.getName(), feature);
  }

  /**
   * Returns a block that starts at a chunk boundary: row-major if {@code axis} is 0, or else
   * column-major.
   */
  float[] readBlock(long[] offset, int[] shape, int axis) {
    return readOrThrow(
        source,
        () -> {
          Block block =
              new Block(
                  new float[Math.multiplyExact(shape[0], shape[1])],
                  offset,
                  axis == 0 ? shape[1] : 1,
                  axis == 0 ? 1 : shape[0]);
          if (isEmpty()) {
            Arrays.fill(block.values, getFillValue());
          } else if (dataset instanceof ChunkedDataset chunked) {
            readChunks(chunked, block, shape);
          } else {
            copySlice(block, 0, 0, shape);
          }
          return block.values;
        });
  }

  /** Returns whether no value was written. The first call loads the chunk index. */
  private boolean isEmpty() {
    try {
      return dataset.isEmpty();
    } catch (HdfException e) {
      if (dataset instanceof ChunkedDatasetV4) {
        throw createUnsupportedError(
            source,
            "unless the file is damaged: a large chunk index with "
                + (countUnlimitedDimensions(dataset) == 2
                    ? "two unlimited dimensions"
                    : "unwritten pages")
                + " and libver=latest");
      }
      throw e;
    }
  }

  private static long countUnlimitedDimensions(Dataset dataset) {
    return Arrays.stream(dataset.getMaxSize()).filter(size -> size < 0).count();
  }

  /** The values from {@code offset} onwards, and the distances between their rows and columns. */
  private record Block(float[] values, long[] offset, int rowStride, int columnStride) {}

  /** Reads chunk by chunk, because jHDF returns zeros or fails for one that was never written. */
  private void readChunks(ChunkedDataset chunked, Block block, int[] shape) {
    int[] chunkShape = chunked.getChunkDimensions();
    for (int row = 0; row < shape[0]; row += chunkShape[0]) {
      for (int column = 0; column < shape[1]; column += chunkShape[1]) {
        int[] sliceShape = {
          Math.min(chunkShape[0], shape[0] - row), Math.min(chunkShape[1], shape[1] - column)
        };
        int start = row * block.rowStride + column * block.columnStride;
        try {
          copySlice(block, row, column, sliceShape);
          if (block.values[start] == 0) {
            // This look-up throws if the chunk is absent.
            chunked.getRawChunkBuffer(
                new int[] {(int) block.offset[0] + row, (int) block.offset[1] + column});
          }
        } catch (HdfException e) {
          if (!UNWRITTEN_CHUNK_MESSAGE.matcher(String.valueOf(e.getMessage())).find()) {
            throw e;
          }
          if (chunked instanceof ChunkedDatasetV4 && countUnlimitedDimensions(dataset) == 1) {
            // jHDF misplaces the chunks that follow a gap in an extensible array index.
            throw createUnsupportedError(
                source, "unwritten chunks along an unlimited dimension with libver=latest");
          }
          float fillValue = getFillValue();
          for (int i = 0; i < sliceShape[0]; i++) {
            for (int j = 0; j < sliceShape[1]; j++) {
              block.values[start + i * block.rowStride + j * block.columnStride] = fillValue;
            }
          }
        }
      }
    }
  }

  /** Copies the slice that starts at {@code row} and {@code column} of {@code block}. */
  private void copySlice(Block block, int row, int column, int[] sliceShape) {
    Object[] rows =
        (Object[])
            dataset.getData(
                new long[] {block.offset[0] + row, block.offset[1] + column}, sliceShape);
    for (int i = 0; i < sliceShape[0]; i++) {
      for (int j = 0; j < sliceShape[1]; j++) {
        block.values[(row + i) * block.rowStride + (column + j) * block.columnStride] =
            switch (rows[i]) {
              case float[] cells -> cells[j];
              case double[] cells -> (float) cells[j];
              default -> (float) Array.getDouble(rows[i], j);
            };
      }
    }
  }

  /** Rejects HDF5's default fill value of 0, which would pass for an unmethylated probe. */
  private float getFillValue() {
    if (dataset.getFillValue() instanceof Number number && number.floatValue() != 0) {
      return number.floatValue();
    }
    throw InputException.of(
        "%s: part of the dataset %s was never written, and its fill value is 0. Write all of its"
            + " values, or create it with the fill value NaN.",
        source.getName(), Messages.quote(dataset.getPath()));
  }
}
