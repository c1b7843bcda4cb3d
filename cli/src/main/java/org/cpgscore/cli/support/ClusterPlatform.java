package org.cpgscore.cli.support;

import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ClusterExecutor;
import org.cpgscore.runtime.ExecutionContext;

/** The services that the commands require to run on a cluster. */
public interface ClusterPlatform {
  ClusterExecutor getClusterExecutor();

  /** Returns the matrix at {@code name} in the cluster's storage. */
  InputSource resolveMatrix(String name);

  /** Writes {@code matrix} as .cpgm parts in {@code directory}, and returns the number of parts. */
  int writeParts(InputSource matrix, String directory, boolean force, ExecutionContext context);
}
