package org.cpgscore.spark;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.serializer.JavaSerializer;
import org.cpgscore.runtime.ClusterExecutor;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.ParameterStyle;
import org.cpgscore.runtime.PassKernel;
import org.jspecify.annotations.Nullable;

/**
 * Runs passes on Spark executors. The chunks and the merge order are those of a local pass, so the
 * results are identical. Tasks are stateless and read their rows directly, so Spark can retry them.
 */
final class SparkClusterExecutor implements ClusterExecutor {
  private static final int TASKS_PER_CORE = 2;

  /** A long pass runs as several jobs, to limit the chunks and results in the driver's memory. */
  private static final int MAX_JOBS_PER_PASS = 8;

  private static final int MIN_CHUNKS_PER_JOB = 32;

  /**
   * The results of a task, or the message of its {@link InputException}, which is returned because
   * Spark would retry a task that throws.
   */
  private record TaskResult<R>(List<R> results, @Nullable String inputError)
      implements Serializable {}

  private final SparkConf configuration;
  private final HadoopStorage storage;
  private @Nullable JavaSparkContext sparkContext;

  SparkClusterExecutor(SparkConf userConfiguration) {
    configuration =
        userConfiguration
            .setAppName("cpgscore")
            .setIfMissing("spark.log.level", "WARN")
            .setIfMissing("spark.ui.showConsoleProgress", "false")
            .setIfMissing("spark.driver.maxResultSize", "0")
            .set("spark.serializer", JavaSerializer.class.getName());
    storage = new HadoopStorage(SparkHadoopUtil.get().newConfiguration(configuration));
  }

  SparkConf getConfiguration() {
    return configuration;
  }

  HadoopStorage getStorage() {
    return storage;
  }

  /** Returns the number of tasks that saturates the executors. */
  int getTaskCount() {
    return TASKS_PER_CORE * getSparkContext().defaultParallelism();
  }

  /** Starts the context lazily, so that help and usage errors do not require a cluster. */
  private synchronized JavaSparkContext getSparkContext() {
    if (sparkContext == null) {
      sparkContext = new JavaSparkContext(configuration);
    }
    return sparkContext;
  }

  @Override
  public <I, R> void runPass(List<I> chunks, PassKernel<I, R> kernel, BiConsumer<I, R> merger) {
    Broadcast<PassKernel<I, R>> broadcastKernel = getSparkContext().broadcast(kernel);
    int chunksPerJob =
        Math.max(
            Math.max(MIN_CHUNKS_PER_JOB, getTaskCount()),
            Math.ceilDiv(chunks.size(), MAX_JOBS_PER_PASS));
    for (IndexRange range : IndexRange.partition(chunks.size(), chunksPerJob)) {
      List<I> jobChunks = new ArrayList<>(chunks.subList(range.from(), range.to()));
      Iterator<I> chunkIterator = jobChunks.iterator();
      for (TaskResult<R> taskResult : runJob(jobChunks, broadcastKernel)) {
        if (taskResult.inputError != null) {
          throw new InputException(taskResult.inputError);
        }
        taskResult.results.forEach(result -> merger.accept(chunkIterator.next(), result));
      }
    }
    broadcastKernel.destroy();
  }

  private <I, R> List<TaskResult<R>> runJob(List<I> chunks, Broadcast<PassKernel<I, R>> kernel) {
    try {
      return getSparkContext()
          .parallelize(chunks, Math.min(chunks.size(), getTaskCount()))
          .mapPartitions(partition -> List.of(runTask(partition, kernel.value())).iterator())
          .collect();
    } catch (Exception e) {
      // Scala throws this checked exception without declaring it.
      if (e instanceof SparkException) {
        String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        throw new UncheckedIOException("The Spark job failed. " + reason, new IOException(e));
      }
      throw e;
    }
  }

  /** Runs on an executor, whose threads do not inherit the driver's {@link ParameterStyle}. */
  private static <I, R> TaskResult<R> runTask(Iterator<I> chunks, PassKernel<I, R> kernel) {
    return ParameterStyle.COMMAND_LINE.callInScope(() -> processChunks(chunks, kernel));
  }

  private static <I, R> TaskResult<R> processChunks(Iterator<I> chunks, PassKernel<I, R> kernel) {
    List<R> results = new ArrayList<>();
    try {
      Function<I, R> worker = kernel.createWorker();
      chunks.forEachRemaining(chunk -> results.add(worker.apply(chunk)));
      return new TaskResult<>(results, null);
    } catch (InputException e) {
      return new TaskResult<>(List.of(), e.getMessage());
    }
  }
}
