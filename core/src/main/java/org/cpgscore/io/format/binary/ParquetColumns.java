package org.cpgscore.io.format.binary;

import dev.hardwood.Validity;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.matrix.OffHeapFloatBuffer;
import org.cpgscore.io.table.CellText;
import org.jspecify.annotations.Nullable;

/** Decodes a Parquet column according to its logical type. */
final class ParquetColumns {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private ParquetColumns() {}

  static boolean isFractional(ColumnSchema column) {
    return column.type() == PhysicalType.FLOAT
        || column.type() == PhysicalType.DOUBLE
        || column.logicalType() instanceof LogicalType.Float16Type
        || (column.logicalType() instanceof LogicalType.DecimalType decimal && decimal.scale() > 0);
  }

  /**
   * Reads all {@code rowCount} cells.
   *
   * @param buffer if not null, stores the cells of a {@linkplain #isFractional fractional} column
   */
  static ColumnarFrame.Column readColumn(
      ColumnReader reader, int rowCount, @Nullable OffHeapFloatBuffer buffer) throws IOException {
    ColumnSchema schema = reader.getColumnSchema();
    if (!isFractional(schema)) {
      return readStrings(reader, rowCount)::get;
    }
    double[] values = readDoubles(reader, rowCount);
    if (buffer == null) {
      return schema.type() == PhysicalType.FLOAT
          ? row -> Float.toString((float) values[row])
          : row -> CellText.formatNumber(values[row]);
    }
    float[] floats = new float[rowCount];
    for (int row = 0; row < rowCount; row++) {
      floats[row] = (float) values[row];
    }
    long start = buffer.getLength();
    buffer.appendFloats(floats, rowCount);
    return new ColumnarFrame.NumericColumn(buffer.getColumn(start));
  }

  private static double[] readDoubles(ColumnReader reader, int rowCount) throws IOException {
    double[] values = new double[rowCount];
    int offset = 0;
    for (; reader.nextBatch(); offset += reader.getRecordCount()) {
      Validity validity = reader.getLeafValidity();
      IntToDoubleFunction decoder = createNumberDecoder(reader);
      for (int i = reader.getRecordCount() - 1; i >= 0; i--) {
        values[offset + i] = validity.isNull(i) ? Double.NaN : decoder.applyAsDouble(i);
      }
    }
    requireRowCount(reader, offset, rowCount);
    return values;
  }

  private static List<String> readStrings(ColumnReader reader, int rowCount) throws IOException {
    List<String> cells = new ArrayList<>(rowCount);
    while (reader.nextBatch()) {
      Validity validity = reader.getLeafValidity();
      IntFunction<String> decoder = createTextDecoder(reader);
      for (int i = 0; i < reader.getRecordCount(); i++) {
        cells.add(validity.isNull(i) ? "NA" : decoder.apply(i));
      }
    }
    requireRowCount(reader, cells.size(), rowCount);
    return cells;
  }

  private static void requireRowCount(ColumnReader reader, int actual, int expected)
      throws IOException {
    if (actual != expected) {
      throw new IOException(
          "column "
              + reader.getColumnSchema().name()
              + " has "
              + actual
              + " of "
              + expected
              + " rows");
    }
  }

  /** Returns the decoder of the current batch of a fractional column. */
  private static IntToDoubleFunction createNumberDecoder(ColumnReader reader) {
    ColumnSchema schema = reader.getColumnSchema();
    if (schema.type() == PhysicalType.FLOAT) {
      float[] floats = reader.getFloats();
      return i -> floats[i];
    }
    if (schema.type() == PhysicalType.DOUBLE) {
      double[] doubles = reader.getDoubles();
      return i -> doubles[i];
    }
    if (schema.logicalType() instanceof LogicalType.DecimalType decimal) {
      IntFunction<BigDecimal> decimals = createDecimalDecoder(reader, decimal.scale());
      return i -> decimals.apply(i).doubleValue();
    }
    byte[][] binaries = reader.getBinaries();
    return i -> Float.float16ToFloat(wrapLittleEndian(binaries[i]).getShort());
  }

  private static IntFunction<BigDecimal> createDecimalDecoder(ColumnReader reader, int scale) {
    PhysicalType type = reader.getColumnSchema().type();
    if (type == PhysicalType.INT32 || type == PhysicalType.INT64) {
      return i -> BigDecimal.valueOf(getInteger(reader, i), scale);
    }
    byte[][] binaries = reader.getBinaries();
    return i -> new BigDecimal(new BigInteger(binaries[i]), scale);
  }

  /** Returns the decoder of the current batch of any other column. */
  private static IntFunction<String> createTextDecoder(ColumnReader reader) {
    ColumnSchema schema = reader.getColumnSchema();
    return switch (schema.logicalType()) {
      case LogicalType.DecimalType decimal -> {
        IntFunction<BigDecimal> decimals = createDecimalDecoder(reader, decimal.scale());
        yield i -> decimals.apply(i).toString();
      }
      case LogicalType.IntType integer when !integer.isSigned() ->
          schema.type() == PhysicalType.INT32
              ? i -> Integer.toUnsignedString(reader.getInts()[i])
              : i -> Long.toUnsignedString(reader.getLongs()[i]);
      case LogicalType.DateType _ -> i -> LocalDate.ofEpochDay(getInteger(reader, i)).toString();
      case LogicalType.TimeType time ->
          i ->
              DateTimeFormatter.ISO_LOCAL_TIME.format(
                  LocalTime.MIDNIGHT.plus(getInteger(reader, i), toChronoUnit(time.unit())));
      case LogicalType.TimestampType timestamp ->
          i ->
              formatInstant(
                  Instant.EPOCH.plus(getInteger(reader, i), toChronoUnit(timestamp.unit())));
      case LogicalType.UuidType _ -> {
        byte[][] binaries = reader.getBinaries();
        yield i -> {
          ByteBuffer bytes = ByteBuffer.wrap(binaries[i]);
          return new UUID(bytes.getLong(), bytes.getLong()).toString();
        };
      }
      case null, default -> createPhysicalDecoder(reader);
    };
  }

  private static IntFunction<String> createPhysicalDecoder(ColumnReader reader) {
    return switch (reader.getColumnSchema().type()) {
      case BOOLEAN -> i -> reader.getBooleans()[i] ? "TRUE" : "FALSE";
      case INT32, INT64 -> i -> Long.toString(getInteger(reader, i));
      case BYTE_ARRAY -> {
        String[] strings = reader.getStrings();
        yield i -> CellText.cleanCell(strings[i]);
      }
      // Spark's timestamp: the nanosecond of the day, followed by the Julian day.
      case INT96 -> {
        byte[][] binaries = reader.getBinaries();
        yield i -> {
          ByteBuffer bytes = wrapLittleEndian(binaries[i]);
          return formatInstant(
              Instant.EPOCH
                  .plusNanos(bytes.getLong())
                  .plus(bytes.getInt() - JULIAN_DAY_OF_EPOCH, ChronoUnit.DAYS));
        };
      }
      default -> {
        byte[][] binaries = reader.getBinaries();
        yield i -> "x" + HexFormat.of().formatHex(binaries[i]);
      }
    };
  }

  private static long getInteger(ColumnReader reader, int index) {
    return reader.getColumnSchema().type() == PhysicalType.INT32
        ? reader.getInts()[index]
        : reader.getLongs()[index];
  }

  private static ByteBuffer wrapLittleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static ChronoUnit toChronoUnit(LogicalType.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> ChronoUnit.MILLIS;
      case MICROS -> ChronoUnit.MICROS;
      case NANOS -> ChronoUnit.NANOS;
    };
  }

  /** Formats {@code instant} in UTC, without the time of day if it is midnight. */
  private static String formatInstant(Instant instant) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate().toString()
        : time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }
}
