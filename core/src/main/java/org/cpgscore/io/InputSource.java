package org.cpgscore.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.cpgscore.runtime.InputException;

/**
 * An input file or directory specified by the user. Each format decides whether it can read a
 * directory; those that cannot call {@link #requireFile}, directly or through {@link
 * InputStreams#openBytes}.
 *
 * @param member the sheet or object selected with {@code file:member}, in container formats
 * @param remote the input's location on a cluster; if present, {@code path} only supplies the name
 */
public record InputSource(Path path, Optional<String> member, Optional<RemoteMatrix> remote) {
  /** Creates a local source without checking that {@code path} exists. */
  public InputSource(Path path, Optional<String> member) {
    this(path, member, Optional.empty());
  }

  /** Returns the source for {@code path}, which must exist and be readable, with no member. */
  public static InputSource of(Path path) {
    return createValidated(path, Optional.empty());
  }

  /** Returns {@code name} with a leading {@code ~/} expanded, as R does without a shell. */
  public static Path expandHomeDirectory(String name) {
    return Path.of(
        name.startsWith("~/") ? System.getProperty("user.home") + name.substring(1) : name);
  }

  /** Parses {@code name} as {@code file}, {@code file:member} or {@code directory}. */
  public static InputSource parse(String name) {
    // A colon within the first two characters belongs to a Windows drive letter.
    for (int colon = name.indexOf(':', 2); colon > 0; colon = name.indexOf(':', colon + 1)) {
      Path file = expandHomeDirectory(name.substring(0, colon));
      if (Files.isRegularFile(file)) {
        return createValidated(file, Optional.of(name.substring(colon + 1)));
      }
    }
    return of(expandHomeDirectory(name));
  }

  private static InputSource createValidated(Path path, Optional<String> member) {
    if (!Files.exists(path)) {
      throw InputException.of("%s: no such file.", path);
    }
    if (!Files.isRegularFile(path) && !Files.isDirectory(path)) {
      throw InputException.of(
          "%s is a pipe or a device. Specify a regular file, which may be gzipped.", path);
    }
    if (!Files.isReadable(path)) {
      throw InputException.of("%s cannot be read: permission denied.", path);
    }
    return new InputSource(path, member);
  }

  /** Returns whether this source is a local directory. */
  public boolean isDirectory() {
    return remote.isEmpty() && Files.isDirectory(path);
  }

  /** Rejects a directory, for formats that are stored in a single file. */
  public void requireFile() {
    if (isDirectory()) {
      throw InputException.of("%s is a directory, not a file. Specify a file in it.", path);
    }
  }

  /**
   * Returns the regular files below a directory, recursively and sorted by path, or else {@code
   * path} itself. Symbolic links to subdirectories are not followed.
   */
  public List<Path> listFiles() {
    if (!isDirectory()) {
      return List.of(path);
    }
    // Walking from "path/." also enters a directory that is itself a symbolic link.
    Path root = path.resolve(".");
    try (Stream<Path> entries = Files.walk(root)) {
      return entries
          .filter(Files::isRegularFile)
          .map(file -> path.resolve(root.relativize(file)))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new InputException("Cannot list the directory " + path + ": " + e.getMessage(), e);
    }
  }

  /** Returns the name used in messages: the file name, followed by {@code :member} if present. */
  public String getName() {
    return getFileName() + member.map(name -> ":" + name).orElse("");
  }

  /** Returns the file name without extensions, followed by {@code _member} if present. */
  public String getStem() {
    return getFileName().replaceFirst("(?i)(?<=.)\\.\\w{1,7}(\\.(gz|bz2|xz|zst|zip))?$", "")
        + member.map(name -> "_" + name).orElse("");
  }

  private String getFileName() {
    // A root directory has no file name.
    return Objects.requireNonNullElse(path.getFileName(), path).toString();
  }

  /** Returns the stored size in bytes; for a directory, the total of {@link #listFiles}. */
  public long getByteCount() {
    return remote
        .map(RemoteMatrix::getByteCount)
        .orElseGet(() -> listFiles().stream().mapToLong(file -> file.toFile().length()).sum());
  }

  /**
   * Returns the result of {@code readOperation}, converting any exception to an {@link
   * InputException}: libraries report a corrupt file with arbitrary exception types.
   */
  public <T> T readOrThrow(IOSupplier<T> readOperation) {
    try {
      return readOperation.get();
    } catch (InputException e) {
      throw e;
    } catch (IOException e) {
      throw createReadError(e);
    } catch (RuntimeException e) {
      throw createReadError(new IOException("invalid structure for its format", e));
    }
  }

  /** Returns the error that reports this source as corrupt or truncated. */
  public InputException createReadError(IOException cause) {
    return createReadError(getName(), cause);
  }

  /**
   * Returns the error that reports the file {@code name} as corrupt or truncated, or the {@link
   * InputException} that {@code cause} wraps.
   */
  public static InputException createReadError(String name, IOException cause) {
    if (cause.getCause() instanceof InputException inputError) {
      return inputError;
    }
    String reason = cause.getMessage() == null ? "unexpected end of file" : cause.getMessage();
    return new InputException(
        name
            + " cannot be read ("
            + reason
            + "). It may be corrupt or truncated; download or export it again.",
        cause);
  }
}
