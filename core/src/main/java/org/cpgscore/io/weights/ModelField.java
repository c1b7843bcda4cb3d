package org.cpgscore.io.weights;

import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.jspecify.annotations.Nullable;

/** A property of a whole score that metadata lines or a column state. All statements must agree. */
final class ModelField<T> {
  private final TableReader table;
  private final String name;
  private final int column;
  private final Function<String, Optional<T>> parser;
  private final String expectedValues;
  private @Nullable T value;
  private String origin = "";

  /**
   * Creates a field without a value.
   *
   * @param columnRegex matches the normalised name of the field's column
   * @param parser returns empty for an invalid value
   * @param expectedValues describes the valid values in error messages
   */
  ModelField(
      TableReader table,
      String name,
      String columnRegex,
      Function<String, Optional<T>> parser,
      String expectedValues) {
    this.table = table;
    this.name = name;
    this.parser = parser;
    this.expectedValues = expectedValues;
    column = new ColumnResolver(table, Map.of()).findColumnByPattern(columnRegex);
  }

  /** Reads and removes the entries of {@code metadata} whose normalised key matches. */
  void extractMetadata(Map<String, String> metadata, String keyRegex) {
    for (Iterator<Map.Entry<String, String>> entries = metadata.entrySet().iterator();
        entries.hasNext(); ) {
      Map.Entry<String, String> entry = entries.next();
      if (CellText.normaliseName(entry.getKey()).matches(keyRegex)) {
        parseValue(entry.getValue(), "the metadata " + Messages.quote(entry.getKey()));
        entries.remove();
      }
    }
  }

  /** Reads the field's cell in {@code row}, unless it is missing. */
  void readCell(Row row) {
    if (column >= 0 && !CellText.isMissing(row.getCell(column))) {
      parseValue(
          row.getCell(column), "line " + row.line() + ", column " + table.getHeader().get(column));
    }
  }

  private void parseValue(String text, String location) {
    setValue(
        parser
            .apply(text)
            .orElseThrow(() ->
                InputException.of(
                    "%s: invalid %s %s in %s. Expected %s.",
                    table.getName(), name, Messages.quote(text), location, expectedValues)),
        location);
  }

  /** Records {@code newValue}, which {@code location} states. */
  void setValue(T newValue, String location) {
    if (value == null) {
      value = newValue;
      origin = location;
    } else if (!value.equals(newValue)) {
      throw InputException.of(
          "%s states two values of the %s: %s in %s, and %s in %s. Correct or remove one of them.",
          table.getName(), name, value, origin, newValue, location);
    }
  }

  boolean hasColumn() {
    return column >= 0;
  }

  Optional<T> getValue() {
    return Optional.ofNullable(value);
  }

  /** Returns the location of the first statement. */
  String getOrigin() {
    return origin;
  }
}
