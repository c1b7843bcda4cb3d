package org.cpgscore.report.plot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;

/**
 * QQ and Manhattan plots of an EWAS. Overlapping points are drawn once, so the size of the SVG is
 * bounded for any number of probes.
 */
public final class EwasPlots {
  /** The family-wise error rate of the Bonferroni line in a Manhattan plot. */
  public static final double FAMILY_WISE_ERROR_RATE = 0.05;

  private static final String LOG_P_LABEL = "−log₁₀ p";

  /** The points of a Manhattan plot are rounded to a grid of this resolution. */
  private static final int GRID_COLUMNS = 280;

  private static final int GRID_ROWS = 110;

  /** Rows 0 to {@code GRID_ROWS}, and one clear bit that ends a run at the top of its column. */
  private static final int BITS_PER_COLUMN = GRID_ROWS + 2;

  /** The number of distinguishable positions along each axis of a QQ plot. */
  private static final int QQ_RESOLUTION = 250;

  /** The minimum distance between chromosome labels, as a fraction of the axis. */
  private static final double MIN_LABEL_SPACING = 0.032;

  private EwasPlots() {}

  /** Plots the observed p-values against those expected under the global null hypothesis. */
  public static Figure createQqPlot(SummaryStatistics statistics) {
    double[] logP = statistics.logP().clone();
    Arrays.sort(logP);
    double maxX = Math.log10(2.0 * logP.length);
    double maxY = Math.max(maxX, toNegativeLog10(logP[0]));
    ChartLayer points =
        new ChartLayer("point", "x", "y").setOption("color", Chart.BLUE).setOption("size", 2);
    double previousX = Double.POSITIVE_INFINITY;
    double previousY = Double.POSITIVE_INFINITY;
    for (int rank = 0; rank < logP.length; rank++) {
      double x = -Math.log10((rank + 0.5) / logP.length);
      double y = toNegativeLog10(logP[rank]);
      if ((previousX - x) / maxX + (previousY - y) / maxY > 1.0 / QQ_RESOLUTION) {
        points.addRow(x, y);
        previousX = x;
        previousY = y;
      }
    }
    return new Chart("Expected " + LOG_P_LABEL, "Observed " + LOG_P_LABEL)
        .addLayer(
            ChartLayer.createReferenceLine("abline")
                .setOption("slope", 1)
                .setOption("intercept", 0))
        .addLayer(points)
        .renderFigure("qq", 480, 420);
  }

  /**
   * Plots the p-values by genomic position, with a line at the Bonferroni threshold.
   *
   * @param positions parallel to {@code statistics}; at least one probe must have a position
   */
  public static Figure createManhattanPlot(SummaryStatistics statistics, ProbePositions positions) {
    GenomeAxis axis = new GenomeAxis(positions);
    double thresholdY = -Math.log10(FAMILY_WISE_ERROR_RATE / statistics.getProbeCount());
    double maxY =
        Math.max(thresholdY, toNegativeLog10(Arrays.stream(statistics.logP()).min().orElse(0)));
    BitSet[] cellsByColour = {new BitSet(), new BitSet()};
    for (int probe = 0; probe < statistics.getProbeCount(); probe++) {
      if (positions.hasPosition(probe)) {
        int chromosome = positions.chromosomeIndices()[probe];
        int column =
            (int)
                Math.round(
                    GRID_COLUMNS * axis.toAxisFraction(chromosome, positions.coordinates()[probe]));
        int row = (int) Math.round(GRID_ROWS * toNegativeLog10(statistics.logP()[probe]) / maxY);
        cellsByColour[axis.colourIndices[chromosome]].set(column * BITS_PER_COLUMN + row);
      }
    }
    Chart chart =
        new Chart("Chromosome", LOG_P_LABEL).setThemeElement("panel_grid_major_x", "blank");
    addCells(chart, cellsByColour[0], maxY, Chart.BLUE);
    addCells(chart, cellsByColour[1], maxY, Chart.SKY_BLUE);
    return chart
        .addLayer(
            ChartLayer.createReferenceLine("hline")
                .setOption("yintercept", thresholdY)
                .setOption("color", Chart.VERMILION)
                .setOption("size", 0.7))
        .addZeroLine("y")
        .setTicks("x", axis.tickPositions, axis.tickLabels)
        .setScaleOption("x", "expand", List.of(0.01, 0))
        .renderFigure("manhattan", Chart.PAGE_WIDTH, 340);
  }

  /** Draws each vertical run of occupied {@code cells} as a bar with a point at its top. */
  private static void addCells(Chart chart, BitSet cells, double maxY, String colour) {
    ChartLayer points =
        new ChartLayer("point", "x", "y").setOption("color", colour).setOption("size", 1.5);
    ChartLayer bars =
        new ChartLayer("linerange", "x", "ymin", "ymax")
            .setOption("color", colour)
            .setOption("size", 1.6);
    for (int first = cells.nextSetBit(0); first >= 0; ) {
      int last = cells.nextClearBit(first) - 1;
      int column = first / BITS_PER_COLUMN;
      double x = (double) column / GRID_COLUMNS;
      double y = maxY * (last % BITS_PER_COLUMN) / GRID_ROWS;
      points.addRow(x, y);
      if (last > first) {
        bars.addRow(x, maxY * Math.max(0, first % BITS_PER_COLUMN - 0.5) / GRID_ROWS, y);
      }
      first = cells.nextSetBit(last + 1);
    }
    chart.addLayer(bars).addLayer(points);
  }

  private static double toNegativeLog10(double logP) {
    return -logP / NormalTails.LN10;
  }

  /** An axis of concatenated chromosomes, each spanning its first to its last probe. */
  private static final class GenomeAxis {
    private final List<Double> tickPositions = new ArrayList<>();
    private final List<String> tickLabels = new ArrayList<>();
    private final int[] colourIndices;
    private final double[] offsets;
    private final double length;

    GenomeAxis(ProbePositions positions) {
      int chromosomeCount = positions.chromosomeNames().size();
      int[] starts = new int[chromosomeCount];
      int[] ends = new int[chromosomeCount];
      Arrays.fill(starts, Integer.MAX_VALUE);
      for (int probe = 0; probe < positions.getProbeCount(); probe++) {
        if (positions.hasPosition(probe)) {
          int chromosome = positions.chromosomeIndices()[probe];
          starts[chromosome] = Math.min(starts[chromosome], positions.coordinates()[probe]);
          ends[chromosome] = Math.max(ends[chromosome], positions.coordinates()[probe]);
        }
      }
      int[] plottedChromosomes = Indices.filter(chromosomeCount, i -> starts[i] <= ends[i]);
      double totalSpan =
          Arrays.stream(plottedChromosomes).mapToDouble(i -> ends[i] - starts[i] + 1.0).sum();
      double gap = 1.5 * totalSpan / GRID_COLUMNS;
      length = totalSpan + gap * (plottedChromosomes.length - 1);
      colourIndices = new int[chromosomeCount];
      offsets = new double[chromosomeCount];
      double axisPosition = 0;
      for (int i = 0; i < plottedChromosomes.length; i++) {
        int chromosome = plottedChromosomes[i];
        colourIndices[chromosome] = i % 2;
        offsets[chromosome] = axisPosition - starts[chromosome];
        axisPosition += ends[chromosome] - starts[chromosome] + 1.0 + gap;
        double midpoint =
            toAxisFraction(chromosome, (starts[chromosome] + (double) ends[chromosome]) / 2);
        if (tickPositions.isEmpty() || midpoint - tickPositions.getLast() > MIN_LABEL_SPACING) {
          tickPositions.add(midpoint);
          tickLabels.add(positions.chromosomeNames().get(chromosome));
        }
      }
    }

    double toAxisFraction(int chromosome, double coordinate) {
      return (offsets[chromosome] + coordinate) / length;
    }
  }
}
