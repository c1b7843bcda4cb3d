package org.cpgscore.cli.support;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.jspecify.annotations.Nullable;

/**
 * Prints log entries and the progress of long steps: a bar on a terminal, otherwise periodic lines.
 */
final class ProgressDisplay implements RunLog.Listener, AutoCloseable {
  private static final int REFRESH_INTERVAL_MILLIS = 200;
  private static final int LINE_WIDTH = 79;
  private static final double BAR_DELAY_SECONDS = 0.4;
  private static final double LINE_DELAY_SECONDS = 2;
  private static final double LINE_INTERVAL_SECONDS = 30;

  private final PrintWriter err;
  private final boolean quiet;
  private final boolean isTerminal = System.console() != null;
  private final List<RunLog.Step> activeSteps = new ArrayList<>();
  private final ScheduledExecutorService scheduler =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
  private RunLog.@Nullable Step displayedStep;
  private @Nullable ProgressBar bar;
  private double nextLineSeconds;

  ProgressDisplay(PrintWriter err, boolean quiet) {
    this.err = err;
    this.quiet = quiet;
    if (!quiet) {
      var _ =
          scheduler.scheduleAtFixedRate(
              this::refreshDisplay,
              REFRESH_INTERVAL_MILLIS,
              REFRESH_INTERVAL_MILLIS,
              TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public synchronized void onEntry(RunLog.Entry entry) {
    if (entry.warning() || !quiet) {
      clearDisplay();
      err.println((entry.warning() ? "Warning: " : "Note: ") + Messages.sanitise(entry.text()));
    }
  }

  @Override
  public synchronized void onStepStarted(RunLog.Step step) {
    activeSteps.add(step);
  }

  @Override
  public synchronized void onStepFinished(RunLog.Step step) {
    activeSteps.remove(step);
    if (step.equals(displayedStep)) {
      clearDisplay();
    }
  }

  private synchronized void refreshDisplay() {
    if (activeSteps.isEmpty()) {
      return;
    }
    RunLog.Step step = activeSteps.getLast();
    if (!step.equals(displayedStep)) {
      clearDisplay();
      displayedStep = step;
      nextLineSeconds = LINE_DELAY_SECONDS;
    }
    if (isTerminal && step.getElapsedSeconds() > BAR_DELAY_SECONDS) {
      ProgressBar currentBar = bar == null ? createBar(step) : bar;
      bar = currentBar;
      currentBar.stepTo(Math.round(100 * step.getCompletedFraction()));
    } else if (!isTerminal && step.getElapsedSeconds() > nextLineSeconds) {
      String percentage =
          step.getCompletedFraction() > 0
              ? Messages.format(" %.0f%%", 100 * step.getCompletedFraction())
              : "";
      err.println(Messages.sanitise(step.getName()) + "..." + percentage);
      nextLineSeconds = step.getElapsedSeconds() + LINE_INTERVAL_SECONDS;
    }
  }

  private ProgressBar createBar(RunLog.Step step) {
    return new ProgressBarBuilder()
        .setTaskName(Messages.sanitise(step.getName()))
        .setInitialMax(step.hasTotal() ? 100 : -1)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(REFRESH_INTERVAL_MILLIS)
        .continuousUpdate()
        .hideEta()
        .setConsumer(new DelegatingProgressBarConsumer(this::printBar, LINE_WIDTH))
        .build();
  }

  private void printBar(String line) {
    err.print("\r" + line);
    err.flush();
  }

  private void clearDisplay() {
    ProgressBar currentBar = bar;
    if (currentBar != null) {
      currentBar.close();
      bar = null;
      printBar(" ".repeat(LINE_WIDTH) + "\r");
    }
    displayedStep = null;
  }

  @Override
  public synchronized void close() {
    scheduler.shutdownNow();
    activeSteps.clear();
    clearDisplay();
  }
}
