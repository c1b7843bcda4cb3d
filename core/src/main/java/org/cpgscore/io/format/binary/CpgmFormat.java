package org.cpgscore.io.format.binary;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.ProtectedColumn;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.MemberSelector;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.format.EncodedMatrix;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.FloatFileChannel;

/**
 * The native matrix format, which is memory-mapped instead of parsed. A file is little-endian and
 * consists of:
 *
 * <ol>
 *   <li>"CPGM";
 *   <li>five 32-bit integers: the version, the probe count, the sample count, the byte length of
 *       the IDs and their CRC-32;
 *   <li>from byte 64, the values as floats, with one row per probe;
 *   <li>the probe IDs and then the sample IDs, as null-terminated UTF-8;
 *   <li>in version 2, one more such string: the {@linkplain ProtectedColumn#formatLabel label} of
 *       the protected columns.
 * </ol>
 */
public final class CpgmFormat implements TableFormat, MatrixFormat {

  private static final ValueLayout.OfFloat VALUE_LAYOUT =
      ValueLayout.JAVA_FLOAT.withOrder(ByteOrder.LITTLE_ENDIAN);

  @Override
  public boolean canRead(InputSource source, byte[] prefix) {
    return CpgmIndex.isCpgm(prefix);
  }

  @Override
  public String describeFormat(InputSource source) {
    return ".cpgm";
  }

  @Override
  public Optional<TableReader> openPreview(InputSource source) {
    return Optional.empty();
  }

  @Override
  public TableReader openTable(InputSource source, Predicate<TableReader> isCandidate) {
    return ColumnarFrame.of(mapMatrix(source)).openTable(source.getName());
  }

  @Override
  public MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    MethylationMatrix matrix = mapMatrix(source);
    if (!context.memory().tryReserve(source.getByteCount())) {
      FloatFileChannel channel =
          source.readOrThrow(() -> context.memory().openFloatFile(source.path()));
      matrix =
          new MethylationMatrix(
              matrix.name(),
              matrix.probeIds(),
              matrix.sampleIds(),
              new ChannelRows(source, channel, matrix.getSampleCount()),
              matrix.protectedColumns());
    }
    return matrix.selectProbes(MatrixBuilder.selectRetainedRows(matrix.probeIds(), isRequested));
  }

  private static MethylationMatrix mapMatrix(InputSource source) {
    MemberSelector.requireNoMember(source);
    InputStreams.requireUncompressed(source);
    try (FileChannel channel = FileChannel.open(source.path())) {
      MemorySegment file =
          channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
      CpgmIndex index =
          CpgmIndex.readIndex(
              source.getName(),
              file.byteSize(),
              (position, length) -> file.asSlice(position, length).toArray(ValueLayout.JAVA_BYTE));
      int sampleCount = index.sampleIds().size();
      return new MethylationMatrix(
          source.getName(),
          index.probeIds(),
          index.sampleIds(),
          (probe, destination, offset) ->
              MemorySegment.copy(
                  file,
                  VALUE_LAYOUT,
                  CpgmIndex.computeRowOffset(probe, sampleCount),
                  destination,
                  offset,
                  sampleCount),
          index.protectedColumns());
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /** Reads the rows of a file that exceeds the memory budget through a channel. */
  private record ChannelRows(InputSource source, FloatFileChannel channel, int sampleCount)
      implements MethylationMatrix.RowSource {
    @Override
    public void readRow(int probe, float[] destination, int offset) {
      try {
        channel.readFloats(
            CpgmIndex.computeRowOffset(probe, sampleCount), destination, offset, sampleCount);
      } catch (IOException e) {
        throw source.createReadError(e);
      }
    }

    @Override
    public void prefetchRow(int probe) {
      channel.prefetchFloats(CpgmIndex.computeRowOffset(probe, sampleCount), sampleCount);
    }
  }

  /** Returns {@code matrix} in this format. Its rows are read and encoded on demand. */
  public static EncodedMatrix encodeMatrix(MethylationMatrix matrix) {
    boolean isProtected = !matrix.protectedColumns().isEmpty();
    List<String> labels =
        isProtected ? List.of(ProtectedColumn.formatLabel(matrix.protectedColumns())) : List.of();
    byte[] encodedIds =
        Stream.of(matrix.probeIds(), matrix.sampleIds(), labels)
            .flatMap(List::stream)
            .map(id -> id.replace('\0', ' '))
            .collect(Collectors.joining("\0", "", "\0"))
            .getBytes(StandardCharsets.UTF_8);
    int sampleCount = matrix.getSampleCount();
    ByteBuffer header = ByteBuffer.allocate(CpgmIndex.HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    header
        .put(CpgmIndex.MAGIC.getBytes(StandardCharsets.US_ASCII))
        .putInt(isProtected ? CpgmIndex.PROTECTED_VERSION : CpgmIndex.VERSION);
    header
        .putInt(matrix.getProbeCount())
        .putInt(sampleCount)
        .putInt(encodedIds.length)
        .putInt(CpgmIndex.computeChecksum(encodedIds));
    return new EncodedMatrix(
        header.array(),
        () -> {
          float[] row = new float[sampleCount];
          return probes -> {
            byte[] bytes = new byte[probes.getLength() * sampleCount * Float.BYTES];
            FloatBuffer values =
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
            for (int probe = probes.from(); probe < probes.to(); probe++) {
              matrix.readRow(probe, row, 0);
              values.put(row);
            }
            return bytes;
          };
        },
        encodedIds);
  }
}
