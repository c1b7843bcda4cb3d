package org.cpgscore.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;

/** Reads one entry of a zip archive: its only data file, or the one that the user selects. */
public final class ZipArchive {
  private static final String IGNORED_ENTRY_REGEX =
      "(?i)(.*/)?(__MACOSX/.*|\\..*|readme.*|.*\\.(pdf|docx?|bpm))";

  private ZipArchive() {}

  /**
   * Returns whether {@code prefix} starts with the zip signature, as an Excel workbook does too.
   */
  public static boolean isZip(byte[] prefix) {
    return InputStreams.startsWith(prefix, "PK\3\4");
  }

  /** Returns whether {@code source} is a zip archive other than an Excel workbook. */
  static boolean isArchive(InputSource source) {
    if (!isZip(InputStreams.readRawPrefix(source))) {
      return false;
    }
    try (ZipFile zip = openZipFile(source)) {
      return zip.getEntry("[Content_Types].xml") == null;
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /** Returns {@code source}, without its member if that member selects an entry of an archive. */
  public static InputSource resolveEntry(InputSource source) {
    return isArchive(source) ? new InputSource(source.path(), Optional.empty()) : source;
  }

  /** Rejects a workbook if an entry fails its checksum or all exceed the decompression limit. */
  public static void verifyEntries(InputSource source) throws IOException {
    try (ZipFile zip = openZipFile(source)) {
      InputLimits.requireDecompressedSizeWithinLimit(
          source, zip.stream().mapToLong(ZipEntry::getSize).sum());
      for (ZipEntry entry : zip.stream().toList()) {
        try (InputStream in = openVerified(zip, entry)) {
          in.skipNBytes(entry.getSize());
          if (in.read() >= 0) {
            throw new IOException(entry.getName() + " exceeds its declared size");
          }
        }
      }
    }
  }

  /** Returns a stream that verifies the CRC-32 of {@code entry} at its end, as ZipFile does not. */
  private static InputStream openVerified(ZipFile zip, ZipEntry entry) throws IOException {
    return ChecksumInputStream.builder()
        .setInputStream(zip.getInputStream(entry))
        .setChecksum(new CRC32())
        .setExpectedChecksumValue(entry.getCrc())
        .setCountThreshold(entry.getSize())
        .get();
  }

  /** Opens the selected entry. Closing the stream closes the archive. */
  static InputStream openEntry(InputSource source) throws IOException {
    ZipFile zip = openZipFile(source);
    try {
      List<String> entryNames =
          zip.stream()
              .filter(
                  entry -> !entry.isDirectory() && !entry.getName().matches(IGNORED_ENTRY_REGEX))
              .map(ZipEntry::getName)
              .toList();
      String entryName =
          entryNames.get(MemberSelector.selectSingleMember(source, "file", entryNames, _ -> true));
      return new FilterInputStream(openVerified(zip, zip.getEntry(entryName))) {
        @Override
        public void close() throws IOException {
          zip.close();
        }
      };
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  private static ZipFile openZipFile(InputSource source) throws IOException {
    return new ZipFile(source.path().toFile(), StandardCharsets.ISO_8859_1);
  }
}
