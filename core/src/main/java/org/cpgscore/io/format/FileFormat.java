package org.cpgscore.io.format;

import org.cpgscore.io.InputSource;

/**
 * A file format that is detected by content. An implementation is stateless, implements {@link
 * TableFormat}, {@link MatrixFormat} or both, and is listed in {@code io.dataset.FormatRegistry}.
 */
public interface FileFormat {
  /** The maximum length of the prefix that {@link #canRead} receives. */
  int PREFIX_LENGTH = 512;

  /**
   * Returns whether {@code source} is in this format.
   *
   * @param source a file or a directory
   * @param prefix the first bytes of the decompressed file; empty for a directory
   */
  boolean canRead(InputSource source, byte[] prefix);

  /**
   * Returns the name of the format of {@code source}, for messages and the {@code inspect} command.
   */
  String describeFormat(InputSource source);
}
