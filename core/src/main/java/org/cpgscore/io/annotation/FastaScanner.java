package org.cpgscore.io.annotation;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.runtime.InputException;

/** Scans a FASTA file for CpGs. Lines may have any length, and bases either case. */
final class FastaScanner {
  private static final int MAX_HEADER_LENGTH = 1000;
  private static final int BUFFER_BYTES = 1 << 16;

  private final InputSource source;
  private final CpgCollector collector;
  private final StringBuilder headerLine = new StringBuilder();
  private boolean inHeaderLine;
  private boolean previousBaseIsC;
  private int baseCount;

  private FastaScanner(InputSource source, CpgCollector collector) {
    this.source = source;
    this.collector = collector;
  }

  /** Returns whether a file that starts with {@code prefix} is in FASTA format. */
  static boolean canRead(byte[] prefix) {
    return new String(prefix, StandardCharsets.UTF_8).matches("(?s)\\ufeff?\\s*>.*");
  }

  static void scanFile(InputSource source, CpgCollector collector, LongConsumer progressListener) {
    FastaScanner scanner = new FastaScanner(source, collector);
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = InputStreams.openText(source, progressListener)) {
      for (int length; (length = in.read(buffer)) >= 0; ) {
        scanner.scanChunk(buffer, length);
      }
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  private void scanChunk(byte[] bytes, int length) {
    if (baseCount > Integer.MAX_VALUE - length) {
      throw InputException.of(
          "%s has a sequence that exceeds the limit of 2 billion bases. Use a FASTA file with one"
              + " record per chromosome.",
          source.getName());
    }
    for (int i = 0; i < length; i++) {
      byte b = bytes[i];
      if (inHeaderLine) {
        scanHeaderByte(b);
      } else if (b >= 'A') {
        int lowerCaseBase = b | ' ';
        if (previousBaseIsC && lowerCaseBase == 'g') {
          collector.addPosition(baseCount);
        }
        previousBaseIsC = lowerCaseBase == 'c';
        baseCount++;
      } else if (b == '>') {
        inHeaderLine = true;
      }
    }
  }

  private void scanHeaderByte(byte b) {
    if (b != '\n' && b != '\r') {
      if (headerLine.length() < MAX_HEADER_LENGTH) {
        headerLine.append((char) b);
      }
      return;
    }
    collector.setChromosome(headerLine.toString().strip().replaceFirst("\\s.*", ""));
    headerLine.setLength(0);
    inHeaderLine = false;
    previousBaseIsC = false;
    baseCount = 0;
  }
}
