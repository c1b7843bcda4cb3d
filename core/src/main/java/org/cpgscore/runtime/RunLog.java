package org.cpgscore.runtime;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Collects a job's notes, warnings, counts and timings. The library itself never prints. */
public final class RunLog {
  /** Receives events as they occur, on any thread. */
  public interface Listener {
    default void onEntry(Entry entry) {}

    default void onStepStarted(Step step) {}

    default void onStepFinished(Step step) {}
  }

  /** A message for the user: an informational note, or a warning that requires attention. */
  public record Entry(String text, boolean warning) implements Serializable {}

  /** A timed stage of a job, with a progress counter. */
  public final class Step implements AutoCloseable {
    private final String name;
    private final long totalUnits;
    private final AtomicLong completedUnits = new AtomicLong();
    private final long startNanos = System.nanoTime();

    private Step(String name, long totalUnits) {
      this.name = name;
      this.totalUnits = totalUnits;
    }

    public String getName() {
      return name;
    }

    /** Adds {@code unitCount} to the completed units. Thread-safe. */
    public void advance(long unitCount) {
      completedUnits.addAndGet(unitCount);
    }

    public boolean hasTotal() {
      return totalUnits > 0;
    }

    /** Returns the progress from 0 to 1, or 0 if the total is unknown. */
    public double getCompletedFraction() {
      return totalUnits <= 0 ? 0 : Math.min(1, (double) completedUnits.get() / totalUnits);
    }

    public double getElapsedSeconds() {
      return (System.nanoTime() - startNanos) / 1e9;
    }

    @Override
    public void close() {
      synchronized (RunLog.this) {
        timings.merge(name, getElapsedSeconds(), Double::sum);
      }
      listener.onStepFinished(this);
    }
  }

  private final Listener listener;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private final Map<String, Double> timings = new LinkedHashMap<>();
  private final Map<String, String> interpretations = new LinkedHashMap<>();

  public RunLog(Listener listener) {
    this.listener = listener;
  }

  /** Returns a log that records events but notifies no listener. */
  public static RunLog createSilent() {
    return new RunLog(new Listener() {});
  }

  /** Starts a step of {@code totalUnits} units of work; 0 if its progress is not measured. */
  public Step startStep(String name, long totalUnits) {
    Step step = new Step(name, totalUnits);
    listener.onStepStarted(step);
    return step;
  }

  public void addNote(String format, @Nullable Object... arguments) {
    addEntry(new Entry(Messages.format(format, arguments), false));
  }

  public void addWarning(String format, @Nullable Object... arguments) {
    addEntry(new Entry(Messages.format(format, arguments), true));
  }

  /** Adds {@code entry} unless the log already contains an equal one. */
  public synchronized void addEntry(Entry entry) {
    if (!entries.contains(entry)) {
      entries.add(entry);
      listener.onEntry(entry);
    }
  }

  /** Records a number of probes or samples. Reports show {@code label} as a table row's heading. */
  public synchronized void recordCount(String label, long count) {
    counts.put(label, count);
  }

  /**
   * Records how a part of the input was read, such as the type of a column. The text is published
   * in the report, so it must contain no sample ID.
   */
  public synchronized void recordInterpretation(
      String subject, String format, @Nullable Object... arguments) {
    interpretations.put(subject, Messages.format(format, arguments));
  }

  /** Returns the text of each interpretation by its subject. */
  public synchronized Map<String, String> getInterpretations() {
    return new LinkedHashMap<>(interpretations);
  }

  public synchronized List<Entry> getEntries() {
    return List.copyOf(entries);
  }

  public synchronized Map<String, Long> getCounts() {
    return new LinkedHashMap<>(counts);
  }

  /** Returns the total elapsed seconds by step name. */
  public synchronized Map<String, Double> getTimings() {
    return new LinkedHashMap<>(timings);
  }
}
