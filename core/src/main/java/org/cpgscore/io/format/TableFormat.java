package org.cpgscore.io.format;

import java.util.Optional;
import java.util.function.Predicate;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.TableReader;

/** A file format that can be read as a table of text cells. */
public interface TableFormat extends FileFormat {
  /**
   * Opens {@code source} as a table.
   *
   * @param isCandidate selects the table if the file has several sheets or objects
   */
  TableReader openTable(InputSource source, Predicate<TableReader> isCandidate);

  /**
   * Opens the table from whose header and preview rows the {@link ContentType} is detected.
   *
   * @return empty if {@code source} can only be a methylation matrix
   */
  default Optional<TableReader> openPreview(InputSource source) {
    return Optional.of(openTable(source, TableReader::hasProbeIds));
  }
}
