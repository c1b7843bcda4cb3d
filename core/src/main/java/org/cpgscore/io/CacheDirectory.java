package org.cpgscore.io;

import java.nio.file.Path;

/** Locates the cache of downloads and indexes. It contains no sample data and may be deleted. */
public final class CacheDirectory {
  private CacheDirectory() {}

  /**
   * Returns {@code CPGSCORE_CACHE} if it is set, else {@code cpgscore} in {@code XDG_CACHE_HOME} or
   * {@code ~/.cache}.
   */
  public static Path getPath() {
    String specifiedPath = getEnvironmentVariable("CPGSCORE_CACHE", "");
    Path home = Path.of(getEnvironmentVariable("HOME", System.getProperty("user.home")));
    return specifiedPath.isEmpty()
        ? Path.of(
            getEnvironmentVariable("XDG_CACHE_HOME", home.resolve(".cache").toString()), "cpgscore")
        : Path.of(specifiedPath);
  }

  private static String getEnvironmentVariable(String name, String defaultValue) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? defaultValue : value;
  }
}
