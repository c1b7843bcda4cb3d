package org.cpgscore.runtime;

import java.nio.file.Path;
import java.util.OptionalLong;

/** The threads, memory budget and log of one job. Closing it frees all of the job's matrices. */
public record ExecutionContext(ParallelExecutor executor, MemoryBudget memory, RunLog log)
    implements AutoCloseable {

  /** Returns a context with a thread per core, the machine's memory and a silent log. */
  public static ExecutionContext create() {
    return create(Runtime.getRuntime().availableProcessors());
  }

  /** Returns a context with {@code threadCount} threads, the machine's memory and a silent log. */
  public static ExecutionContext create(int threadCount) {
    MemoryBudget memory = new MemoryBudget(OptionalLong.empty(), getDefaultScratchDirectory());
    return new ExecutionContext(new ParallelExecutor(threadCount), memory, RunLog.createSilent());
  }

  /**
   * Returns {@code TMPDIR}, which cluster schedulers set to a job-local disk, or else {@code
   * java.io.tmpdir}.
   */
  public static Path getDefaultScratchDirectory() {
    return Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
  }

  /**
   * Returns a context with the same executor and memory and a new silent log, for internal
   * computations that are not reported.
   */
  public ExecutionContext withSilentLog() {
    return new ExecutionContext(executor, memory, RunLog.createSilent());
  }

  /**
   * Returns whether a matrix of {@code byteCount} bytes resides in local memory, so that repeated
   * passes are cheap.
   */
  public boolean fitsInMemory(long byteCount) {
    return executor.getCluster().isEmpty() && byteCount <= memory.getOffHeapLimit();
  }

  @Override
  public void close() {
    executor.close();
    memory.close();
  }
}
