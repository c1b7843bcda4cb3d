package org.cpgscore.report.plot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A rendered plot.
 *
 * @param name the file name without its extension; must be unique within a page
 * @param svg a complete SVG document, which can also be inlined in HTML
 */
public record Figure(String name, String svg) {

  public void writeSvg(Path file) {
    try {
      Files.writeString(file, svg);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
