package org.cpgscore.report.plot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.cpgscore.runtime.Messages;
import org.jetbrains.letsPlot.commons.geometry.DoubleVector;
import org.jetbrains.letsPlot.core.util.PlotSvgExportCommon;

/**
 * Builds a plot from layers and scales, as in ggplot2, and renders it with Lets-Plot in the theme
 * common to all figures. Sizes are in pixels.
 */
public final class Chart {
  public static final String BLUE = "#0072b2";
  public static final String VERMILION = "#d55e00";
  static final String SKY_BLUE = "#56b4e9";
  static final String GREY = "#777777";

  static final int PAGE_WIDTH = 900;

  /** The Okabe-Ito palette, which is distinguishable with any common colour vision deficiency. */
  private static final List<String> PALETTE =
      List.of(
          BLUE, "#e69f00", "#009e73", "#cc79a7", SKY_BLUE, VERMILION, "#000000", "#999999",
          "#f0e442");

  private static final int MAX_PANEL_COLUMNS = 4;
  private static final int MAX_LEGEND_COLUMNS = 5;
  private static final int MAX_LABEL_LENGTH = 24;
  private static final int MAX_PANEL_TITLE_LENGTH = 34;
  private static final int VERTICAL_MARGINS = 90;

  /** An en space, followed by a word joiner that prevents it from being trimmed. */
  private static final String LEGEND_PADDING = "\u2002\u2060";

  private static final Pattern ELEMENT_ID = Pattern.compile(" id=\"(\\w+)\"");

  /**
   * Lets-Plot sorts panels by name, so each name is prefixed with a private-use character as its
   * sort key during rendering.
   */
  private static final char FIRST_SORT_KEY = '\ue000';

  private static final Pattern SORT_KEY = Pattern.compile("[\ue000-\uf8ff]");

  private final List<ChartLayer> layers = new ArrayList<>();
  private final Map<String, Map<String, Object>> scales = new HashMap<>();
  private final Map<String, Object> specification = new HashMap<>(Map.of("kind", "plot"));
  private final Map<String, Object> theme = new HashMap<>();

  public Chart(String xLabel, String yLabel) {
    setScaleOption("x", "name", sanitiseLabel(xLabel));
    setScaleOption("y", "name", sanitiseLabel(yLabel));
    theme.put("name", "light");
    theme.put("text", Map.of("family", "Helvetica, Arial, sans-serif", "color", "#222222"));
    theme.put("axis_title", Map.of("size", 14));
    theme.put("legend_title", Map.of("size", 13));
    theme.put("legend_position", "bottom");
    theme.put("panel_grid_major", Map.of("color", "#ececec"));
    theme.put("panel_grid_minor", "blank");
    theme.put("strip_background", Map.of("fill", "#f1f3f5", "color", "#f1f3f5"));
  }

  /**
   * Returns user-supplied {@code text} as one line without control characters, which XML forbids.
   */
  static String sanitiseLabel(String text) {
    return Messages.sanitise(text).replace('\n', ' ');
  }

  /** Sanitises {@code text} and elides its middle if it exceeds {@code maxLength} code points. */
  private static String abbreviateLabel(String text, int maxLength) {
    String label = sanitiseLabel(text);
    int[] codePoints = label.codePoints().toArray();
    int halfLength = maxLength / 2;
    return codePoints.length <= maxLength
        ? label
        : new String(codePoints, 0, halfLength)
            + "…"
            + new String(codePoints, codePoints.length - halfLength + 1, halfLength - 1);
  }

  /** Adds {@code layer} on top of the previous layers, unless it is empty. */
  public Chart addLayer(ChartLayer layer) {
    if (!layer.isEmpty()) {
      layers.add(layer);
    }
    return this;
  }

  /** Sets an option of the scale of {@code aesthetic}, such as {@code limits} or {@code breaks}. */
  public Chart setScaleOption(String aesthetic, String name, Object value) {
    scales
        .computeIfAbsent(aesthetic, _ -> new HashMap<>(Map.of("aesthetic", aesthetic)))
        .put(name, value);
    return this;
  }

  /** Replaces the default ticks of {@code axis} with {@code labels} at {@code positions}. */
  public Chart setTicks(String axis, List<Double> positions, List<String> labels) {
    setScaleOption(axis, "breaks", positions);
    return setScaleOption(
        axis,
        "labels",
        labels.stream().map(label -> abbreviateLabel(label, MAX_LABEL_LENGTH)).toList());
  }

  /** Adds a line at 0 on {@code axis}, which also extends the axis to include 0. */
  public Chart addZeroLine(String axis) {
    ChartLayer line = new ChartLayer(axis.equals("x") ? "vline" : "hline", axis + "intercept");
    line.addRow(0);
    return addLayer(line.setOption("color", "#bbbbbb").setOption("size", 0.4));
  }

  /**
   * Assigns a colour to each of {@code levels}, with a legend if there is more than one.
   *
   * @param aesthetic {@code color} or {@code fill}
   */
  public Chart setColourScale(String aesthetic, String title, List<String> levels) {
    return setColourScale(aesthetic, title, levels, levels);
  }

  /**
   * Assigns each of {@code levels} the colour of its index in {@code referenceLevels}, so that
   * colours agree between figures. {@code referenceLevels} is ignored if any level is not in it.
   */
  public Chart setColourScale(
      String aesthetic, String title, List<String> levels, List<String> referenceLevels) {
    List<String> paletteLevels = referenceLevels.containsAll(levels) ? referenceLevels : levels;
    setScaleOption(aesthetic, "name", title.isEmpty() ? "" : sanitiseLabel(title) + LEGEND_PADDING);
    setScaleOption(aesthetic, "limits", levels.stream().map(Chart::sanitiseLabel).toList());
    setScaleOption(aesthetic, "breaks", levels.stream().map(Chart::sanitiseLabel).toList());
    setScaleOption(
        aesthetic,
        "labels",
        levels.stream()
            .map(level -> abbreviateLabel(level, MAX_LABEL_LENGTH) + LEGEND_PADDING)
            .toList());
    int legendRowCount = Math.ceilDiv(levels.size(), MAX_LEGEND_COLUMNS);
    setScaleOption(
        aesthetic,
        "guide",
        levels.size() < 2
            ? "none"
            : Map.of("name", "legend", "nrow", legendRowCount, "byrow", true));
    return paletteLevels.size() > PALETTE.size()
        ? setScaleOption(aesthetic, "scale_mapper_kind", "color_cmap")
        : setScaleOption(
            aesthetic,
            "values",
            levels.stream().map(level -> PALETTE.get(paletteLevels.indexOf(level))).toList());
  }

  Chart setThemeElement(String element, Object value) {
    theme.put(element, value);
    return this;
  }

  /**
   * Renders one panel per value of the {@link ChartLayer#PANEL} column, in order of first
   * occurrence.
   *
   * @param scaleMode {@code fixed}, {@code free_x}, {@code free_y} or {@code free}
   */
  public Figure renderPanels(String name, String scaleMode, int panelHeight) {
    List<Object> titles =
        layers.stream().flatMap(layer -> layer.getPanelColumn().stream()).distinct().toList();
    for (ChartLayer layer : layers) {
      layer
          .getPanelColumn()
          .replaceAll(title ->
              Character.toString(FIRST_SORT_KEY + titles.indexOf(title))
                  + abbreviateLabel(title.toString(), MAX_PANEL_TITLE_LENGTH));
    }
    boolean hasLongTitle =
        titles.stream().anyMatch(title -> title.toString().length() > MAX_LABEL_LENGTH);
    int maxColumnCount = hasLongTitle ? MAX_PANEL_COLUMNS - 1 : MAX_PANEL_COLUMNS;
    int rowCount = Math.max(1, Math.ceilDiv(titles.size(), maxColumnCount));
    int columnCount = Math.max(1, Math.ceilDiv(titles.size(), rowCount));
    specification.put(
        "facet",
        Map.ofEntries(
            Map.entry("name", "wrap"),
            Map.entry("facets", ChartLayer.PANEL),
            Map.entry("ncol", columnCount),
            Map.entry("order", 1),
            Map.entry("scales", scaleMode)));
    int height = rowCount * panelHeight * (columnCount < 3 ? 5 : 4) / 4 + VERTICAL_MARGINS;
    return renderFigure(name, columnCount == 1 ? PAGE_WIDTH * 2 / 3 : PAGE_WIDTH, height);
  }

  /** Renders the chart. The same layers and {@code name} always produce the same SVG. */
  public Figure renderFigure(String name, int width, int height) {
    specification.put("layers", layers.stream().map(ChartLayer::toSpecification).toList());
    specification.put("scales", List.copyOf(scales.values()));
    specification.put("theme", theme);
    String svg = SORT_KEY.matcher(exportSvg(specification, width, height)).replaceAll("");
    // Lets-Plot generates random IDs. The replacements are reproducible and unique within a page.
    List<String> ids = ELEMENT_ID.matcher(svg).results().map(match -> match.group(1)).toList();
    if (ids.isEmpty()) {
      throw new IllegalStateException("Cannot render figure " + name + ": " + svg);
    }
    for (int i = 0; i < ids.size(); i++) {
      svg = svg.replace(ids.get(i), name + "-" + i);
    }
    return new Figure(
        name, svg.replaceFirst("<svg ", "<svg viewBox=\"0 0 " + width + " " + height + "\" "));
  }

  // Synchronised because Lets-Plot is not documented as thread-safe.
  private static synchronized String exportSvg(
      Map<String, Object> specification, int width, int height) {
    return PlotSvgExportCommon.INSTANCE.buildSvgImageFromRawSpecs(
        specification, new DoubleVector(width, height), (_, _, _) -> "", false);
  }
}
