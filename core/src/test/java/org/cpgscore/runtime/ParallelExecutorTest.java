package org.cpgscore.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ParallelExecutorTest {
  @Test
  void mergesInChunkOrderWhenFirstChunkFinishesLast() {
    Semaphore finishedChunks = new Semaphore(0);
    List<Integer> merged = new ArrayList<>();
    try (ParallelExecutor executor = new ParallelExecutor(3)) {
      executor.runPass(
          IndexRange.partition(10, 3),
          () ->
              range -> {
                if (range.from() == 0) {
                  finishedChunks.acquireUninterruptibly(3);
                }
                finishedChunks.release();
                return range.to();
              },
          (IndexRange _, Integer end) -> merged.add(end));
    }
    assertThat(merged).containsExactly(3, 6, 9, 10);
  }

  @Test
  void closeInterruptsAndAwaitsBackgroundTask() {
    Semaphore started = new Semaphore(0);
    AtomicBoolean finished = new AtomicBoolean();
    try (ParallelExecutor executor = new ParallelExecutor(2)) {
      executor.runInBackground(() -> {
        started.release();
        while (!Thread.interrupted()) {
          LockSupport.park();
        }
        LockSupport.parkNanos(50_000_000);
        return finished.getAndSet(true);
      });
      started.acquireUninterruptibly();
    }
    assertThat(finished).isTrue();
  }
}
