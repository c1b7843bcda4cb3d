package org.cpgscore.io.output;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IORunnable;

/**
 * A hidden, locked directory in which a job writes its output before committing it. It is deleted
 * when the job ends or is interrupted. If the process is killed, the next job that writes to the
 * same parent directory acquires the lock, resumes any {@link AtomicDirectoryCommit} in progress,
 * and deletes it.
 */
final class StagingDirectory implements AutoCloseable {
  static final String NAME_PREFIX = ".cpgscore-partial-";
  private static final String LOCK_FILE = "lock";

  /** An upper bound on the time between creating the directory and locking it. */
  private static final Duration LOCK_TIMEOUT = Duration.ofMinutes(1);

  /**
   * The names of this process's staging directories. Their locks are never tested, because closing
   * any channel to a file releases the process's lock on it.
   */
  private static final Set<Path> ACTIVE_NAMES = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lockChannel;
  private final Thread shutdownHook = new Thread(this::discardContent);
  private boolean discarded;

  StagingDirectory(Path parent) throws IOException {
    root = Files.createTempDirectory(parent, NAME_PREFIX);
    ACTIVE_NAMES.add(root.getFileName());
    try {
      lockChannel =
          FileChannel.open(
              root.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      tryLock(lockChannel);
      // An empty lock file means that its job has not yet acquired the lock.
      lockChannel.write(ByteBuffer.allocate(1));
      Files.createDirectory(getContentDirectory());
    } catch (IOException e) {
      discardContent();
      throw e;
    }
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  /** Returns the directory to which the job writes. */
  Path getContentDirectory() {
    return getCommit().getContentDirectory();
  }

  AtomicDirectoryCommit getCommit() {
    return new AtomicDirectoryCommit(root);
  }

  /** Runs {@code action}, which moves the output. The shutdown hook blocks until it completes. */
  synchronized void runCommit(IORunnable action) throws IOException {
    if (discarded) {
      throw new InterruptedIOException("the job was interrupted");
    }
    action.run();
  }

  /**
   * Resumes the commits of killed jobs in {@code parent} and deletes their staging directories.
   *
   * @return false if a staging directory remains, as that of a running job does
   */
  static boolean recoverAbandonedDirectories(Path parent) throws IOException {
    List<Path> roots = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, NAME_PREFIX + "*")) {
      entries.forEach(roots::add);
    }
    boolean allRecovered = true;
    for (Path root : roots) {
      allRecovered &= !ACTIVE_NAMES.contains(root.getFileName()) && recoverIfAbandoned(root);
    }
    return allRecovered;
  }

  private static boolean recoverIfAbandoned(Path root) {
    try {
      if (root.resolve(LOCK_FILE).toFile().length() == 0) {
        return Files.getLastModifiedTime(root)
                .toInstant()
                .plus(LOCK_TIMEOUT)
                .isBefore(Instant.now())
            && FileUtils.deleteQuietly(root.toFile());
      }
      try (FileChannel channel =
          FileChannel.open(root.resolve(LOCK_FILE), StandardOpenOption.WRITE)) {
        if (!tryLock(channel)) {
          return false;
        }
        new AtomicDirectoryCommit(root).resumeCommit();
      }
      return FileUtils.deleteQuietly(root.toFile());
    } catch (IOException e) {
      // The directory belongs to another user, or a concurrent job has deleted it.
      return false;
    }
  }

  /** Returns whether the lock was acquired; always false on cluster file systems without locks. */
  private static boolean tryLock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  private synchronized void discardContent() {
    discarded = true;
    // An incomplete commit has the only copy of the results; the next job resumes it.
    if (!getCommit().isInProgress()) {
      FileUtils.deleteQuietly(root.toFile());
    }
  }

  @Override
  public synchronized void close() throws IOException {
    boolean isShuttingDown = discarded;
    lockChannel.close();
    discardContent();
    ACTIVE_NAMES.remove(root.getFileName());
    if (!isShuttingDown) {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }
  }
}
