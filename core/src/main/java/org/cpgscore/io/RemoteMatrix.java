package org.cpgscore.io;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.runtime.ExecutionContext;

/** The files of a matrix in cluster storage, which need not be in the local file system. */
public interface RemoteMatrix {
  /** Opens the matrix, or its tiles, under the IDs in the files. Their rows are serialisable. */
  List<MethylationMatrix> openMatrices(ExecutionContext context);

  /** Returns the total size of the files in bytes. */
  long getByteCount();

  /** Passes the bytes of all files to {@code sink}, in order. */
  void streamContent(Consumer<ByteBuffer> sink);

  /** Returns the CRC-32C of the bytes of all files, computed on the cluster. */
  int computeCrc32c();
}
