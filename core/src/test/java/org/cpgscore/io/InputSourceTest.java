package org.cpgscore.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputSourceTest {
  @TempDir Path directory;
  private InputSource source;

  @BeforeEach
  void createInputDirectory() throws IOException {
    Path inputDirectory = directory.resolve("cohort");
    Files.createDirectories(inputDirectory.resolve("parts"));
    Files.writeString(inputDirectory.resolve("parts/b.txt"), "defgh");
    Files.writeString(inputDirectory.resolve("a.txt"), "abc");
    source = InputSource.parse(inputDirectory.toString());
  }

  @Test
  void listsFilesOfDirectoryRecursively() {
    assertThat(source.isDirectory()).isTrue();
    assertThat(source.getName()).isEqualTo("cohort");
    assertThat(source.listFiles())
        .containsExactly(source.path().resolve("a.txt"), source.path().resolve("parts/b.txt"));
    assertThat(source.getByteCount()).isEqualTo(8);
    assertThat(InputStreams.readPrefix(source, 16)).isEmpty();
    assertThat(InputStreams.isCompressed(source)).isFalse();
  }

  @Test
  void followsSymbolicLinkToInputDirectory() throws IOException {
    InputSource link =
        InputSource.of(Files.createSymbolicLink(directory.resolve("link"), source.path()));
    assertThat(link.getByteCount()).isEqualTo(8);
    assertThat(Checksums.computeSha256(link)).isEqualTo(Checksums.computeSha256(source));
  }

  @Test
  void computesDirectoryChecksumsFromPathsSizesAndContent() throws NoSuchAlgorithmException {
    byte[] content =
        String.join("\0", "a.txt", "3", "abcparts/b.txt", "5", "defgh").getBytes(UTF_8);
    CRC32C crc = new CRC32C();
    crc.update(content);
    assertThat(Checksums.computeCrc32c(source)).isEqualTo("%08x".formatted(crc.getValue()));
    assertThat(Checksums.computeSha256(source))
        .isEqualTo(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content)));
  }

  @Test
  void computesFileChecksumFromContentOnly() {
    // The test vector for "abc" in FIPS 180-2.
    assertThat(Checksums.computeSha256(InputSource.of(source.path().resolve("a.txt"))))
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  @Test
  void singleFileReadersRejectDirectory() {
    List<Runnable> readers =
        List.of(
            () -> WeightsFile.readMeans(source),
            () -> PhenotypeReader.readPhenotypes(source),
            () -> ManifestReader.readManifest(source),
            () -> GenomeReader.readGenome(source, RunLog.createSilent()));
    for (Runnable reader : readers) {
      assertThatThrownBy(reader::run)
          .isInstanceOf(InputException.class)
          .hasMessageContaining(source.path() + " is a directory");
    }
  }
}
