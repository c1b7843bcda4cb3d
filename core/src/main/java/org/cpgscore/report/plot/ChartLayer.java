package org.cpgscore.report.plot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One geometry of a {@link Chart} with its data. Each data column is named after the aesthetic that
 * it maps to.
 */
public final class ChartLayer {
  /** The name of the column that assigns a row to a panel. */
  public static final String PANEL = "panel";

  private final Map<String, Object> options = new HashMap<>();
  private final Map<String, List<Object>> columns = new LinkedHashMap<>();

  /**
   * Creates a layer with no rows.
   *
   * @param geometry the name of a ggplot2 geom, such as {@code point}
   */
  public ChartLayer(String geometry, String... columnNames) {
    setOption("geom", geometry)
        .setOption("stat", "identity")
        .setOption("sampling", "none")
        .setOption("tooltips", "none");
    for (String name : columnNames) {
      columns.put(name, new ArrayList<>());
    }
  }

  /**
   * Returns a dashed grey line; {@code geometry} is {@code abline}, {@code hline} or {@code vline}.
   */
  public static ChartLayer createReferenceLine(String geometry) {
    return new ChartLayer(geometry)
        .setOption("color", Chart.GREY)
        .setOption("linetype", "dashed")
        .setOption("size", 0.4);
  }

  /** Returns a layer of semi-transparent points for a scatter plot. */
  public static ChartLayer createScatterLayer(String... columnNames) {
    return new ChartLayer("point", columnNames).setOption("size", 2.2).setOption("alpha", 0.65);
  }

  /** Sets a layer option, or an aesthetic that is constant over all rows. */
  public ChartLayer setOption(String name, Object value) {
    options.put(name, value);
    return this;
  }

  /**
   * Appends one of {@code values} to each column: a number, or a string for a category. The row is
   * skipped if it contains a non-finite number.
   */
  public void addRow(Object... values) {
    for (Object value : values) {
      if (value instanceof Double number && !Double.isFinite(number)) {
        return;
      }
    }
    int columnIndex = 0;
    for (List<Object> column : columns.values()) {
      Object value = values[columnIndex++];
      column.add(
          value instanceof Number number
              ? number.doubleValue()
              : Chart.sanitiseLabel(value.toString()));
    }
  }

  /** Returns whether the layer has columns but no rows. A reference line has no columns. */
  boolean isEmpty() {
    return !columns.isEmpty() && columns.values().stream().allMatch(List::isEmpty);
  }

  /** Returns the mutable {@link #PANEL} column; empty for a layer that appears in every panel. */
  List<Object> getPanelColumn() {
    return columns.getOrDefault(PANEL, new ArrayList<>());
  }

  Map<String, Object> toSpecification() {
    Map<String, String> mapping = new HashMap<>();
    columns.keySet().forEach(name -> mapping.put(name, name));
    mapping.remove(PANEL);
    Map<String, Object> specification = new HashMap<>(options);
    specification.put("data", columns);
    specification.put("mapping", mapping);
    return specification;
  }
}
