package org.cpgscore.io.format.binary;

import dev.hardwood.InputFile;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.function.IOFunction;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.MemberSelector;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.matrix.OffHeapFloatBuffer;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import org.jspecify.annotations.Nullable;

/**
 * Parquet files with flat columns, as written by Arrow and pandas. They are read one column at a
 * time, because a single row group may contain an entire matrix.
 */
public final class ParquetFormat implements TableFormat, MatrixFormat {
  /** A file with more floating-point cells is a matrix, not a table of results or phenotypes. */
  private static final long MAX_TABLE_CELLS = 50_000_000;

  @Override
  public boolean canRead(InputSource source, byte[] prefix) {
    return InputStreams.startsWith(prefix, "PAR1")
        && prefix.length > 4
        && prefix[4] < ' '
        && prefix[4] != '\t';
  }

  @Override
  public String describeFormat(InputSource source) {
    return "Parquet";
  }

  @Override
  public Optional<TableReader> openPreview(InputSource source) {
    return HardwoodAdapter.readFile(source, HardwoodAdapter::exceedsTableLimit)
        ? Optional.empty()
        : TableFormat.super.openPreview(source);
  }

  @Override
  public TableReader openTable(InputSource source, Predicate<TableReader> isCandidate) {
    if (HardwoodAdapter.readFile(source, HardwoodAdapter::exceedsTableLimit)) {
      throw InputException.of(
          "%s has too many numeric values to be read as a table; the limit is %,d.",
          source.getName(), MAX_TABLE_CELLS);
    }
    return HardwoodAdapter.readFile(source, file -> HardwoodAdapter.readFrame(file, null, _ -> {}))
        .openTable(source.getName());
  }

  @Override
  public MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    int columnCount =
        HardwoodAdapter.readFile(source, file -> file.getFileSchema().getColumnCount());
    try (RunLog.Step step = context.log().startStep("Reading " + source.getName(), columnCount);
        OffHeapFloatBuffer buffer = new OffHeapFloatBuffer(context.memory())) {
      return HardwoodAdapter.readFile(
              source, file -> HardwoodAdapter.readFrame(file, buffer, step::advance))
          .readMatrix(source.getName(), isRequested, context);
    }
  }

  /** A separate class, so that the Hardwood library is loaded only for Parquet files. */
  private static final class HardwoodAdapter {
    /**
     * Hardwood logs its initialisation to stderr. A logger retains its level only while referenced.
     */
    private static final Logger LOGGER = Logger.getLogger("dev.hardwood");

    private static final int BATCH_ROWS = 1 << 12;

    /** Opens and validates {@code source}, and returns the result of {@code action}. */
    static <T> T readFile(InputSource source, IOFunction<ParquetFileReader, T> action) {
      MemberSelector.requireNoMember(source);
      InputStreams.requireUncompressed(source);
      LOGGER.setLevel(Level.OFF);
      return source.readOrThrow(() -> {
        try (ParquetFileReader file = ParquetFileReader.open(InputFile.of(source.path()))) {
          long rowCount = file.getFileMetaData().numRows();
          if (!file.getFileSchema().isFlatSchema()
              || rowCount == 0
              || rowCount > InputLimits.MAX_IDS) {
            throw InputException.of(
                "%s has nested columns, no rows, or over %,d rows.",
                source.getName(), InputLimits.MAX_IDS);
          }
          if (file.getFileSchema().getColumnCount() > InputLimits.MAX_PARQUET_COLUMNS) {
            throw InputException.of(
                "%s has more than the limit of %,d columns for Parquet. Save it with probes in"
                    + " rows.",
                source.getName(), InputLimits.MAX_PARQUET_COLUMNS);
          }
          InputLimits.requireDecompressedSizeWithinLimit(
              source, rowCount * file.getFileSchema().getColumnCount() * Float.BYTES);
          requireSupportedCodecs(source, file);
          return action.apply(file);
        }
      });
    }

    static boolean exceedsTableLimit(ParquetFileReader file) {
      return file.getFileMetaData().numRows()
              * file.getFileSchema().getColumns().stream()
                  .filter(ParquetColumns::isFractional)
                  .count()
          > MAX_TABLE_CELLS;
    }

    private static void requireSupportedCodecs(InputSource source, ParquetFileReader file) {
      for (RowGroup rowGroup : file.getFileMetaData().rowGroups()) {
        for (ColumnChunk chunk : rowGroup.columns()) {
          CompressionCodec codec = chunk.metaData().codec();
          if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
            throw InputException.of(
                "%s is compressed with %s, which is not supported. Save it with Snappy, Zstandard,"
                    + " gzip or LZ4 compression.",
                source.getName(), codec == CompressionCodec.BROTLI ? "Brotli" : "LZO");
          }
        }
      }
    }

    /**
     * Reads all columns.
     *
     * @param buffer if not null, stores the floating-point columns, except column 0, which may
     *     contain IDs
     */
    static ColumnarFrame readFrame(
        ParquetFileReader file, @Nullable OffHeapFloatBuffer buffer, LongConsumer progress)
        throws IOException {
      List<ColumnSchema> schemas = file.getFileSchema().getColumns();
      int rowCount = (int) file.getFileMetaData().numRows();
      List<String> names = schemas.stream().map(ColumnSchema::name).toList();
      int batchSize = Math.min(rowCount, BATCH_ROWS);
      List<ColumnarFrame.Column> columns = new ArrayList<>();
      Set<String> categoricalNames =
          ParquetCategories.findCategoricalColumns(file.getFileMetaData().keyValueMetadata());
      for (int column = 0; column < names.size(); column++) {
        try (ColumnReader reader = file.buildColumnReader(column).batchSize(batchSize).build()) {
          ColumnarFrame.Column cells =
              ParquetColumns.readColumn(reader, rowCount, column == 0 ? null : buffer);
          boolean isCategorical =
              categoricalNames.contains(names.get(column))
                  || schemas.get(column).logicalType() instanceof LogicalType.EnumType;
          columns.add(isCategorical ? new ColumnarFrame.CategoricalColumn(cells) : cells);
        }
        progress.accept(1);
      }
      return new ColumnarFrame(names, columns, rowCount);
    }
  }
}
