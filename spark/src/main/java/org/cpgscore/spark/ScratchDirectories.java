package org.cpgscore.spark;

import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * Creates owner-only directories that all executors can access, and deletes them when the driver
 * exits. Hadoop has no file locks, so the driver periodically rewrites a heartbeat file in each,
 * and later jobs delete directories whose heartbeat has timed out.
 */
final class ScratchDirectories {
  private static final String PARENT_PROPERTY = "spark.cpgscore.scratch";
  private static final String DIRECTORY_PREFIX = ".cpgscore-scratch-";
  private static final String HEARTBEAT_FILE_NAME = "_alive";
  private static final long HEARTBEAT_INTERVAL_SECONDS = 20;
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofMinutes(10);

  private final SparkClusterExecutor cluster;
  private final ScheduledExecutorService scheduler =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());

  ScratchDirectories(SparkClusterExecutor cluster) {
    this.cluster = cluster;
  }

  /**
   * Creates a directory in {@code spark.cpgscore.scratch}, or in Hadoop's working directory if that
   * is unset.
   */
  Path createDirectory() {
    return createDirectory(new Path(cluster.getConfiguration().get(PARENT_PROPERTY, ".")));
  }

  /**
   * Creates a directory in {@code parent}. The caller may rename its children, but not the
   * directory itself.
   */
  Path createDirectory(Path parent) {
    HadoopStorage storage = cluster.getStorage();
    Path directory =
        storage.withFileSystem(parent, fileSystem -> initialiseDirectory(fileSystem, parent));
    Runnable cleanup =
        () -> {
          scheduler.shutdownNow();
          storage.withFileSystem(directory, fileSystem -> fileSystem.delete(directory, true));
        };
    // This priority runs after Spark's hook stops the tasks and before the file systems close.
    ShutdownHookManager.get().addShutdownHook(cleanup, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
    var _ =
        scheduler.scheduleWithFixedDelay(
            () ->
                storage.withFileSystem(
                    directory, fileSystem -> writeHeartbeat(fileSystem, directory)),
            HEARTBEAT_INTERVAL_SECONDS,
            HEARTBEAT_INTERVAL_SECONDS,
            TimeUnit.SECONDS);
    return directory;
  }

  /** Creates a directory with its first heartbeat, and deletes the same owner's stale siblings. */
  private static Path initialiseDirectory(FileSystem fileSystem, Path parent) throws IOException {
    Path directory =
        fileSystem.makeQualified(new Path(parent, DIRECTORY_PREFIX + UUID.randomUUID()));
    fileSystem.mkdirs(parent);
    FileSystem.mkdirs(fileSystem, directory, new FsPermission("700"));
    // Use the file system's clock and user name, which may differ from this machine's.
    FileStatus heartbeat = writeHeartbeat(fileSystem, directory);
    long staleBeforeMillis = heartbeat.getModificationTime() - HEARTBEAT_TIMEOUT.toMillis();
    for (FileStatus sibling :
        fileSystem.listStatus(parent, path -> path.getName().startsWith(DIRECTORY_PREFIX))) {
      if (sibling.getOwner().equals(heartbeat.getOwner())
          && readHeartbeatMillis(fileSystem, sibling) < staleBeforeMillis) {
        fileSystem.delete(sibling.getPath(), true);
      }
    }
    return directory;
  }

  private static long readHeartbeatMillis(FileSystem fileSystem, FileStatus directory)
      throws IOException {
    Path heartbeatFile = new Path(directory.getPath(), HEARTBEAT_FILE_NAME);
    return (fileSystem.exists(heartbeatFile) ? fileSystem.getFileStatus(heartbeatFile) : directory)
        .getModificationTime();
  }

  private static FileStatus writeHeartbeat(FileSystem fileSystem, Path directory)
      throws IOException {
    Path heartbeatFile = new Path(directory, HEARTBEAT_FILE_NAME);
    try (var output = fileSystem.create(heartbeatFile, true)) {
      output.write(0);
    }
    return fileSystem.getFileStatus(heartbeatFile);
  }
}
