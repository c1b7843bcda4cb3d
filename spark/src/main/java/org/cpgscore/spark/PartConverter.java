package org.cpgscore.spark;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.format.binary.CpgmIndex;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;

/**
 * Converts matrix files to .cpgm parts on the executors. Uncompressed text with one row per probe
 * is split at line boundaries; any other file is converted by a single task.
 *
 * @param directoryFactory creates the output directory; called at most once, and only if conversion
 *     is needed
 * @param memberSuffix {@code :NAME} to select a sheet or an R object, or empty
 */
record PartConverter(
    SparkClusterExecutor cluster,
    Supplier<Path> directoryFactory,
    String memberSuffix,
    ExecutionContext context) {
  private static final Pattern TEXT_FILE_NAME = Pattern.compile("(?i).*\\.(csv|tsv|txt)");
  private static final long MIN_SPLIT_BYTES = 1L << 18;
  private static final long MAX_SPLIT_BYTES = 1L << 28;
  private static final int PREFIX_BYTES = 4096;

  /** Returns {@code files} as parts, converting them unless all are already .cpgm. */
  List<MatrixPart> convertFiles(List<FileRange> files) {
    HadoopStorage storage = cluster.getStorage();
    if (!context
        .executor()
        .map(files.size(), i -> CpgmIndex.isCpgm(readPrefix(files.get(i))))
        .contains(false)) {
      return context
          .executor()
          .map(files.size(), i -> MatrixPart.open(files.get(i).file(), storage));
    }
    Path directory = directoryFactory.get();
    List<List<FileRange>> splits = files.size() == 1 ? splitTextFile(files.getFirst()) : List.of();
    if (splits.size() > 1) {
      Path splitDirectory = new Path(directory, "split");
      List<MatrixPart> parts = tryConvertSplits(splits, splitDirectory);
      if (!parts.isEmpty() && MatrixPart.haveSameSamples(parts)) {
        return parts;
      }
      storage.withFileSystem(splitDirectory, fileSystem -> fileSystem.delete(splitDirectory, true));
    }
    return convertSplits(files.stream().map(List::of).toList(), new Path(directory, "whole"));
  }

  /**
   * Returns no parts if a split is invalid. Only parsing the whole file can distinguish a preamble
   * from an error and report the correct line number.
   */
  private List<MatrixPart> tryConvertSplits(List<List<FileRange>> splits, Path directory) {
    try {
      return convertSplits(splits, directory);
    } catch (InputException _) {
      return List.of();
    }
  }

  private byte[] readPrefix(FileRange file) {
    return cluster
        .getStorage()
        .readBytes(file.file(), 0, (int) Math.min(PREFIX_BYTES, file.getLength()));
  }

  /**
   * Returns splits that each consist of the header and a range of whole lines, or no splits if
   * {@code file} is not splittable.
   */
  private List<List<FileRange>> splitTextFile(FileRange file) {
    List<List<FileRange>> splits = new ArrayList<>();
    String firstLine =
        new String(readPrefix(file), StandardCharsets.ISO_8859_1).lines().findFirst().orElse("");
    if (TEXT_FILE_NAME.matcher(file.file().getName()).matches()
        && Pattern.compile("[^\\w.]+").splitAsStream(firstLine).noneMatch(ProbeIds::isProbeId)) {
      FileRange header = new FileRange(file.file(), 0, file.findLineEnd(0, cluster.getStorage()));
      long splitBytes =
          Math.clamp(file.getLength() / cluster.getTaskCount(), MIN_SPLIT_BYTES, MAX_SPLIT_BYTES);
      for (long from = header.to(); from < file.to(); from = splits.getLast().getLast().to()) {
        // The last split absorbs the remainder, so that it is never just a blank line.
        long to =
            file.to() - from < 1.5 * splitBytes
                ? file.to()
                : file.findLineEnd(from + splitBytes, cluster.getStorage());
        splits.add(List.of(header, new FileRange(file.file(), from, to)));
      }
    }
    return splits;
  }

  private List<MatrixPart> convertSplits(List<List<FileRange>> splits, Path directory) {
    HadoopStorage storage = cluster.getStorage();
    List<ConversionTask> tasks =
        IntStream.range(0, splits.size())
            .mapToObj(i ->
                new ConversionTask(
                    splits.get(i),
                    memberSuffix,
                    new Path(directory, Messages.format("part-%05d.cpgm", i))))
            .toList();
    RunLog log = context.log();
    try (RunLog.Step step = log.startStep("Converting to .cpgm parts", tasks.size())) {
      cluster.runPass(
          tasks,
          () -> task -> task.convertPart(storage),
          (ConversionTask _, List<RunLog.Entry> entries) -> {
            entries.forEach(log::addEntry);
            step.advance(1);
          });
    }
    return context
        .executor()
        .map(tasks.size(), i -> MatrixPart.open(tasks.get(i).outputPath(), storage));
  }
}
