package org.cpgscore.io.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/**
 * The output file or directory of a job. The factories validate the path before the computation
 * starts, and the output is committed atomically. With {@code force}, a directory target replaces
 * only what the same command wrote there, and a file target anything but the content of such a
 * directory. An input is never replaced, and a replaced file keeps its permissions.
 */
public final class OutputTarget {
  private static final Pattern FILE_NAME = Pattern.compile("(?is).+\\.(csv|gz|zip|xlsx|rds)");

  private final Path path;
  private final String command;
  private final boolean force;
  private final List<Path> inputs;
  private Predicate<String> isCompanion = _ -> false;

  private OutputTarget(Path path, String command, boolean force, Collection<InputSource> inputs) {
    this.path = path.toAbsolutePath().normalize();
    this.command = command;
    this.force = force;
    this.inputs = inputs.stream().map(InputSource::path).toList();
  }

  /**
   * Returns a directory target, after recovering the output of killed jobs at {@code path}.
   *
   * @param command the name of the command, whose earlier results alone may be replaced
   * @param force whether {@code path} may be a non-empty directory
   * @param inputs files that must not be replaced
   */
  public static OutputTarget forDirectory(
      Path path, String command, boolean force, Collection<InputSource> inputs) {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw InputException.of("%s is a file. Set %s to a directory.", path, Parameter.OUT);
    }
    if (!Files.exists(path) && FILE_NAME.matcher(String.valueOf(path.getFileName())).matches()) {
      throw InputException.of(
          "%s is named like a file, but this command writes a directory of files. Set %s to a name"
              + " without that extension.",
          path, Parameter.OUT);
    }
    OutputTarget target = new OutputTarget(path, command, force, inputs);
    target.recoverInterruptedCommits();
    target.requireWritable();
    boolean hasResults = !target.listPreviousFiles().isEmpty();
    if (!force && containsEntry(path, _ -> true)) {
      throw InputException.of(
          "%s is not empty. Set %s to another directory, or add %s to %s.",
          path,
          Parameter.OUT,
          Parameter.FORCE,
          hasResults ? "replace earlier results" : "write beside its files, which are kept");
    }
    return target;
  }

  /** Returns a directory target for a writer that is not a named command. */
  public static OutputTarget forDirectory(
      Path path, boolean force, Collection<InputSource> inputs) {
    return forDirectory(path, "", force, inputs);
  }

  /**
   * Returns a file target, after recovering the output of killed jobs in the parent directory of
   * {@code path}. The job may also write companion files; see {@link #resolveSibling}.
   *
   * @param force whether existing files may be replaced
   * @param inputs files that must not be replaced
   */
  public static OutputTarget forFile(Path path, boolean force, Collection<InputSource> inputs) {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw InputException.of(
          "%s is a directory or a device. Set %s to a file.", path, Parameter.OUT);
    }
    OutputTarget target = new OutputTarget(path, "", force, inputs);
    target.recoverInterruptedCommits();
    target.requireWritable();
    target.requireReplaceableByFileJob(target.path);
    return target;
  }

  /**
   * Declares the companion files that only some runs write, so that those of an earlier run are
   * deleted when its main file is replaced.
   *
   * @param suffixPattern a regular expression for the name after the stem, such as {@code
   *     manhattan\.svg}
   */
  public OutputTarget withCompanions(String suffixPattern) {
    isCompanion =
        Pattern.compile(Pattern.quote(getStem(path)) + "\\.(" + suffixPattern + ")")
            .asMatchPredicate();
    return this;
  }

  /** Returns the absolute, normalised output path. */
  public Path getPath() {
    return path;
  }

  /**
   * Returns the path of a companion of {@code file}: {@code scores.coverage.tsv} for {@code
   * scores.tsv}, the {@code kind} "coverage" and the {@code extension} "tsv".
   */
  public static Path resolveSibling(Path file, String kind, String extension) {
    return file.resolveSibling(getStem(file) + "." + kind + "." + extension);
  }

  private static String getStem(Path file) {
    return file.getFileName().toString().replaceFirst("(?<=.)\\.\\w{1,4}(\\.gz)?$", "");
  }

  /** Creates and returns the subdirectory {@code name} of a directory that is being written. */
  public static Path createSubdirectory(Path directory, String name) {
    try {
      return Files.createDirectories(directory.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Calls {@code writer} on an empty staging directory, commits it, and returns the result. */
  public <T> T writeDirectory(Function<Path, T> writer) {
    boolean targetExists = Files.isDirectory(path);
    return callWithStagingDirectory(
        findExistingAncestor(path),
        staging -> {
          Path directory = staging.getContentDirectory();
          T result = writer.apply(directory);
          List<Path> newFiles = AtomicDirectoryCommit.listFilesRecursively(directory);
          new OutputManifest(command, newFiles).writeManifest(directory);
          if (targetExists) {
            List<Path> previousFiles = listPreviousFiles();
            requireOwned(newFiles, Set.copyOf(previousFiles));
            replaceFiles(staging, path, previousFiles, containsOnly(previousFiles));
          } else {
            staging.runCommit(() -> {
              Files.createDirectories(getParent(path));
              Files.move(directory, path, StandardCopyOption.ATOMIC_MOVE);
            });
          }
          return result;
        });
  }

  /**
   * Calls {@code writer} on a staging path, then commits that file and any {@linkplain
   * #resolveSibling companions}.
   */
  public void writeFile(Consumer<Path> writer) {
    Path baseDirectory = findExistingAncestor(getParent(path));
    callWithStagingDirectory(
        baseDirectory,
        staging -> {
          Path file = staging.getContentDirectory().resolve(baseDirectory.relativize(path));
          Files.createDirectories(getParent(file));
          writer.accept(file);
          AtomicDirectoryCommit.listFilesRecursively(staging.getContentDirectory())
              .forEach(newFile -> requireReplaceableByFileJob(baseDirectory.resolve(newFile)));
          replaceFiles(staging, baseDirectory, listPreviousCompanions(), false);
          return file;
        });
  }

  private <T> T callWithStagingDirectory(
      Path baseDirectory, IOFunction<StagingDirectory, T> action) {
    try (StagingDirectory staging = new StagingDirectory(baseDirectory)) {
      return action.apply(staging);
    } catch (IOException e) {
      throw createWriteError(e);
    } catch (UncheckedIOException e) {
      IOException cause = Objects.requireNonNull(e.getCause());
      boolean hasCustomMessage = !cause.toString().equals(e.getMessage());
      throw hasCustomMessage ? e : createWriteError(cause);
    }
  }

  private UncheckedIOException createWriteError(IOException cause) {
    String reason =
        cause instanceof FileSystemException e && e.getReason() != null
            ? e.getReason()
            : cause.getMessage();
    return new UncheckedIOException(
        Messages.format(
            "Cannot write %s: %s. Free disk space there, or set %s to another path.",
            path, reason, Parameter.OUT),
        cause);
  }

  /**
   * Completes the commits of jobs that were killed at this path, and deletes their staging files.
   */
  private void recoverInterruptedCommits() {
    try {
      AtomicDirectoryCommit.restoreHiddenDirectory(path);
      for (Path directory : List.of(path, findExistingAncestor(getParent(path)))) {
        if (Files.isDirectory(directory) && Files.isReadable(directory)) {
          StagingDirectory.recoverAbandonedDirectories(directory);
        }
      }
    } catch (IOException e) {
      throw createWriteError(e);
    }
  }

  private void requireWritable() {
    Path ancestor = findExistingAncestor(path);
    if (!ancestor.equals(path) && !Files.isDirectory(ancestor)) {
      throw InputException.of(
          "Cannot create %s, because %s is a file. Set %s to another path.",
          path, ancestor, Parameter.OUT);
    }
    Path directory = Files.isDirectory(ancestor) ? ancestor : getParent(ancestor);
    if (!Files.isWritable(directory)) {
      throw InputException.of(
          "No permission to write in %s. Set %s to another path.", directory, Parameter.OUT);
    }
  }

  /**
   * Deletes {@code previousFiles} and commits the staged files. Changes nothing unless every staged
   * file may be written.
   */
  private void replaceFiles(
      StagingDirectory staging, Path baseDirectory, List<Path> previousFiles, boolean mayHideTarget)
      throws IOException {
    List<Path> newFiles = AtomicDirectoryCommit.listFilesRecursively(staging.getContentDirectory());
    for (Path file : newFiles) {
      requireReplaceable(baseDirectory.resolve(file));
      copyPermissions(baseDirectory.resolve(file), staging.getContentDirectory().resolve(file));
    }
    List<Path> staleFiles =
        previousFiles.stream()
            .filter(file -> !isInput(baseDirectory.resolve(file)) && !newFiles.contains(file))
            .toList();
    staging.runCommit(() -> staging.getCommit().commitFiles(staleFiles, mayHideTarget));
  }

  /**
   * Returns whether every entry of the target directory is one of {@code files} or an ancestor of
   * one.
   */
  private boolean containsOnly(List<Path> files) {
    List<String> topLevelNames = files.stream().map(file -> file.getName(0).toString()).toList();
    return !containsEntry(
        path, name -> !name.equals(OutputManifest.FILE_NAME) && !topLevelNames.contains(name));
  }

  private List<Path> listPreviousCompanions() throws IOException {
    if (!force || !Files.exists(path)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(getParent(path))) {
      return files
          .filter(Files::isRegularFile)
          .map(Path::getFileName)
          .filter(name -> isCompanion.test(name.toString()))
          .toList();
    }
  }

  /** Returns the earlier results in the target directory, which must be those of this command. */
  private List<Path> listPreviousFiles() {
    OutputManifest manifest = OutputManifest.readManifest(path);
    if (!manifest.files().isEmpty() && !manifest.command().equals(command)) {
      throw InputException.of(
          "%s contains the results of %s, which this command does not replace. Set %s to another"
              + " directory.",
          path, manifest.describeCommand(), Parameter.OUT);
    }
    return manifest.files();
  }

  /** Rejects {@code newFiles} if one would replace a file that is not in {@code previousFiles}. */
  private void requireOwned(List<Path> newFiles, Set<Path> previousFiles) {
    for (Path name : newFiles) {
      Path file = path.resolve(name);
      if (!previousFiles.contains(name) && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        requireReplaceable(file);
        throw InputException.of(
            "%s exists, and this command did not write it. Move it, or set %s to another"
                + " directory.",
            file, Parameter.OUT);
      }
    }
  }

  /** Also rejects a file that belongs to the results in one of its ancestor directories. */
  private void requireReplaceableByFileJob(Path file) {
    if (Files.isRegularFile(file) && !isInput(file)) {
      for (Path directory = file.getParent();
          directory != null;
          directory = directory.getParent()) {
        OutputManifest manifest = OutputManifest.readManifest(directory);
        if (manifest.files().contains(directory.relativize(file))) {
          throw InputException.of(
              "%s is a result of %s, which this command does not replace. Set %s to another path.",
              file, manifest.describeCommand(), Parameter.OUT);
        }
      }
    }
    requireReplaceable(file);
  }

  /** Gives {@code stagedFile} the POSIX mode and group of {@code previousFile}, if that exists. */
  private static void copyPermissions(Path previousFile, Path stagedFile) throws IOException {
    PosixFileAttributeView view =
        Files.getFileAttributeView(stagedFile, PosixFileAttributeView.class);
    if (view == null || !Files.exists(previousFile)) {
      return;
    }
    PosixFileAttributes previous = Files.readAttributes(previousFile, PosixFileAttributes.class);
    Set<PosixFilePermission> permissions = new HashSet<>(previous.permissions());
    if (!previous.group().equals(view.readAttributes().group())) {
      try {
        view.setGroup(previous.group());
      } catch (FileSystemException _) {
        // The user is not in that group, and the user's own group must not gain access.
        permissions.removeAll(PosixFilePermissions.fromString("---rwx---"));
      }
    }
    if (!permissions.equals(view.readAttributes().permissions())) {
      view.setPermissions(permissions);
    }
  }

  private void requireReplaceable(Path file) {
    if (isInput(file)) {
      throw InputException.of(
          "%s is one of the inputs. Set %s to another path.", file, Parameter.OUT);
    }
    if (Files.isDirectory(file)) {
      throw InputException.of(
          "Cannot write the file %s, because it is a directory. Set %s to another path.",
          file, Parameter.OUT);
    }
    if (Files.exists(file) && !force) {
      throw InputException.of(
          "%s exists. Set %s to another path, or add %s to replace it.",
          file, Parameter.OUT, Parameter.FORCE);
    }
  }

  private boolean isInput(Path file) {
    try {
      for (Path input : inputs) {
        if (Files.exists(file) && Files.exists(input) && Files.isSameFile(input, file)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether {@code nameFilter} accepts an entry other than a staging directory. */
  private static boolean containsEntry(Path directory, Predicate<String> nameFilter) {
    String[] names =
        directory
            .toFile()
            .list((_, name) ->
                !name.startsWith(StagingDirectory.NAME_PREFIX) && nameFilter.test(name));
    return names != null && names.length > 0;
  }

  /** Returns {@code path} if it exists, or else its nearest ancestor that does. */
  private static Path findExistingAncestor(Path path) {
    return Files.exists(path) ? path : findExistingAncestor(getParent(path));
  }

  private static Path getParent(Path path) {
    return path.resolve("..").normalize();
  }
}
