package org.cpgscore.io.format.rdata;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.format.ColumnarFrame.Column;
import org.cpgscore.io.format.rdata.RObject.Items;
import org.cpgscore.io.format.rdata.RObject.Spooled;
import org.cpgscore.io.matrix.FloatColumn;
import org.cpgscore.io.table.CellText;
import org.cpgscore.runtime.Messages;
import org.jspecify.annotations.Nullable;

/**
 * Converts R vectors to the columns of one frame. No vector is omitted: one that cannot be
 * converted makes the frame unreadable.
 */
final class RColumns {
  private static final int MAX_NESTING_DEPTH = 4;

  private final int rowCount;
  private final List<String> names = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private @Nullable String unreadableReason;
  private boolean hasSkippedValues;

  RColumns(int rowCount) {
    this.rowCount = rowCount;
  }

  ColumnarFrame toFrame() {
    return new ColumnarFrame(names, columns, rowCount);
  }

  /** Returns a predicate of the frame, with a remedy, or null if all columns were converted. */
  @Nullable String getUnreadableReason() {
    return unreadableReason;
  }

  /** Returns whether the parser skipped a numeric vector because of its length. */
  boolean hasSkippedValues() {
    return hasSkippedValues;
  }

  /** Adds {@code rowNames} as an unnamed column, unless they are absent or automatic. */
  void addRowNames(RObject rowNames) {
    // R stores the automatic row names 1 to n as the pair (NA, n).
    if (rowNames.isNameVector(rowCount)
        || (rowNames.getLength() == rowCount && !Double.isNaN(rowNames.getNumber(0)))) {
      addColumn("", rowNames::getText);
    }
  }

  /** Adds the elements of the data frame {@code list}. */
  void addVariables(RObject list) {
    addVariables("", list, 0);
  }

  private void addVariables(String prefix, RObject list, int depth) {
    List<String> itemNames = list.getItemNames();
    for (int i = 0; i < itemNames.size(); i++) {
      addVariable(prefix + itemNames.get(i), list.getItem(i), depth);
    }
  }

  /**
   * Names the columns of a nested matrix or data frame {@code name.column}, as write.table does.
   */
  private void addVariable(String name, RObject variable, int depth) {
    if (variable.hasClass("data.frame") && depth < MAX_NESTING_DEPTH) {
      addVariables(name + ".", variable, depth + 1);
    } else if (variable.isS4DataFrame() && depth < MAX_NESTING_DEPTH) {
      addVariables(name + ".", variable.getAttribute("listData"), depth + 1);
    } else if (variable.hasClass("POSIXlt")) {
      addDateTimes(name, variable);
    } else if (variable.hasClass("Rle")) {
      addRunLengthEncoded(name, variable);
    } else if (variable.getValues() instanceof Items) {
      addListColumn(name, variable);
    } else if (variable.getLength() == rowCount) {
      addColumn(name, sliceVector(name, variable, 0));
    } else if (variable.getAttribute("dim").getNumber(0) == rowCount
        && variable.getLength() % rowCount == 0
        && variable.getLength() / rowCount <= InputLimits.MAX_COLUMNS) {
      int columnCount = (int) (variable.getLength() / rowCount);
      RObject suffixes = variable.getAttribute("dimnames").getItem(1);
      boolean isNamed = suffixes.isNameVector(columnCount);
      addMatrixColumns(
          IntStream.range(0, columnCount)
              .mapToObj(i -> name + "." + (isNamed ? suffixes.getText(i) : i + 1))
              .toList(),
          variable);
    } else {
      rejectColumn(name, variable);
    }
  }

  /** Adds the columns of a matrix whose elements are the column-major vector {@code values}. */
  void addMatrixColumns(List<String> columnNames, RObject values) {
    for (int i = 0; i < columnNames.size(); i++) {
      addColumn(columnNames.get(i), sliceVector(columnNames.get(i), values, (long) i * rowCount));
    }
  }

  /** Adds the columns of a dgCMatrix, whose elements are 0 unless they are stored. */
  void addSparseColumns(List<String> columnNames, RObject matrix) {
    RObject rowIndices = matrix.getAttribute("i");
    RObject offsets = matrix.getAttribute("p");
    RObject values = matrix.getAttribute("x");
    hasSkippedValues |= rowIndices.isSkipped() || offsets.isSkipped() || values.isSkipped();
    for (int i = 0; i < columnNames.size(); i++) {
      long start = (long) offsets.getNumber(i);
      long end = (long) offsets.getNumber(i + 1L);
      if (start < 0 || start > end || end > Math.min(rowIndices.getLength(), values.getLength())) {
        unreadableReason = "is a sparse matrix with invalid column offsets. Save it again.";
      }
      addColumn(
          columnNames.get(i),
          row -> CellText.formatNumber(findSparseElement(rowIndices, values, start, end, row)));
    }
  }

  private static double findSparseElement(
      RObject rowIndices, RObject values, long start, long end, int row) {
    long low = start;
    long high = end;
    while (low < high) {
      long middle = (low + high) >>> 1;
      double storedRow = rowIndices.getNumber(middle);
      if (storedRow == row) {
        return values.getNumber(middle);
      } else if (storedRow < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return 0;
  }

  private void addDateTimes(String name, RObject dateTimes) {
    // The first six components of a POSIXlt are sec, min, hour, mday, mon and year.
    if (dateTimes.getItem(5).getLength() != rowCount) {
      rejectColumn(name, dateTimes);
      return;
    }
    addColumn(
        name,
        row -> {
          double[] fields = new double[6];
          Arrays.setAll(
              fields,
              i -> {
                RObject component = dateTimes.getItem(i);
                return component.getNumber(row % Math.max(1, component.getLength()));
              });
          if (Arrays.stream(fields).anyMatch(Double::isNaN)) {
            return "NA";
          }
          String date =
              String.format(
                  Locale.ROOT, "%04.0f-%02.0f-%02.0f", fields[5] + 1900, fields[4] + 1, fields[3]);
          return fields[0] + fields[1] + fields[2] == 0
              ? date
              : String.format(
                  Locale.ROOT,
                  "%s %02.0f:%02.0f:%02d",
                  date,
                  fields[2],
                  fields[1],
                  (int) fields[0]);
        });
  }

  private void addRunLengthEncoded(String name, RObject rle) {
    RObject values = rle.getAttribute("values");
    RObject lengths = rle.getAttribute("lengths");
    long[] runEnds =
        LongStream.range(0, Math.min(lengths.getLength(), rowCount))
            .map(run -> (int) lengths.getNumber(run))
            .takeWhile(length -> length > 0)
            .toArray();
    Arrays.parallelPrefix(runEnds, Long::sum);
    if (runEnds.length == 0
        || runEnds.length != values.getLength()
        || runEnds[runEnds.length - 1] != rowCount) {
      rejectColumn(name, rle);
      return;
    }
    Column runValues = sliceVector(name, values, 0);
    Column column = row -> runValues.getText(Math.abs(Arrays.binarySearch(runEnds, row) + 1));
    addColumn(
        name, runValues.isCategorical() ? new ColumnarFrame.CategoricalColumn(column) : column);
  }

  /**
   * Adds a column whose cells are the elements of a list, with semicolons between the values of a
   * vector. Any other object, such as a GRanges, appears as its class in parentheses.
   */
  private void addListColumn(String name, RObject list) {
    addColumn(
        name,
        row -> {
          RObject cell = list.getLength() == rowCount ? list.getItem(row) : list;
          if (cell.getLength() == 0 && !cell.hasAttribute("class")) {
            return "NA";
          }
          return cell.getValues() instanceof Items || cell.getValues() instanceof Spooled
              ? "(" + cell.describeType() + ")"
              : LongStream.range(0, cell.getLength())
                  .mapToObj(cell::getText)
                  .collect(Collectors.joining(";"));
        });
  }

  private void rejectColumn(String name, RObject variable) {
    unreadableReason =
        Messages.format(
            "has the column %s (%s), which cannot be read as %,d numbers or strings. Convert it"
                + " with as.numeric() or as.character(), or remove it, before saving.",
            Messages.quote(name), variable.describeType(), rowCount);
  }

  private void addColumn(String name, Column column) {
    names.add(name);
    columns.add(column);
  }

  /** Returns the elements of {@code vector} from index {@code start} onwards. */
  private Column sliceVector(String name, RObject vector, long start) {
    hasSkippedValues |= vector.isSkipped();
    Column text = row -> vector.getText(start + row);
    if (vector.hasAttribute("levels")) {
      return new ColumnarFrame.CategoricalColumn(text);
    }
    if (vector.getValues() instanceof RObject.Strings) {
      return text;
    }
    if (vector.getValues() instanceof Spooled(LongFunction<FloatColumn> columnFactory, _)
        && columnFactory != null) {
      // Spooled elements are decoded before the attributes that reinterpret them are known.
      if (vector.hasClass("integer64") || vector.hasUserMissingValues()) {
        rejectColumn(name, vector);
      }
      return new ColumnarFrame.NumericColumn(columnFactory.apply(start));
    }
    return new Column() {
      @Override
      public String getText(int row) {
        return text.getText(row);
      }

      @Override
      public void readFloats(int fromRow, int count, float[] destination, int offset) {
        for (int i = 0; i < count; i++) {
          destination[offset + i] = (float) vector.getNumber(start + fromRow + i);
        }
      }
    };
  }
}
