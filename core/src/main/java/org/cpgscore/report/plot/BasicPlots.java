package org.cpgscore.report.plot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.stats.Statistics;

/** Scatter plots, box plots and histograms. A variable's name is the label of its axis. */
public final class BasicPlots {
  /** A scatter plot with more points is subsampled, because they would be overplotted. */
  public static final int MAX_POINT_COUNT = 3000;

  /** The maximum length of a whisker, in interquartile ranges. */
  public static final double WHISKER_IQR_RATIO = 1.5;

  private static final int SCATTER_WIDTH = 620;
  private static final int SCATTER_HEIGHT = 500;
  private static final int MAX_OUTLIERS_PER_BOX = 30;
  private static final int HISTOGRAM_BIN_COUNT = 30;
  private static final int POSITION_STEPS_PER_SD = 8;
  private static final int COLOUR_STEPS_PER_SD = 2;

  /** The total width of a category's boxes, as a fraction of the distance between categories. */
  private static final double DODGE_WIDTH = 0.8;

  /**
   * The values of one box.
   *
   * @param category determines the position on the horizontal axis
   * @param series determines the colour and the offset within the category
   */
  public record Box(String panel, String category, String series, double[] values) {}

  private record Point(double x, double y, double colour) {}

  private BasicPlots() {}

  /** Returns a scatter plot in one colour. */
  public static Figure createScatterPlot(String name, NumericVariable x, NumericVariable y) {
    return createScatterPlot(
        name, x, y, new CategoricalVariable("", List.of(""), new int[x.values().length]));
  }

  /**
   * Returns a scatter plot with one colour per level of {@code colour}, and one for missing values.
   */
  public static Figure createScatterPlot(
      String name, NumericVariable x, NumericVariable y, CategoricalVariable colour) {
    List<String> levels = new ArrayList<>(colour.levels());
    if (Arrays.stream(colour.codes()).anyMatch(code -> code < 0)) {
      levels.add(ReportFormatter.MISSING);
    }
    ChartLayer points = ChartLayer.createScatterLayer("x", "y", "color");
    for (Point point :
        selectPoints(x, y, Arrays.stream(colour.codes()).asDoubleStream().toArray())) {
      int code = (int) point.colour;
      points.addRow(point.x, point.y, code < 0 ? ReportFormatter.MISSING : levels.get(code));
    }
    return new Chart(x.name(), y.name())
        .addLayer(points)
        .setColourScale("color", colour.name(), levels)
        .renderFigure(name, SCATTER_WIDTH, SCATTER_HEIGHT);
  }

  /** Returns a scatter plot with a continuous colour scale; grey where {@code colour} is NaN. */
  public static Figure createScatterPlot(
      String name, NumericVariable x, NumericVariable y, NumericVariable colour) {
    ChartLayer colouredPoints = ChartLayer.createScatterLayer("x", "y", "color");
    ChartLayer greyPoints = ChartLayer.createScatterLayer("x", "y").setOption("color", "#bbbbbb");
    for (Point point : selectPoints(x, y, roundToGrid(colour.values(), COLOUR_STEPS_PER_SD))) {
      if (Double.isFinite(point.colour)) {
        colouredPoints.addRow(point.x, point.y, point.colour);
      } else {
        greyPoints.addRow(point.x, point.y);
      }
    }
    return new Chart(x.name(), y.name())
        .addLayer(greyPoints)
        .addLayer(colouredPoints)
        .setScaleOption("color", "name", Chart.sanitiseLabel(colour.name()))
        .setScaleOption("color", "scale_mapper_kind", "color_cmap")
        .setThemeElement("legend_position", "right")
        .renderFigure(name, SCATTER_WIDTH, SCATTER_HEIGHT);
  }

  /**
   * Returns at most {@link #MAX_POINT_COUNT} points with finite coordinates. They are rounded and
   * sorted, so that neither a position nor the order in the SVG links a point to a sample.
   */
  private static List<Point> selectPoints(NumericVariable x, NumericVariable y, double[] colours) {
    double[] roundedX = roundToGrid(x.values(), POSITION_STEPS_PER_SD);
    double[] roundedY = roundToGrid(y.values(), POSITION_STEPS_PER_SD);
    List<Point> points =
        IntStream.range(0, colours.length)
            .filter(i -> Double.isFinite(roundedX[i] + roundedY[i]))
            .mapToObj(i -> new Point(roundedX[i], roundedY[i], colours[i]))
            .sorted(
                Comparator.comparingDouble(Point::x)
                    .thenComparingDouble(Point::y)
                    .thenComparingDouble(Point::colour))
            .toList();
    return subsampleIndices(points.size(), MAX_POINT_COUNT).mapToObj(points::get).toList();
  }

  /**
   * Rounds {@code values} to multiples of the power of 2 nearest to their SD / {@code stepsPerSd}.
   */
  private static double[] roundToGrid(double[] values, int stepsPerSd) {
    double sd = Statistics.sd(Arrays.stream(values).filter(Double::isFinite).toArray());
    double step = sd > 0 ? Math.pow(2, Math.rint(Math.log(sd / stepsPerSd) / Math.log(2))) : 1;
    return Arrays.stream(values).map(value -> step * Math.rint(value / step) + 0.0).toArray();
  }

  /**
   * Returns at most {@code maxCount} evenly spaced indices from 0 to {@code count - 1} inclusive.
   */
  public static IntStream subsampleIndices(int count, int maxCount) {
    return count <= maxCount
        ? IntStream.range(0, count)
        : IntStream.range(0, maxCount).map(i -> (int) ((count - 1L) * i / (maxCount - 1)));
  }

  /**
   * Returns a histogram of the finite values of {@code variable}. They are microaggregated, so that
   * no bin and no axis limit represents a single sample.
   */
  public static Figure createHistogram(String name, NumericVariable variable, String yLabel) {
    ChartLayer bars =
        new ChartLayer("histogram", "x")
            .setOption("stat", "bin")
            .setOption("bins", HISTOGRAM_BIN_COUNT)
            .setOption("fill", Chart.BLUE)
            .setOption("color", "white");
    Arrays.stream(Microaggregation.aggregateValues(variable.values())).forEach(bars::addRow);
    return new Chart(variable.name(), yLabel)
        .addZeroLine("y")
        .addLayer(bars)
        .renderFigure(name, 600, 320);
  }

  /** Returns Tukey box plots, with panels, categories and series in order of first occurrence. */
  public static Figure createBoxPlot(
      String name, String xLabel, String yLabel, String legendTitle, List<Box> boxes) {
    List<String> categories = boxes.stream().map(Box::category).distinct().toList();
    List<String> series = boxes.stream().map(Box::series).distinct().toList();
    double seriesSpacing = DODGE_WIDTH / series.size();
    double halfWidth = 0.42 * Math.min(seriesSpacing, 0.6);
    BoxLayers layers = new BoxLayers();
    for (Box box : boxes) {
      double x =
          categories.indexOf(box.category)
              + seriesSpacing * (series.indexOf(box.series) + 0.5)
              - DODGE_WIDTH / 2;
      layers.addBox(box, x, halfWidth);
    }
    Chart chart =
        new Chart(xLabel, yLabel)
            .addLayer(layers.whiskers)
            .addLayer(layers.rectangles)
            .addLayer(layers.medians)
            .addLayer(layers.outliers)
            .setColourScale("fill", legendTitle, series)
            .setTicks(
                "x",
                IntStream.range(0, categories.size()).asDoubleStream().boxed().toList(),
                categories)
            .setScaleOption("x", "limits", List.of(-0.5, categories.size() - 0.5))
            .setThemeElement("panel_grid_major_x", "blank");
    return layers.whiskers.getPanelColumn().stream().distinct().count() > 1
        ? chart.renderPanels(name, "fixed", 260)
        : chart.renderFigure(
            name, Math.clamp(200 + 70L * boxes.size(), 480, Chart.PAGE_WIDTH), 380);
  }

  /**
   * The layers of a box plot. Lets-Plot's outlier statistic has no limit per box, and each outlier
   * discloses one sample's value. The outliers are therefore selected here, together with the
   * quartiles that define them.
   */
  private static final class BoxLayers {
    final ChartLayer whiskers =
        new ChartLayer("linerange", ChartLayer.PANEL, "x", "ymin", "ymax")
            .setOption("color", "#333333")
            .setOption("size", 0.5);
    final ChartLayer rectangles =
        new ChartLayer("rect", ChartLayer.PANEL, "xmin", "xmax", "ymin", "ymax", "fill")
            .setOption("color", "#333333")
            .setOption("size", 0.5);
    final ChartLayer medians =
        new ChartLayer("segment", ChartLayer.PANEL, "x", "xend", "y", "yend")
            .setOption("color", "#111111")
            .setOption("size", 1);
    final ChartLayer outliers =
        new ChartLayer("point", ChartLayer.PANEL, "x", "y")
            .setOption("color", "#555555")
            .setOption("size", 1.5);

    void addBox(Box box, double x, double halfWidth) {
      double[] values = Arrays.stream(box.values).filter(Double::isFinite).sorted().toArray();
      if (values.length == 0) {
        return;
      }
      double lowerQuartile = Statistics.quantile(values, 0.25);
      double upperQuartile = Statistics.quantile(values, 0.75);
      double median = Statistics.median(values);
      double maxWhiskerLength = WHISKER_IQR_RATIO * (upperQuartile - lowerQuartile);
      DoublePredicate isOutlier =
          value ->
              value < lowerQuartile - maxWhiskerLength || value > upperQuartile + maxWhiskerLength;
      double[] inlierValues = Arrays.stream(values).filter(isOutlier.negate()).toArray();
      double[] outlierValues = Arrays.stream(values).filter(isOutlier).toArray();
      whiskers.addRow(box.panel, x, inlierValues[0], inlierValues[inlierValues.length - 1]);
      rectangles.addRow(
          box.panel, x - halfWidth, x + halfWidth, lowerQuartile, upperQuartile, box.series);
      medians.addRow(box.panel, x - halfWidth, x + halfWidth, median, median);
      subsampleIndices(outlierValues.length, MAX_OUTLIERS_PER_BOX)
          .forEach(i -> outliers.addRow(box.panel, x, outlierValues[i]));
    }
  }
}
