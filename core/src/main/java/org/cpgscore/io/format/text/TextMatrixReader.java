package org.cpgscore.io.format.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.format.text.LineChunkReader.Chunk;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.io.matrix.MatrixLayout;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.Delimiter;
import org.cpgscore.io.table.NumberParser;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;

/**
 * Reads a text matrix in parallel. Regular lines are parsed directly from their bytes. Any other
 * line falls back to {@link TableReader}, which classifies it and formats the errors.
 */
final class TextMatrixReader {
  /** Small enough that a chunk and its values fit in a core's cache. */
  private static final int CHUNK_BYTES = 1 << 19;

  private final InputSource source;
  private final Delimiter delimiter;
  private final TableReader table;
  private final MatrixLayout layout;
  private final MatrixBuilder builder;
  private final ExecutionContext context;
  private final Map<Integer, Integer> lineCountByChunk = new TreeMap<>();
  private final TreeMap<Integer, InvalidLine> invalidLineByChunk = new TreeMap<>();

  /**
   * A line that failed to parse. Its number is known once the preceding chunks have been counted.
   */
  private record InvalidLine(int indexInChunk, List<String> cells) {}

  TextMatrixReader(
      InputSource source,
      Delimiter delimiter,
      TableReader table,
      Predicate<String> isRequested,
      ExecutionContext context) {
    this.source = source;
    this.delimiter = delimiter;
    this.table = table;
    this.context = context;
    layout = MatrixLayout.detectLayout(table);
    builder = layout.createBuilder(source.getName(), isRequested, context);
  }

  MethylationMatrix readMatrix() {
    try (RunLog.Step step =
            context.log().startStep("Reading " + source.getName(), source.getByteCount());
        LineChunkReader reader = new LineChunkReader(source, step::advance)) {
      // The chunks up to the first data line are parsed sequentially, to count the lines to skip.
      ChunkParser headerParser = new ChunkParser(reader);
      long linesRead = 0;
      while (linesRead < table.getFirstDataLine()
          && headerParser.parseNextChunk(table.getFirstDataLine() - 1 - linesRead)) {
        linesRead += headerParser.lineCount;
      }
      context
          .executor()
          .runOnThreads(Integer.MAX_VALUE, () -> new ChunkParser(reader).parseRemainingChunks());
      if (!invalidLineByChunk.isEmpty()) {
        throwParseError(invalidLineByChunk.firstKey(), invalidLineByChunk.firstEntry().getValue());
      }
      return builder.build();
    }
  }

  /** Parses {@code invalidLine} again with its line number in the file, which throws its error. */
  private void throwParseError(int chunkIndex, InvalidLine invalidLine) {
    long lineNumber = invalidLine.indexInChunk + 1L;
    for (int i = 0; i < chunkIndex; i++) {
      lineNumber += lineCountByChunk.getOrDefault(i, 0);
    }
    parseCells(new Row(lineNumber, invalidLine.cells), new float[layout.valueColumns().length], 0);
    throw new IllegalStateException(
        "The parse error on line " + lineNumber + " was not reproducible.");
  }

  /** Parses {@code row} with the table's parser, and returns false if it is not a data row. */
  private boolean parseCells(Row row, float[] destination, int offset) {
    if (!table.isDataRow(row)) {
      return false;
    }
    layout.readRowValues(table, row, destination, offset);
    return true;
  }

  /** Parses chunks with reusable buffers. An instance is not thread-safe. */
  private final class ChunkParser {
    private final LineChunkReader reader;
    private final Chunk chunk = new Chunk(CHUNK_BYTES);
    private final int columnCount = table.getHeader().size();
    private final int[] boundaries = new int[columnCount + 1 + ByteScanner.BOUNDARY_PADDING];
    private final int[] valueColumns = layout.valueColumns();
    private final int[] runEnds = findRunEnds(valueColumns);
    private final byte separator = (byte) delimiter.getCharacter();
    private final byte decimalMark =
        (byte) (table.getNumberParser() == NumberParser.COMMA ? ',' : '.');
    private float[] values = new float[0];
    private List<String> rowIds = new ArrayList<>();
    private int lineCount;

    ChunkParser(LineChunkReader reader) {
      this.reader = reader;
    }

    void parseRemainingChunks() {
      boolean hasNext = true;
      while (hasNext) {
        hasNext = parseNextChunk(0);
      }
    }

    /**
     * Parses the next chunk, except its first {@code linesToSkip} lines.
     *
     * @return false at the end of the file or after an invalid line
     */
    boolean parseNextChunk(long linesToSkip) {
      if (!reader.readChunk(chunk)) {
        return false;
      }
      rowIds = new ArrayList<>();
      lineCount = 0;
      for (int start = 0, end;
          start < chunk.getLength();
          start = chunk.skipLineTerminator(end), lineCount++) {
        end = ByteScanner.findLineEnd(chunk.getBytes(), start, chunk.getLength());
        if (lineCount >= linesToSkip && end > start && !parseLine(start, end)) {
          reader.stopReading();
          return false;
        }
      }
      builder.addRows(chunk.getIndex(), rowIds, values);
      synchronized (lineCountByChunk) {
        lineCountByChunk.put(chunk.getIndex(), lineCount);
      }
      return true;
    }

    /** Parses the line {@code [start, end)}, or records it as invalid and returns false. */
    private boolean parseLine(int start, int end) {
      String rowId = parseRowId(start, end);
      if (!rowId.isEmpty() && !builder.isRowRequested(rowId, chunk.getIndex(), rowIds.size())) {
        return true;
      }
      int offset = rowIds.size() * valueColumns.length;
      if (values.length < offset + valueColumns.length) {
        values = Arrays.copyOf(values, 2 * offset + valueColumns.length);
      }
      if (!rowId.isEmpty() && parseRegularLine(start, end, offset)) {
        rowIds.add(rowId);
        return true;
      }
      List<String> cells = delimiter.splitLine(chunk.decodeText(start, end));
      try {
        if (parseCells(new Row(0, cells), values, offset)) {
          rowIds.add(cells.get(layout.idColumn()));
        }
        return true;
      } catch (InputException e) {
        synchronized (invalidLineByChunk) {
          invalidLineByChunk.put(chunk.getIndex(), new InvalidLine(lineCount, cells));
        }
        return false;
      }
    }

    /** Returns the row ID, or an empty string if it depends on the rules for quotes or comments. */
    private String parseRowId(int start, int end) {
      byte[] bytes = chunk.getBytes();
      int from = start;
      int to = start - 1;
      for (int column = 0; column <= layout.idColumn(); column++) {
        from = ++to;
        while (to < end && bytes[to] != separator) {
          to++;
        }
        if (to >= end || (to == from && (column > 0 || delimiter == Delimiter.SPACE))) {
          return "";
        }
      }
      String id = decodeCell(from, to);
      return id.contains("\"")
              || id.startsWith("#")
              || id.startsWith("!")
              || CellText.isTotalLabel(id)
          ? ""
          : id;
    }

    /** Returns the text of the cell {@code [from, to)} without enclosing quotes. */
    private String decodeCell(int from, int to) {
      byte[] bytes = chunk.getBytes();
      int quoteLength = to - from > 1 && bytes[from] == '"' && bytes[to - 1] == '"' ? 1 : 0;
      return CellText.cleanCell(chunk.decodeText(from + quoteLength, to - quoteLength));
    }

    /** Parses the values of a line from its bytes, and returns false if the line is irregular. */
    private boolean parseRegularLine(int start, int end, int offset) {
      byte[] bytes = chunk.getBytes();
      int cellCount = ByteScanner.findCellBoundaries(bytes, start, end, separator, boundaries);
      if (cellCount != columnCount
          && (cellCount != columnCount + 1 || boundaries[columnCount] != end - 1)) {
        return false;
      }
      int runStart = 0;
      for (int runEnd : runEnds) {
        int shift = offset + runStart - valueColumns[runStart];
        int toCell = valueColumns[runEnd - 1] + 1;
        for (int cell = valueColumns[runStart];
            (cell =
                    ByteScanner.parseDecimals(
                        bytes, boundaries, cell, toCell, decimalMark, values, shift))
                < toCell;
            cell++) {
          try {
            values[cell + shift] =
                MatrixBuilder.toFiniteOrNaN(
                    parseGeneralNumber(boundaries[cell] + 1, boundaries[cell + 1]));
          } catch (NumberParser.NumberParseException | NumberFormatException e) {
            return false;
          }
        }
        runStart = runEnd;
      }
      // A line without any value may be a footnote, which only TableReader can detect.
      return end - start > boundaries[layout.idColumn() + 1] - start + columnCount;
    }

    /** Parses a cell that {@link ByteScanner#parseDecimals} does not support. */
    private double parseGeneralNumber(int from, int to) {
      byte[] bytes = chunk.getBytes();
      if (to == from && delimiter == Delimiter.SPACE) {
        throw new NumberFormatException("Consecutive spaces are one delimiter.");
      }
      if (to == from || (to - from == 2 && bytes[from] == 'N' && bytes[from + 1] == 'A')) {
        return Double.NaN;
      }
      boolean hasJavaSyntax = decimalMark == '.' && bytes[to - 1] >= '0' && bytes[to - 1] <= '9';
      return hasJavaSyntax
          ? JavaDoubleParser.parseDouble(bytes, from, to - from)
          : table.getNumberParser().parseNumber(decodeCell(from, to));
    }
  }

  /** Returns the exclusive end index in {@code columns} of each run of consecutive values. */
  private static int[] findRunEnds(int[] columns) {
    return IntStream.rangeClosed(1, columns.length)
        .filter(i -> i == columns.length || columns[i] != columns[i - 1] + 1)
        .toArray();
  }
}
