package org.cpgscore.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.IOUtils;

/** The version of this library. */
public final class Version {
  private Version() {}

  /** Returns the version number, such as {@code 0.1.0}. */
  public static String getCurrent() {
    try {
      return IOUtils.resourceToString(
              "org/cpgscore/runtime/version.txt",
              StandardCharsets.UTF_8,
              Version.class.getClassLoader())
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
