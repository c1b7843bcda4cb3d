package org.cpgscore.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs parallel loops. Chunk boundaries do not depend on the thread count, so neither do results. A
 * nested loop runs on the calling thread.
 */
public final class ParallelExecutor implements AutoCloseable {
  private static final ScopedValue<Boolean> IN_PARALLEL_LOOP = ScopedValue.newInstance();

  /** Processes the indices from {@code from} (inclusive) to {@code to} (exclusive). */
  @FunctionalInterface
  public interface RangeTask {
    void run(int from, int to);
  }

  private final int threadCount;
  private final Optional<ClusterExecutor> cluster;
  private final ExecutorService threadPool =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("cpgscore-", 1).factory());

  public ParallelExecutor(int threadCount) {
    this(threadCount, Optional.empty());
  }

  /** Creates an executor that delegates {@link #runPass} to {@code cluster}, if present. */
  public ParallelExecutor(int threadCount, Optional<ClusterExecutor> cluster) {
    this.threadCount = threadCount;
    this.cluster = cluster;
  }

  public Optional<ClusterExecutor> getCluster() {
    return cluster;
  }

  public int getThreadCount() {
    return threadCount;
  }

  /**
   * Runs {@code task} for each index below {@code count}. Idle threads claim indices in ascending
   * order.
   */
  public void forEach(int count, IntConsumer task) {
    forEachBlock(count, 1, () -> (from, _) -> task.accept(from));
  }

  /** Returns the result of {@code task} for each index below {@code count}, in index order. */
  public <T> List<T> map(int count, IntFunction<T> task) {
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
    forEach(count, i -> results.set(i, task.apply(i)));
    return IntStream.range(0, count).mapToObj(results::get).toList();
  }

  /**
   * Processes the indices below {@code count} in blocks of {@code blockLength}.
   *
   * @param taskFactory called once per thread, so that each task can have private buffers
   */
  public void forEachBlock(int count, int blockLength, Supplier<RangeTask> taskFactory) {
    int blockCount = Math.ceilDiv(count, blockLength);
    AtomicInteger nextBlock = new AtomicInteger();
    AtomicBoolean failed = new AtomicBoolean();
    runOnThreads(
        blockCount,
        () -> {
          try {
            RangeTask task = taskFactory.get();
            for (int block; !failed.get() && (block = nextBlock.getAndIncrement()) < blockCount; ) {
              task.run(block * blockLength, (int) Math.min(count, (block + 1L) * blockLength));
            }
          } catch (RuntimeException | Error e) {
            failed.set(true);
            throw e;
          }
        });
  }

  /**
   * Runs a pass over a matrix, on the cluster if there is one and otherwise on local threads.
   *
   * @param chunks the units of work; each is retrieved only when it is about to be processed
   * @param merger receives each chunk with its result, serially and in the order of {@code chunks}
   */
  public <I, R> void runPass(List<I> chunks, PassKernel<I, R> kernel, BiConsumer<I, R> merger) {
    if (cluster.isPresent()) {
      cluster.get().runPass(chunks, kernel, merger);
    } else {
      runLocalPass(chunks, kernel, merger);
    }
  }

  /** Like {@link #runPass}, but always on local threads. */
  public <I, R> void runLocalPass(
      List<I> chunks, PassKernel<I, R> kernel, BiConsumer<I, R> merger) {
    Map<Integer, Runnable> pendingMerges = new HashMap<>();
    AtomicInteger nextMergeIndex = new AtomicInteger();
    forEachBlock(
        chunks.size(),
        1,
        () -> {
          Function<I, R> worker = kernel.createWorker();
          return (index, _) -> {
            I chunk = chunks.get(index);
            R result = worker.apply(chunk);
            synchronized (pendingMerges) {
              pendingMerges.put(index, () -> merger.accept(chunk, result));
              for (Runnable merge;
                  (merge = pendingMerges.remove(nextMergeIndex.get())) != null;
                  nextMergeIndex.incrementAndGet()) {
                merge.run();
              }
            }
          };
        });
  }

  /** Runs {@code task} once on each of up to {@code maxThreads} threads, and waits for all. */
  public void runOnThreads(int maxThreads, Runnable task) {
    int parallelism = Math.min(maxThreads, IN_PARALLEL_LOOP.isBound() ? 1 : threadCount);
    if (parallelism <= 0) {
      return;
    }
    if (parallelism == 1) {
      task.run();
      return;
    }
    Runnable scopedTask = () -> ScopedValue.where(IN_PARALLEL_LOOP, true).run(task);
    List<CompletableFuture<@Nullable Void>> futures = new ArrayList<>();
    for (int i = 1; i < parallelism; i++) {
      futures.add(CompletableFuture.runAsync(scopedTask, this::executeWithCallerStyle));
    }
    CompletableFuture<?> completion =
        CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new));
    try {
      scopedTask.run();
    } finally {
      // Wait even on failure: the other threads may be using memory that the caller then frees.
      completion.handle((_, _) -> true).join();
    }
    awaitResult(completion);
  }

  /**
   * Starts {@code task} asynchronously, or runs it immediately if the thread count is 1.
   *
   * @return a supplier that blocks until the result is available
   */
  public <T> Supplier<T> runInBackground(Supplier<T> task) {
    if (threadCount == 1) {
      T result = task.get();
      return () -> result;
    }
    CompletableFuture<T> future = CompletableFuture.supplyAsync(task, this::executeWithCallerStyle);
    return () -> awaitResult(future);
  }

  private void executeWithCallerStyle(Runnable task) {
    ParameterStyle style = ParameterStyle.getCurrent();
    threadPool.execute(() -> style.runInScope(task));
  }

  private static <T extends @Nullable Object> T awaitResult(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw e;
      }
    }
  }

  /**
   * Interrupts background tasks and waits for them, since they may use memory that is freed next.
   */
  @Override
  public void close() {
    threadPool.shutdownNow();
    threadPool.close();
  }
}
