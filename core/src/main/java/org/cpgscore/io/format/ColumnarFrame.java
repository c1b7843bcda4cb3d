package org.cpgscore.io.format;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.matrix.FloatColumn;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.io.matrix.MatrixLayout;
import org.cpgscore.io.matrix.StripedTransposer;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.NumberParser;
import org.cpgscore.io.table.RowReader;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/**
 * Named columns of equal length, as binary formats store them. Row names are a first column with an
 * empty name.
 *
 * @param metadata scalars that are stored beside the columns, by name
 */
public record ColumnarFrame(
    List<String> names, List<Column> columns, int rowCount, Map<String, String> metadata) {
  private static final int BATCH_CELLS = 1 << 19;

  /** Creates a frame without metadata. */
  public ColumnarFrame(List<String> names, List<Column> columns, int rowCount) {
    this(names, columns, rowCount, Map.of());
  }

  /** A column whose cells can be read as text or as numbers. */
  public interface Column extends FloatColumn {
    /** Returns the cell as it would appear in a text file. */
    String getText(int row);

    /** Returns whether the file declares this column categorical, as R does for a factor. */
    default boolean isCategorical() {
      return false;
    }

    /**
     * {@inheritDoc}
     *
     * @throws NumberParser.NumberParseException if a cell is not a number
     */
    @Override
    default void readFloats(int fromRow, int count, float[] destination, int offset) {
      for (int i = 0; i < count; i++) {
        destination[offset + i] = (float) NumberParser.POINT.parseNumber(getText(fromRow + i));
      }
    }
  }

  /** Declares the cells of {@code labels} categorical. */
  public record CategoricalColumn(Column labels) implements Column {
    @Override
    public String getText(int row) {
      return labels.getText(row);
    }

    @Override
    public boolean isCategorical() {
      return true;
    }
  }

  /** Adapts a column of floats, formatting its cells on demand. */
  public record NumericColumn(FloatColumn values) implements Column {
    @Override
    public String getText(int row) {
      return CellText.formatNumber(getFloat(row));
    }

    public float getFloat(int row) {
      float[] cell = new float[1];
      values.readFloats(row, 1, cell, 0);
      return cell[0];
    }

    @Override
    public void readFloats(int fromRow, int count, float[] destination, int offset) {
      values.readFloats(fromRow, count, destination, offset);
    }

    @Override
    public void releaseStorage() {
      values.releaseStorage();
    }
  }

  /** Returns a view of {@code matrix} with the probe IDs as row names. */
  public static ColumnarFrame of(MethylationMatrix matrix) {
    List<String> names = new ArrayList<>(List.of(""));
    names.addAll(matrix.sampleIds());
    List<Column> columns = new ArrayList<>();
    columns.add(matrix.probeIds()::get);
    for (int sample : Indices.range(matrix.getSampleCount())) {
      columns.add(row -> CellText.formatNumber(matrix.copyRow(row)[sample]));
    }
    return new ColumnarFrame(names, columns, matrix.getProbeCount());
  }

  /** Returns these columns with {@code scalars} as their metadata. */
  public ColumnarFrame withMetadata(Map<String, String> scalars) {
    return new ColumnarFrame(names, columns, rowCount, scalars);
  }

  /**
   * Opens the frame as a table, with the metadata as {@code #name=value} lines above its header.
   * Line numbers are 1-based row indices, as in R.
   */
  public TableReader openTable(String name) {
    List<Row> preamble =
        metadata.entrySet().stream()
            .map(entry -> new Row(0, List.of("#" + entry.getKey() + "=" + entry.getValue())))
            .toList();
    Iterator<Row> rows =
        IntStream.range(0, rowCount)
            .mapToObj(row ->
                new Row(row + 1L, columns.stream().map(column -> column.getText(row)).toList()))
            .iterator();
    return TableReader.openTableWithHeader(name, preamble, names, RowReader.of(rows, () -> {}))
        .withCategoricalColumns(column -> columns.get(column).isCategorical());
  }

  /** Copies the frame to a matrix, releasing the storage of the columns as they are copied. */
  public MethylationMatrix readMatrix(
      String name, Predicate<String> isRequested, ExecutionContext context) {
    MatrixLayout layout = MatrixLayout.detectLayout(withMetadata(Map.of()).openTable(name));
    layout.logTextColumns(name, context.log());
    List<String> rowIds =
        IntStream.range(0, rowCount).mapToObj(columns.get(layout.idColumn())::getText).toList();
    List<Column> valueColumns = Indices.gather(columns, layout.valueColumns());
    try {
      if (!layout.rowsAreProbes()) {
        return copyProbeColumns(
            layout.columnIds(),
            valueColumns,
            new MatrixBuilder(name, rowIds, true, isRequested, context));
      }
      MatrixBuilder.requireDistinctSampleIds(name, layout.columnIds());
      int[] retainedRows = MatrixBuilder.selectRetainedRows(rowIds, isRequested);
      return new MethylationMatrix(
          name,
          Indices.gather(rowIds, retainedRows),
          layout.columnIds(),
          StripedTransposer.transposeColumns(valueColumns, retainedRows, context));
    } catch (NumberParser.NumberParseException e) {
      throw InputException.of(
          "%s has text among its methylation values: %s %s.",
          name, Messages.quote(e.getCell()), e.getReason());
    }
  }

  /** Copies one column per probe. Each is a row of the matrix, so no transposition is needed. */
  private MethylationMatrix copyProbeColumns(
      List<String> probeIds, List<Column> probeColumns, MatrixBuilder builder) {
    int batchSize = Math.clamp(BATCH_CELLS / rowCount, 1, probeIds.size());
    float[] buffer = new float[batchSize * rowCount];
    for (int from = 0; from < probeIds.size(); from += batchSize) {
      int to = Math.min(probeIds.size(), from + batchSize);
      for (int probe = from; probe < to; probe++) {
        probeColumns.get(probe).readFloats(0, rowCount, buffer, (probe - from) * rowCount);
      }
      builder.addRequestedRows(from / batchSize, probeIds.subList(from, to), buffer);
      probeColumns.get(to - 1).releaseStorage();
    }
    return builder.build();
  }
}
