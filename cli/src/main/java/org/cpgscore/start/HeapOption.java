package org.cpgscore.start;

import java.util.Optional;
import org.cpgscore.cli.support.SizeParser;

/** Derives the JVM's {@code -Xmx} option from the program's {@code --memory} option. */
public final class HeapOption {
  private static final String MEMORY_OPTION = "--memory";

  /** Equals {@code -XX:MaxRAMPercentage} in {@code bin/jvm.options}, as a fraction. */
  private static final double HEAP_FRACTION = 0.45;

  /** Equals {@code -Xms} in {@code bin/jvm.options}; the JVM rejects a smaller {@code -Xmx}. */
  private static final int MIN_HEAP_MEBIBYTES = 448;

  private static final int MAX_HEAP_MEBIBYTES = 4_000_000;

  private HeapOption() {}

  /** Prints the option for the program arguments {@code args}. The shell launchers call this. */
  public static void main(String[] args) {
    System.out.print(fromArguments(args).orElse(""));
  }

  /**
   * Returns the {@code -Xmx} option, or empty if {@code --memory} is absent or malformed. The
   * command line parser reports a malformed value.
   */
  static Optional<String> fromArguments(String... args) {
    for (int i = 0; i < args.length; i++) {
      if (args[i].equals(MEMORY_OPTION) && i + 1 < args.length) {
        return fromMemorySize(args[i + 1]);
      }
      if (args[i].startsWith(MEMORY_OPTION + "=")) {
        return fromMemorySize(args[i].substring(MEMORY_OPTION.length() + 1));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> fromMemorySize(String memorySize) {
    return SizeParser.parseBytes(memorySize)
        .map(bytes -> (long) (HEAP_FRACTION * bytes) >> 20)
        .map(heap -> "-Xmx" + Math.clamp(heap, MIN_HEAP_MEBIBYTES, MAX_HEAP_MEBIBYTES) + "m");
  }
}
