package org.cpgscore.io.dataset;

import java.util.List;
import java.util.function.Predicate;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.io.matrix.MatrixJoiner;
import org.cpgscore.io.matrix.ProbeReplicates;
import org.cpgscore.io.matrix.SampleColumnValidator;
import org.cpgscore.io.matrix.SignalColumns;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RunLog;

/**
 * Reads a methylation matrix of any format and orientation. The matrix is valid until its {@link
 * ExecutionContext} is closed.
 */
public final class MatrixReader {
  private MatrixReader() {}

  /** Reads all probes of {@code source}. */
  public static MethylationMatrix readMatrix(InputSource source, ExecutionContext context) {
    return readMatrix(List.of(source), _ -> true, context);
  }

  /**
   * Reads and joins the probes whose base ID {@code isRequested} accepts, in one pass over each of
   * {@code sources}. The result also contains the leading probes of each file, so it is never
   * empty; other rows are neither parsed nor stored.
   *
   * <p>The row of a base ID is the mean of its replicates. If {@code isRequested} accepts both the
   * base ID and the full ID of a replicate, such as {@code cg00000029_TC21}, the result also has
   * that replicate's own row under the full ID. A match-all predicate, which is recognised by
   * accepting the empty string, yields base IDs only.
   */
  public static MethylationMatrix readMatrix(
      List<InputSource> sources, Predicate<String> isRequested, ExecutionContext context) {
    RunLog log = context.log();
    List<MethylationMatrix> unmergedMatrices =
        sources.stream()
            .flatMap(source -> readUnmergedMatrices(source, isRequested, context).stream())
            .map(matrix ->
                SignalColumns.reduceToSamples(matrix, log)
                    .withProtectedColumns(matrix.protectedColumns()))
            .toList();
    List<String> replicateIds =
        isRequested.test("")
            ? List.of()
            : unmergedMatrices.stream()
                .flatMap(matrix -> matrix.probeIds().stream())
                .filter(id -> !id.equals(ProbeIds.toBaseId(id)) && isRequested.test(id))
                .distinct()
                .toList();
    MethylationMatrix joined =
        MatrixJoiner.joinMatrices(
            unmergedMatrices.stream()
                .map(matrix -> ProbeReplicates.mergeReplicates(matrix, replicateIds, log))
                .toList(),
            log);
    SampleColumnValidator.validateColumns(joined);
    return joined.withProtectedColumns(
        unmergedMatrices.stream().flatMap(matrix -> matrix.protectedColumns().stream()).toList());
  }

  /** Reads {@code source} with its original IDs, without merging replicates or intensity pairs. */
  public static MethylationMatrix readUnmergedMatrix(InputSource source, ExecutionContext context) {
    return FormatRegistry.readMatrix(source, _ -> true, context);
  }

  /** Returns one matrix for a local file, and one or more for a source on a cluster. */
  private static List<MethylationMatrix> readUnmergedMatrices(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    if (source.remote().isEmpty()) {
      return List.of(FormatRegistry.readMatrix(source, isRequested, context));
    }
    return source.remote().get().openMatrices(context).stream()
        .map(matrix ->
            matrix.selectProbes(MatrixBuilder.selectRetainedRows(matrix.probeIds(), isRequested)))
        .toList();
  }
}
