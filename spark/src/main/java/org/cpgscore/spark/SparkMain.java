package org.cpgscore.spark;

import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.cpgscore.cli.Main;
import org.cpgscore.cli.support.ClusterPlatform;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ClusterExecutor;
import org.cpgscore.runtime.ExecutionContext;

/** The entry point for {@code spark-submit}. */
public final class SparkMain implements ClusterPlatform {
  private final SparkClusterExecutor cluster;
  private final ScratchDirectories scratchDirectories;

  SparkMain(SparkConf configuration) {
    cluster = new SparkClusterExecutor(configuration);
    scratchDirectories = new ScratchDirectories(cluster);
  }

  /** Runs a command, with the same arguments as on a single machine, and exits. */
  public static void main(String[] args) {
    Main.exit(Optional.of(new SparkMain(new SparkConf())), args);
  }

  @Override
  public ClusterExecutor getClusterExecutor() {
    return cluster;
  }

  @Override
  public InputSource resolveMatrix(String location) {
    return HadoopMatrix.resolveSource(location, cluster, scratchDirectories);
  }

  @Override
  public int writeParts(
      InputSource source, String directory, boolean force, ExecutionContext context) {
    HadoopMatrix matrix = (HadoopMatrix) source.remote().orElseThrow();
    Path path = new Path(directory);
    return cluster
        .getStorage()
        .withFileSystem(
            path,
            fileSystem ->
                new PartDirectoryWriter(fileSystem.makeQualified(path), fileSystem, force)
                    .writeParts(matrix, scratchDirectories, context));
  }
}
