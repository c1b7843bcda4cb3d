package org.cpgscore.resources;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cpgscore.io.CacheDirectory;
import org.cpgscore.io.Checksums;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;

/** Stores downloaded resources in the cache directory as {@code resources/NAME/FILE}. */
public final class ResourceCache {
  /** Files up to this size are verified on every use, since they may have been copied manually. */
  private static final long MAX_REVERIFIED_BYTES = 64L << 20;

  private final Path cacheDirectory;
  private final Downloader downloader;

  public ResourceCache(Path cacheDirectory, Downloader downloader) {
    this.cacheDirectory = cacheDirectory;
    this.downloader = downloader;
  }

  /** Returns the user's cache, with the proxy settings of the process environment. */
  public static ResourceCache openDefault() {
    return new ResourceCache(CacheDirectory.getPath(), new Downloader(System.getenv()));
  }

  public Path getDirectory() {
    return cacheDirectory;
  }

  /** Returns the cache path of {@code file}, whether or not it has been downloaded. */
  public Path resolvePath(Resource resource, Resource.File file) {
    return cacheDirectory.resolve("resources").resolve(resource.name()).resolve(file.name());
  }

  /**
   * Returns the primary file of {@code resource}, which is readable after {@link #fetchResource}.
   */
  public InputSource getSource(Resource resource) {
    return new InputSource(resolvePath(resource, resource.files().getFirst()), Optional.empty());
  }

  public boolean isCached(Resource resource) {
    return resource.files().stream()
        .allMatch(file -> Files.isRegularFile(resolvePath(resource, file)));
  }

  /** Downloads the files of {@code resource} that are not cached, and returns its primary file. */
  public InputSource fetchResource(Resource resource, RunLog log) {
    for (Resource.File file : resource.files()) {
      Path path = resolvePath(resource, file);
      if (!Files.exists(path)) {
        downloadFile(resource, file, log);
      } else if (InputSource.of(path).getByteCount() <= MAX_REVERIFIED_BYTES
          && !matchesChecksum(file, path)) {
        throw InputException.of(
            "%s does not match the published SHA-256 checksum. Delete it to download it again.",
            path);
      }
    }
    return getSource(resource);
  }

  private static boolean matchesChecksum(Resource.File file, Path path) {
    return file.sha256() == null
        || file.sha256().equalsIgnoreCase(Checksums.computeSha256(InputSource.of(path)));
  }

  private void downloadFile(Resource resource, Resource.File file, RunLog log) {
    Path path = resolvePath(resource, file);
    OutputTarget target;
    try {
      // Overwriting is allowed, because concurrent jobs may download the same file.
      target = OutputTarget.forFile(path, true, List.of());
    } catch (InputException e) {
      throw new InputException(
          e.getMessage()
              + " Set CPGSCORE_CACHE to a writable directory for "
              + resource.name()
              + ".",
          e);
    }
    log.addNote("Downloading %s (%s) from %s.", resource.name(), resource.citation(), file.url());
    target.writeFile(stagingPath -> {
      try {
        downloader.download(file.url(), stagingPath, log);
        if (!matchesChecksum(file, stagingPath)) {
          throw new IOException("the content does not match the published SHA-256 checksum");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(
            Messages.format(
                "Cannot download %s from %s: %s. If you use a proxy, set https_proxy. Without"
                    + " internet access, run 'cpgscore resources download %s' on a connected"
                    + " machine and copy its cache directory to %s, or set CPGSCORE_CACHE to the"
                    + " copy. Alternatively, download the file in a browser and save it as %s.",
                resource.name(), file.url(), e.getMessage(), resource.name(), cacheDirectory, path),
            e);
      }
    });
  }
}
