package org.cpgscore.spark;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.CrcComposer;
import org.apache.hadoop.util.DataChecksum;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.RemoteMatrix;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;

/** A matrix in a Hadoop file system: one file, or the files of a directory in name order. */
final class HadoopMatrix implements RemoteMatrix {
  /** Matches {@code file.rda:member}, but not the colon of a URI scheme or port. */
  private static final Pattern PATH_AND_MEMBER = Pattern.compile("(.+\\.\\w+):(?!\\d*/)(.+)");

  private static final long CHECKSUM_CHUNK_BYTES = 1L << 27;

  private final String name;
  private final List<FileRange> files;
  private final String memberSuffix;
  private final SparkClusterExecutor cluster;
  private final ScratchDirectories scratchDirectories;
  private List<MethylationMatrix> matrices = List.of();

  private HadoopMatrix(
      String name,
      List<FileRange> files,
      String memberSuffix,
      SparkClusterExecutor cluster,
      ScratchDirectories scratchDirectories) {
    this.name = name;
    this.files = files;
    this.memberSuffix = memberSuffix;
    this.cluster = cluster;
    this.scratchDirectories = scratchDirectories;
  }

  /**
   * Returns the source at {@code location}: a Hadoop path, optionally followed by {@code :member}.
   */
  static InputSource resolveSource(
      String location, SparkClusterExecutor cluster, ScratchDirectories scratchDirectories) {
    Matcher matcher = PATH_AND_MEMBER.matcher(location);
    Optional<String> member = matcher.matches() ? Optional.of(matcher.group(2)) : Optional.empty();
    Path path = new Path(member.isPresent() ? matcher.group(1) : location);
    FileStatus[] statuses =
        cluster
            .getStorage()
            .withFileSystem(
                path,
                fileSystem ->
                    fileSystem.exists(path) ? fileSystem.listStatus(path) : new FileStatus[0]);
    List<FileRange> files =
        Arrays.stream(statuses)
            .filter(status -> !status.getPath().getName().matches("[._].*"))
            .sorted()
            .map(status -> toFileRange(status, location))
            .toList();
    if (files.isEmpty()) {
      throw InputException.of("%s: no such file, or the directory is empty.", location);
    }
    String memberSuffix = member.map(memberName -> ":" + memberName).orElse("");
    return new InputSource(
        java.nio.file.Path.of(path.toUri().getPath()),
        member,
        Optional.of(
            new HadoopMatrix(
                path.getName() + memberSuffix, files, memberSuffix, cluster, scratchDirectories)));
  }

  private static FileRange toFileRange(FileStatus status, String location) {
    if (status.isDirectory()) {
      throw InputException.of(
          "%s contains the subdirectory %s. Specify the directories that contain the files,"
              + " separated by commas.",
          location, status.getPath().getName());
    }
    return new FileRange(status.getPath(), 0, status.getLen());
  }

  /**
   * Returns the files as .cpgm parts. Other formats are converted in a directory from {@code
   * directoryFactory}.
   */
  List<MatrixPart> convertToParts(Supplier<Path> directoryFactory, ExecutionContext context) {
    return new PartConverter(cluster, directoryFactory, memberSuffix, context).convertFiles(files);
  }

  @Override
  public synchronized List<MethylationMatrix> openMatrices(ExecutionContext context) {
    if (matrices.isEmpty()) {
      matrices =
          PartRowSource.createMatrices(
              name,
              convertToParts(scratchDirectories::createDirectory, context),
              cluster.getStorage());
    }
    return matrices;
  }

  @Override
  public long getByteCount() {
    return files.stream().mapToLong(FileRange::getLength).sum();
  }

  @Override
  public void streamContent(Consumer<ByteBuffer> consumer) {
    files.forEach(file -> file.streamBytes(cluster.getStorage(), consumer::accept));
  }

  @Override
  public int computeCrc32c() {
    HadoopStorage storage = cluster.getStorage();
    CrcComposer composer =
        CrcComposer.newCrcComposer(DataChecksum.Type.CRC32C, CHECKSUM_CHUNK_BYTES);
    cluster.runPass(
        files.stream().flatMap(file -> file.partition(CHECKSUM_CHUNK_BYTES).stream()).toList(),
        () ->
            range -> {
              CRC32C crc = new CRC32C();
              range.streamBytes(storage, crc::update);
              return (int) crc.getValue();
            },
        (FileRange range, Integer crc) -> composer.update(crc, range.getLength()));
    return ByteBuffer.wrap(composer.digest()).getInt();
  }
}
