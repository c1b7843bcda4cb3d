package org.cpgscore.io.annotation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenomeReaderTest {
  private static final int TWO_BIT_HEADER_BYTES = 49;

  @TempDir Path directory;

  private static String generateSequence(int length) {
    return new Random(length)
        .ints(length - 2, 0, 4)
        .mapToObj(code -> "TCAG".substring(code, code + 1))
        .collect(Collectors.joining("", "", "CG"));
  }

  private static IntBuffer findCpgs(String sequence) {
    return IntBuffer.wrap(
        IntStream.range(1, sequence.length())
            .filter(i -> sequence.startsWith("CG", i - 1))
            .toArray());
  }

  private static byte[] encodeTwoBit(String sequence, ByteOrder byteOrder) {
    ByteBuffer buffer =
        ByteBuffer.allocate(TWO_BIT_HEADER_BYTES + (sequence.length() + 3) / 4).order(byteOrder);
    buffer.putInt(0x1a412743).putInt(0).putInt(1).putInt(0);
    buffer.put((byte) 4).put("chr7".getBytes(StandardCharsets.US_ASCII)).putInt(25);
    buffer.putInt(sequence.length()).putInt(0).putInt(1).putInt(0).putInt(5).putInt(0);
    for (int i = 0; i < sequence.length(); i++) {
      int offset = TWO_BIT_HEADER_BYTES + i / 4;
      buffer.put(
          offset,
          (byte) (buffer.get(offset) | "TCAG".indexOf(sequence.charAt(i)) << (6 - 2 * (i % 4))));
    }
    return buffer.array();
  }

  private IntBuffer readChromosome7(Path file) {
    return GenomeReader.readGenome(
            InputSource.of(file), directory.resolve("cache"), RunLog.createSilent())
        .cpgs()
        .get("7");
  }

  @Test
  void readsSameCpgsFromEachFormat() throws IOException {
    String sequence = generateSequence(1003);
    IntBuffer expected = findCpgs(sequence);
    String fasta =
        ">chr1\nAAC\n>chr7 seven\r\n" + sequence.toLowerCase().replaceAll("(.{7})", "$1\r\n");
    String table =
        Arrays.stream(expected.array())
            .mapToObj(position -> "chr7," + position)
            .collect(Collectors.joining("\n", "chr,pos\n", ""));
    String bed =
        Arrays.stream(expected.array())
            .mapToObj(position -> "7\t" + (position - 1) + "\t" + (position + 1))
            .collect(Collectors.joining("\n"));
    assertThat(readChromosome7(Files.writeString(directory.resolve("g.fa"), fasta)))
        .isEqualTo(expected);
    assertThat(readChromosome7(Files.writeString(directory.resolve("g.csv"), table)))
        .isEqualTo(expected);
    assertThat(readChromosome7(Files.writeString(directory.resolve("g.bed"), bed)))
        .isEqualTo(expected);
    assertThat(
            readChromosome7(
                Files.write(
                    directory.resolve("l.2bit"), encodeTwoBit(sequence, ByteOrder.LITTLE_ENDIAN))))
        .isEqualTo(expected);
    assertThat(
            readChromosome7(
                Files.write(
                    directory.resolve("b.2bit"), encodeTwoBit(sequence, ByteOrder.BIG_ENDIAN))))
        .isEqualTo(expected);
  }

  @Test
  void rejectsTwoBitFileTruncatedAtAnyOffset() throws IOException {
    byte[] content = encodeTwoBit(generateSequence(50), ByteOrder.LITTLE_ENDIAN);
    for (int length = 0; length < content.length; length++) {
      Path truncatedFile =
          Files.write(directory.resolve("truncated.2bit"), Arrays.copyOf(content, length));
      assertThatThrownBy(() -> readChromosome7(truncatedFile))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("truncated.2bit");
    }
  }

  @Test
  void cachesIndexOfLargeGenomeAndRebuildsCorruptIndex() throws IOException {
    String sequence = generateSequence(5000).repeat(1000);
    Path fasta = Files.writeString(directory.resolve("g.fa"), ">7\n" + sequence);
    assertThat(readChromosome7(fasta).isDirect()).isFalse();
    assertThat(readChromosome7(fasta)).isEqualTo(findCpgs(sequence)).matches(IntBuffer::isDirect);
    try (Stream<Path> indexFiles = Files.list(directory.resolve("cache/genomes"))) {
      Path indexFile = indexFiles.findFirst().orElseThrow();
      Files.write(indexFile, Arrays.copyOf(Files.readAllBytes(indexFile), 1000));
    }
    assertThat(readChromosome7(fasta)).isEqualTo(findCpgs(sequence));
  }
}
