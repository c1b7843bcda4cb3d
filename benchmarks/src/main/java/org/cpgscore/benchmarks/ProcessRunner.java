package org.cpgscore.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs cpgscore and R as child processes and measures them with GNU time. */
final class ProcessRunner {
  /**
   * The elapsed time, memory and standard output of a terminated process.
   *
   * @param peakGigabytes the peak resident memory
   */
  record Measurement(double seconds, double peakGigabytes, String output) {
    /** Returns the whitespace-separated numbers in {@code output}. */
    double[] parseNumbers() {
      return Arrays.stream(output.strip().split("\\s+")).mapToDouble(Double::parseDouble).toArray();
    }
  }

  private ProcessRunner() {}

  /** Runs a cpgscore command on two threads. */
  static Measurement runCpgscore(Object... arguments) {
    return runProcess(List.of("./cpgscore"), arguments, "--threads", "2", "--force", "--quiet");
  }

  /**
   * Runs a cpgscore command with {@code --memory} and the data segment limited to {@code
   * gigabytes}.
   */
  static Measurement runCpgscoreWithMemoryLimit(int gigabytes, Object... arguments) {
    List<String> program = List.of("prlimit", "--data=" + ((long) gigabytes << 30), "./cpgscore");
    return runProcess(
        program, arguments, "--memory", gigabytes + "g", "--threads", "2", "--force", "--quiet");
  }

  /**
   * Runs a script of {@code benchmarks/R} with the executable in the environment variable {@code
   * RSCRIPT}. Jobs that need limma, sva or metafor use {@code RSCRIPT_BIOC} if it is set.
   */
  static Measurement runRscript(String script, Object... arguments) {
    String defaultProgram = System.getenv().getOrDefault("RSCRIPT", "Rscript");
    boolean needsBioconductor =
        List.of("ls", "robust", "combat", "meta").contains(arguments[0].toString());
    String program =
        needsBioconductor
            ? System.getenv().getOrDefault("RSCRIPT_BIOC", defaultProgram)
            : defaultProgram;
    return runProcess(List.of(program, "benchmarks/R/" + script), arguments);
  }

  /** Runs {@code fread} on {@code file}; the time is measured inside R and excludes start-up. */
  static Measurement runFread(Path file) {
    Measurement measurement = runRscript("fread.R", file);
    return new Measurement(measurement.parseNumbers()[0], measurement.peakGigabytes, "");
  }

  /**
   * Runs {@code program} {@code runCount} times and returns the measurement with the median time.
   */
  static Measurement measureMedian(int runCount, Supplier<Measurement> program) {
    return Stream.generate(program)
        .limit(runCount)
        .sorted(Comparator.comparingDouble(Measurement::seconds))
        .toList()
        .get(runCount / 2);
  }

  /** Runs the executable {@code program}. */
  static Measurement runProgram(String program, Object... arguments) {
    return runProcess(List.of(program), arguments);
  }

  private static Measurement runProcess(
      List<String> program, Object[] arguments, String... trailingArguments) {
    try {
      Path timeFile = Files.createTempFile("cpgscore-time", ".txt");
      Path errorFile = Files.createTempFile("cpgscore-log", ".txt");
      List<String> command =
          new ArrayList<>(List.of("time", "-f", "%e %M", "-o", timeFile.toString()));
      command.addAll(program);
      Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
      command.addAll(List.of(trailingArguments));
      Process process = new ProcessBuilder(command).redirectError(errorFile.toFile()).start();
      String output = process.inputReader().readAllAsString();
      if (process.waitFor() != 0) {
        throw new IllegalStateException(command + " failed:\n" + Files.readString(errorFile));
      }
      double[] measured = new Measurement(0, 0, Files.readString(timeFile)).parseNumbers();
      Files.delete(timeFile);
      Files.delete(errorFile);
      return new Measurement(measured[0], measured[1] * 1024 / 1e9, output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
