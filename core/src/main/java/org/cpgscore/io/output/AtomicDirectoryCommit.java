package org.cpgscore.io.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * Moves the files of a {@link StagingDirectory} into its parent directory. This takes several file
 * system operations, so a plan is written first, from which any later job can resume the commit.
 * All old files are deleted before the first new file is moved, so the two sets are never visible
 * together.
 *
 * @param root the staging directory
 */
record AtomicDirectoryCommit(Path root) {
  private static final String PLAN_FILE = "plan";
  private static final String HIDDEN_PREFIX = ".cpgscore-replacing-";

  /** Returns the directory that contains the new files until they are committed. */
  Path getContentDirectory() {
    return root.resolve("content");
  }

  /** Returns whether the commit has started and has not completed. */
  boolean isInProgress() {
    return Files.exists(root.resolve(PLAN_FILE));
  }

  /**
   * Moves the new files into the target directory.
   *
   * @param staleFiles files to delete that no new file replaces, relative to the target directory
   * @param mayHideTarget whether the target directory contains only results, and therefore may be
   *     renamed for the duration of the commit
   */
  void commitFiles(List<Path> staleFiles, boolean mayHideTarget) throws IOException {
    Path draftPlan =
        Files.write(root.resolve("draft"), staleFiles.stream().map(Path::toString).toList());
    Path target = getTargetDirectory().toRealPath();
    Path hiddenTarget = toHiddenPath(target);
    // Renaming fails for a mount point, and without write permission on the parent directory.
    boolean isHidden = mayHideTarget && target.toFile().renameTo(hiddenTarget.toFile());
    Path currentRoot = isHidden ? hiddenTarget.resolve(root.getFileName()) : root;
    try {
      Files.move(
          currentRoot.resolve(draftPlan.getFileName()),
          currentRoot.resolve(PLAN_FILE),
          StandardCopyOption.ATOMIC_MOVE);
      new AtomicDirectoryCommit(currentRoot).executePlan();
    } finally {
      if (isHidden) {
        Files.move(hiddenTarget, target, StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  /**
   * Completes the commit of a killed job, if one is in progress.
   *
   * @throws IOException if the staging directory belongs to another user
   */
  void resumeCommit() throws IOException {
    if (isInProgress()) {
      Path currentUserFile = Files.createTempFile(root, "owner", "");
      if (!Files.getOwner(currentUserFile)
          .equals(Files.getOwner(root, LinkOption.NOFOLLOW_LINKS))) {
        throw new IOException("the staging directory belongs to another user");
      }
      executePlan();
    }
  }

  /**
   * Renames {@code .cpgscore-replacing-NAME} back to {@code outputDirectory} after an interrupted
   * commit.
   */
  static void restoreHiddenDirectory(Path outputDirectory) throws IOException {
    Path target =
        Files.isSymbolicLink(outputDirectory)
            ? outputDirectory.resolveSibling(Files.readSymbolicLink(outputDirectory))
            : outputDirectory;
    Path hiddenTarget = toHiddenPath(target);
    if (Files.isDirectory(hiddenTarget)
        && !Files.exists(target)
        && StagingDirectory.recoverAbandonedDirectories(hiddenTarget)) {
      Files.move(hiddenTarget, target, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void executePlan() throws IOException {
    Path target = getTargetDirectory();
    List<Path> newFiles = listFilesRecursively(getContentDirectory());
    for (String staleFile : Files.readAllLines(root.resolve(PLAN_FILE))) {
      Files.deleteIfExists(target.resolve(staleFile));
    }
    // A single file is replaced by one atomic move, and so is never absent.
    if (newFiles.size() > 1) {
      for (Path file : newFiles) {
        Files.deleteIfExists(target.resolve(file));
      }
    }
    for (Path file : newFiles) {
      Path destination = target.resolve(file);
      Files.createDirectories(destination.resolve("..").normalize());
      Files.move(getContentDirectory().resolve(file), destination, StandardCopyOption.ATOMIC_MOVE);
    }
    Files.delete(root.resolve(PLAN_FILE));
  }

  private Path getTargetDirectory() {
    return root.resolve("..").normalize();
  }

  private static Path toHiddenPath(Path directory) {
    return directory.resolveSibling(HIDDEN_PREFIX + directory.getFileName());
  }

  /** Returns the sorted paths of all regular files under {@code directory}, relative to it. */
  static List<Path> listFilesRecursively(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).map(directory::relativize).sorted().toList();
    }
  }
}
