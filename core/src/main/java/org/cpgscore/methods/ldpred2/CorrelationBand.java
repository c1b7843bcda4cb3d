package org.cpgscore.methods.ldpred2;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;

/**
 * The block-diagonal correlation matrix of consecutive whole blocks, which is one thread's unit of
 * work. Rows are interleaved in tiles of {@link #TILE_HEIGHT}, over the columns of the blocks that
 * contain them. A tile may span blocks, so singletons and pairs need no padding rows. The diagonal
 * is stored as 0.
 */
final class CorrelationBand implements Serializable {
  static final int TILE_HEIGHT = 4;

  private static final long serialVersionUID = 1L;

  /** The maximum number of probes on each side of one matrix product. */
  private static final int PANEL_SIZE = 512;

  /** The probe index of each row. */
  final int[] probeIndices;

  /** The first column of each tile. */
  final int[] startColumns;

  /** The end column of each tile, exclusive. */
  final int[] endColumns;

  /** The offset of each tile in {@link #values}, followed by the end offset of the last tile. */
  final int[] tileOffsets;

  final float[] values;

  private CorrelationBand(List<int[]> blocks) {
    probeIndices = blocks.stream().flatMapToInt(Arrays::stream).toArray();
    int tileCount = Math.ceilDiv(probeIndices.length, TILE_HEIGHT);
    startColumns = new int[tileCount];
    endColumns = new int[tileCount];
    tileOffsets = new int[tileCount + 1];
    int start = 0;
    for (int[] block : blocks) {
      int end = start + block.length;
      for (int tile = start / TILE_HEIGHT; tile * TILE_HEIGHT < end; tile++) {
        startColumns[tile] = tile * TILE_HEIGHT < start ? startColumns[tile] : start;
        endColumns[tile] = end;
      }
      start = end;
    }
    for (int tile = 0; tile < tileCount; tile++) {
      tileOffsets[tile + 1] =
          Math.addExact(tileOffsets[tile], TILE_HEIGHT * (endColumns[tile] - startColumns[tile]));
    }
    // GibbsKernel reads up to TILE_HEIGHT - 1 values past the last diagonal entry.
    values = new float[tileOffsets[tileCount] + TILE_HEIGHT];
  }

  /**
   * Computes the Pearson correlations within each block, with missing values imputed by the mean.
   *
   * @param blocks the probe indices in {@code cohort} of each block
   */
  static CorrelationBand computeCorrelations(List<int[]> blocks, Cohort cohort) {
    CorrelationBand band = new CorrelationBand(blocks);
    int panelHeight =
        Math.min(PANEL_SIZE, blocks.stream().mapToInt(block -> block.length).max().orElse(0));
    Cohort bandCohort = cohort.selectProbes(band.probeIndices);
    float[][] buffers = new float[2][panelHeight * cohort.getSampleCount()];
    float[] products = new float[panelHeight * panelHeight];
    int start = 0;
    for (int[] block : blocks) {
      int end = start + block.length;
      for (int top = start; top < end && block.length > 1; top += PANEL_SIZE) {
        FloatMatrix rowProbes =
            bandCohort.readStandardisedBlock(top, Math.min(end, top + PANEL_SIZE), buffers[0]);
        for (int left = start; left <= top; left += PANEL_SIZE) {
          FloatMatrix columnProbes =
              left == top
                  ? rowProbes
                  : bandCohort.readStandardisedBlock(left, left + PANEL_SIZE, buffers[1]);
          FloatMatrix panel =
              FloatMatrix.wrap(products, rowProbes.getRowCount(), columnProbes.getRowCount());
          MatrixMultiplier.multiply(rowProbes, columnProbes.transpose(), panel);
          band.storePanel(panel, cohort.getSampleCount() - 1, top, left);
        }
      }
      start = end;
    }
    return band;
  }

  /** Stores the sub-diagonal entries of {@code panel / divisor}, and their mirror image. */
  private void storePanel(FloatMatrix panel, int divisor, int firstRow, int firstColumn) {
    for (int i = 0; i < panel.getRowCount(); i++) {
      for (int j = 0; j < Math.min(panel.getColumnCount(), firstRow + i - firstColumn); j++) {
        values[getOffset(firstRow + i, firstColumn + j)] = panel.get(i, j) / divisor;
        values[getOffset(firstColumn + j, firstRow + i)] = panel.get(i, j) / divisor;
      }
    }
  }

  int getRowCount() {
    return probeIndices.length;
  }

  int getTileCount() {
    return startColumns.length;
  }

  /** Returns the offset in {@link #values} of an entry; the row's tile must span {@code column}. */
  int getOffset(int row, int column) {
    int tile = row / TILE_HEIGHT;
    return tileOffsets[tile] + TILE_HEIGHT * (column - startColumns[tile]) + row % TILE_HEIGHT;
  }

  /** Returns each row's LD score: the sum of its squared correlations, including the diagonal. */
  double[] computeLdScores() {
    double[] scores = new double[getRowCount()];
    for (int row = 0; row < scores.length; row++) {
      int tile = row / TILE_HEIGHT;
      double sum = 1;
      for (int i = tileOffsets[tile] + row % TILE_HEIGHT;
          i < tileOffsets[tile + 1];
          i += TILE_HEIGHT) {
        sum += (double) values[i] * values[i];
      }
      scores[row] = sum;
    }
    return scores;
  }

  /**
   * Returns Rx in double precision, where R has a unit diagonal and {@code x} is indexed by row.
   */
  double[] multiply(double[] x) {
    double[] product = Arrays.copyOf(x, getTileCount() * TILE_HEIGHT);
    for (int tile = 0; tile < getTileCount(); tile++) {
      int offset = tileOffsets[tile];
      for (int column = startColumns[tile]; column < endColumns[tile]; column++) {
        for (int row = tile * TILE_HEIGHT; row < (tile + 1) * TILE_HEIGHT; row++) {
          product[row] += values[offset++] * x[column];
        }
      }
    }
    return Arrays.copyOf(product, getRowCount());
  }
}
